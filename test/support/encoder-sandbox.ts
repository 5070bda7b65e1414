import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';

/** A folder that lasts for one test, with the caches inside it and the user's settings out of the way. */
export function encoderSandbox(): string {
  const folder = mkdtempSync(join(tmpdir(), 'stilltrue-encoder-'));
  vi.stubEnv('STILLTRUE_CACHE', join(folder, 'cache'));
  vi.stubEnv('HF_HOME', join(folder, 'huggingface'));
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  for (const name of ['HF_TOKEN', 'HF_ENDPOINT', 'HF_HUB_DOWNLOAD_TIMEOUT', 'STILLTRUE_RUNTIME']) {
    vi.stubEnv(name, undefined);
  }
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true, force: true });
  });
  return folder;
}

import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { InputError } from '../base/errors.js';
import type { OnProgress } from '../base/progress.js';
import { cacheFolder, ifDiskAllows } from './cache-folder.js';
import { type Checkpoint, readCheckpoint } from './checkpoint.js';
import { ENGLISH_ENCODER } from './default-encoders.js';

const HUB_ID = /^(\w[\w.-]{0,95}\/)?\w[\w.-]{0,95}$/;

/** Finds a checkpoint: in the folder named, among earlier downloads, or on the hub, in that order. */
export async function locateCheckpoint(source: string, onProgress?: OnProgress): Promise<Checkpoint> {
  const entry = source ? ifDiskAllows(() => statSync(source)) : undefined;
  if (entry?.isDirectory()) return readCheckpoint(resolve(source), resolve(source));
  if (entry || !HUB_ID.test(source)) {
    throw new InputError(
      'bad-encoder',
      `The encoder "${source}" is neither a folder nor a Hugging Face id.`,
      `Give the folder that holds its config.json, or an id such as ${ENGLISH_ENCODER}.`,
    );
  }

  const name = source.replace('/', '--');
  const folder = join(cacheFolder(), 'models', name);
  if (!existsSync(folder)) {
    const snapshot = pythonSnapshot(name, source);
    if (snapshot) return snapshot;
    const { downloadCheckpoint } = await import('./download-checkpoint.js');
    await downloadCheckpoint(source, folder, onProgress);
  }
  return readCheckpoint(folder, source);
}

/** The copy that Hugging Face's Python libraries have downloaded, if it has all that we need. */
function pythonSnapshot(name: string, id: string): Checkpoint | undefined {
  const home = process.env.HF_HOME || join(homedir(), '.cache', 'huggingface');
  const repository = resolve(home, 'hub', `models--${name}`);
  const commit = ifDiskAllows(() => readFileSync(join(repository, 'refs', 'main'), 'utf8').trim());
  if (!commit) return undefined;
  try {
    return readCheckpoint(join(repository, 'snapshots', commit), id);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

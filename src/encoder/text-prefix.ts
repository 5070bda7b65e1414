import { basename, join } from 'node:path';
import { z } from 'zod';
import { readEncoderJson } from './bad-encoder.js';
import type { Checkpoint } from './checkpoint.js';
import { fileDigest } from './fingerprint.js';

const E5_NAME = /(^|[^a-z0-9])e5[-_](small|base|large)/i;
/** The weights of `intfloat/e5-small-v2`, whose config doesn't name it, so that a copy is known in any folder. */
const E5_SMALL_V2 = '45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1';

/** What goes before every text. The e5 family was trained with `query: `, and does worse without it. */
export function textPrefix({ source, folder, weightFiles }: Checkpoint): string {
  const config = readEncoderJson(
    join(folder, 'config.json'),
    z.object({ _name_or_path: z.string().nullish() }),
  );
  // Hugging Face's cache names a snapshot for its commit, under a folder named for the model.
  const name = basename(source.replace(/[\\/]snapshots[\\/][0-9a-f]+$/, ''));
  const named = E5_NAME.test(name) || E5_NAME.test(config._name_or_path ?? '');
  return named || fileDigest(weightFiles[0]) === E5_SMALL_V2 ? 'query: ' : '';
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type Architecture, readArchitecture } from './architecture.js';
import { readEncoderJson, unsupportedEncoder } from './bad-encoder.js';
import { findWeights, type Weights } from './weights.js';

/** A checked description of a checkpoint on disk. It holds no weights, so it is cheap to send to a worker. */
export interface Checkpoint {
  /** A Hugging Face id, or the absolute path of the folder. */
  source: string;
  folder: string;
  architecture: Architecture;
  weights: Weights;
  weightFiles: string[];
  /** `tokenizer.json`, or else `vocab.txt` and any `tokenizer_config.json`. */
  tokenizerFiles: string[];
}

export const SHARD_INDEX = 'model.safetensors.index.json';

// The names come from a server, so none may lead out of the folder.
const shardIndex = z.object({ weight_map: z.record(z.string(), z.string().regex(/^[\w.-]+\.safetensors$/)) });

export function shardNames(folder: string): string[] {
  const { weight_map } = readEncoderJson(join(folder, SHARD_INDEX), shardIndex);
  return [...new Set(Object.values(weight_map))].sort();
}

export function readCheckpoint(folder: string, source: string): Checkpoint {
  const has = (name: string) => existsSync(join(folder, name));
  const inFolder = (name: string) => join(folder, name);
  function firstOf(...names: string[]): string {
    const found = names.find(has);
    if (found) return found;
    throw unsupportedEncoder(`The encoder ${source} has no ${names.join(' and no ')}.`);
  }

  const architecture = readArchitecture(inFolder(firstOf('config.json')), source);
  const model = firstOf('model.safetensors', SHARD_INDEX);
  const weightFiles = (model === SHARD_INDEX ? shardNames(folder) : [model]).map(inFolder);
  const tokenizer = firstOf('tokenizer.json', 'vocab.txt');
  const tokenizerNames = tokenizer === 'vocab.txt' ? [tokenizer, 'tokenizer_config.json'] : [tokenizer];
  const tokenizerFiles = tokenizerNames.filter(has).map(inFolder);
  const weights = findWeights(weightFiles, architecture, folder);
  return { source, folder, architecture, weights, weightFiles, tokenizerFiles };
}

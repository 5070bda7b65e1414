import { z } from 'zod';
import { parseShape, readEncoderJson, readingEncoderFile, unsupportedEncoder } from './bad-encoder.js';

const FAMILIES = ['bert', 'roberta', 'xlm-roberta', 'distilbert'] as const;
const ACTIVATIONS = ['gelu', 'gelu_new', 'gelu_pytorch_tanh', 'relu'] as const;

export interface Architecture {
  family: (typeof FAMILIES)[number];
  activation: (typeof ACTIVATIONS)[number];
  depth: number;
  width: number;
  heads: number;
  feedForwardWidth: number;
  /** Added to the variance in each layer norm. */
  epsilon: number;
  /** The row of the position table that a text's first token takes. */
  firstPosition: number;
  /** The most tokens that the model can take. */
  positions: number;
}

const size = z.int().positive();

const bertSizes = z
  .object({
    num_hidden_layers: size,
    hidden_size: size,
    num_attention_heads: size,
    intermediate_size: size,
  })
  .transform((config) => ({
    depth: config.num_hidden_layers,
    width: config.hidden_size,
    heads: config.num_attention_heads,
    feedForwardWidth: config.intermediate_size,
  }));

const distilbertSizes = z
  .object({ n_layers: size, dim: size, n_heads: size, hidden_dim: size })
  .transform((config) => ({
    depth: config.n_layers,
    width: config.dim,
    heads: config.n_heads,
    feedForwardWidth: config.hidden_dim,
  }));

const settings = z.object({
  max_position_embeddings: z.int().min(10).default(512),
  layer_norm_eps: z.number().positive().default(1e-12),
  pad_token_id: z.int().nonnegative().nullish(),
});

/** Reads a `config.json`. `name` is what messages call the checkpoint. */
export function readArchitecture(path: string, name: string): Architecture {
  const config = readEncoderJson(path, z.record(z.string(), z.unknown()));
  function choice<T>(field: string, fallback: unknown, supported: readonly T[]): T {
    const value = config[field] ?? fallback;
    const found = supported.find((candidate) => candidate === value);
    if (found !== undefined) return found;
    throw unsupportedEncoder(
      `The encoder ${name} has ${field} ${JSON.stringify(value)}, which isn't supported.`,
    );
  }

  const family = choice('model_type', null, FAMILIES);
  const activation = choice(family === 'distilbert' ? 'activation' : 'hidden_act', 'gelu', ACTIVATIONS);
  choice('position_embedding_type', 'absolute', ['absolute']);
  choice('is_decoder', false, [false]);

  return readingEncoderFile(path, () => {
    const sizes = parseShape(family === 'distilbert' ? distilbertSizes : bertSizes, config);
    if (sizes.width % sizes.heads !== 0) {
      throw new Error(`a width of ${sizes.width} can't be shared among ${sizes.heads} heads`);
    }
    const { max_position_embeddings, layer_norm_eps, pad_token_id } = parseShape(settings, config);
    // RoBERTa counts positions from just past its padding token.
    const firstPosition = family.endsWith('roberta') ? (pad_token_id ?? 1) + 1 : 0;
    const positions = max_position_embeddings - firstPosition;
    return { family, activation, ...sizes, epsilon: layer_norm_eps, firstPosition, positions };
  });
}

/** Up to four layers, counted from 1, evenly spaced and ending with the last. */
export function pooledLayers(depth: number): number[] {
  const count = Math.min(4, depth);
  return Array.from({ length: count }, (_, index) => Math.round(((index + 1) * depth) / count));
}

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface TinyOptions {
  family?: 'bert' | 'roberta' | 'xlm-roberta' | 'distilbert';
  activation?: 'gelu' | 'gelu_new' | 'relu';
  type?: 'F32' | 'F16' | 'BF16';
  /** Changes a tensor's name as it is saved. */
  rename?: (name: string) => string;
  sharded?: boolean;
  seed?: number;
  /** Adds a head that classifies into these. */
  labels?: string[];
}

export interface TinyTensor {
  shape: number[];
  values: number[];
}

export const TINY = { depth: 4, width: 32, heads: 4, feedForwardWidth: 64, positions: 128 };

export const TINY_HEADS = {
  bert: ['pooler.dense', 'classifier'],
  roberta: ['classifier.dense', 'classifier.out_proj'],
  distilbert: ['pre_classifier', 'classifier'],
};

const CHARACTERS = [...'abcdefghijklmnopqrstuvwxyz0123456789'];
export const TINY_VOCABULARY = [
  ...['[PAD]', '[UNK]', '[CLS]', '[SEP]', '[MASK]'],
  ...CHARACTERS,
  ...CHARACTERS.map((character) => `##${character}`),
  ...`.,!?:'-[]`,
];

const DISTILBERT_NAMES = {
  encoder: 'transformer',
  'self.query': 'q_lin',
  'self.key': 'k_lin',
  'self.value': 'v_lin',
  'attention.output.dense': 'attention.out_lin',
  'attention.output.LayerNorm': 'sa_layer_norm',
  'intermediate.dense': 'ffn.lin1',
  'output.dense': 'ffn.lin2',
  'output.LayerNorm': 'output_layer_norm',
};

/**
 * Writes a checkpoint with seeded random weights, which reads lower-case letters and digits one by one.
 * Returns its tensors under BERT's names.
 */
export function writeTinyCheckpoint(folder: string, options: TinyOptions = {}): Map<string, TinyTensor> {
  const { family = 'bert', activation = 'gelu', type = 'F32', rename = (name) => name } = options;
  const positions = TINY.positions + (family.endsWith('roberta') ? 2 : 0);
  const tensors = randomTensors(positions, options);
  const { depth, width, heads, feedForwardWidth } = TINY;
  const sizes =
    family === 'distilbert'
      ? { n_layers: depth, dim: width, n_heads: heads, hidden_dim: feedForwardWidth, activation }
      : {
          num_hidden_layers: depth,
          hidden_size: width,
          num_attention_heads: heads,
          intermediate_size: feedForwardWidth,
          hidden_act: activation,
        };
  if (family === 'distilbert') tensors.delete('embeddings.token_type_embeddings.weight');
  const renames = family === 'distilbert' ? Object.entries(DISTILBERT_NAMES) : [];
  const saved = [...tensors].map(([name, tensor]): [string, TinyTensor] => [
    rename(renames.reduce((result, [from, to]) => result.replace(from, to), name)),
    tensor,
  ]);

  mkdirSync(folder, { recursive: true });
  const write = (name: string, content: string | Buffer) => writeFileSync(join(folder, name), content);
  write(
    'config.json',
    JSON.stringify({
      model_type: family,
      max_position_embeddings: positions,
      ...sizes,
      id2label: options.labels && { ...options.labels },
    }),
  );
  write('vocab.txt', `${TINY_VOCABULARY.join('\n')}\n`);
  const fileOf = (index: number) => (options.sharded ? `part-${index % 2}.safetensors` : 'model.safetensors');
  for (const file of new Set([fileOf(0), fileOf(1)])) {
    const own = saved.filter((_, index) => fileOf(index) === file);
    write(file, safetensors(own, type));
  }
  if (options.sharded) {
    const files = Object.fromEntries(saved.map(([name], index) => [name, fileOf(index)]));
    write('model.safetensors.index.json', JSON.stringify({ weight_map: files }));
  }
  return tensors;
}

function randomTensors(
  positions: number,
  { seed = 1, family = 'bert', labels }: TinyOptions,
): Map<string, TinyTensor> {
  const { depth, width, feedForwardWidth } = TINY;
  const tensors = new Map<string, TinyTensor>();
  let state = seed;
  function add(name: string, shape: number[], spread: number, centre = 0): void {
    const values = Array.from({ length: shape[0] * (shape[1] ?? 1) }, () => {
      state = (state * 48_271) % 2_147_483_647;
      // Steps of 1/128 below 2 are exact in all three number types.
      return centre + Math.round((state / 2 ** 30 - 1) * spread * 128) / 128;
    });
    tensors.set(name, { shape, values });
  }
  function affine(name: string, ...shape: number[]): void {
    add(`${name}.weight`, shape, 0.25, shape.length === 1 ? 1 : 0);
    add(`${name}.bias`, [shape[0]], 0.1);
  }

  add('embeddings.word_embeddings.weight', [TINY_VOCABULARY.length, width], 1);
  add('embeddings.position_embeddings.weight', [positions, width], 0.3);
  add('embeddings.token_type_embeddings.weight', [2, width], 0.3);
  affine('embeddings.LayerNorm', width);
  for (let index = 0; index < depth; index++) {
    const layer = `encoder.layer.${index}`;
    for (const part of ['self.query', 'self.key', 'self.value', 'output.dense']) {
      affine(`${layer}.attention.${part}`, width, width);
    }
    affine(`${layer}.attention.output.LayerNorm`, width);
    affine(`${layer}.intermediate.dense`, feedForwardWidth, width);
    affine(`${layer}.output.dense`, width, feedForwardWidth);
    affine(`${layer}.output.LayerNorm`, width);
  }
  if (labels) {
    affine(TINY_HEADS[family][0], width, width);
    affine(TINY_HEADS[family][1], labels.length, width);
  }
  return tensors;
}

function safetensors(tensors: [string, TinyTensor][], type: string): Buffer {
  const header: Record<string, object> = { __metadata__: { format: 'pt' } };
  let offset = 0;
  const blocks = tensors.map(([name, { shape, values }]) => {
    const block = Buffer.from(stored(values, type).buffer);
    header[name] = { dtype: type, shape, data_offsets: [offset, offset + block.length] };
    offset += block.length;
    return block;
  });
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...blocks]);
}

function stored(values: number[], type: string): Uint32Array | Uint16Array {
  const floats = new Uint32Array(Float32Array.from(values).buffer);
  if (type === 'F32') return floats;
  if (type === 'BF16') return Uint16Array.from(floats, (bits) => bits >>> 16);
  return Uint16Array.from(floats, (bits) => {
    const magnitude = bits & 0x7fffffff;
    return ((bits >>> 16) & 0x8000) | (magnitude === 0 ? 0 : (magnitude >>> 13) - (112 << 10));
  });
}

import type { Architecture } from './architecture.js';
import { brokenEncoder, unsupportedEncoder } from './bad-encoder.js';
import { BYTES_PER_NUMBER, listTensors, type StoredTensor } from './safetensors.js';

/** A linear map or a layer norm. */
export interface Affine {
  weight: StoredTensor;
  bias: StoredTensor;
}

const BERT_PARTS = {
  query: 'attention.self.query',
  key: 'attention.self.key',
  value: 'attention.self.value',
  attended: 'attention.output.dense',
  attentionNorm: 'attention.output.LayerNorm',
  expand: 'intermediate.dense',
  contract: 'output.dense',
  outputNorm: 'output.LayerNorm',
};

const DISTILBERT_PARTS: typeof BERT_PARTS = {
  query: 'attention.q_lin',
  key: 'attention.k_lin',
  value: 'attention.v_lin',
  attended: 'attention.out_lin',
  attentionNorm: 'sa_layer_norm',
  expand: 'ffn.lin1',
  contract: 'ffn.lin2',
  outputNorm: 'output_layer_norm',
};

export type LayerWeights = Record<keyof typeof BERT_PARTS, Affine>;

/** Every tensor that the encoder uses, under one set of names for all families. */
export interface Weights {
  words: StoredTensor;
  positions: StoredTensor;
  tokenTypes?: StoredTensor;
  embeddingNorm: Affine;
  layers: LayerWeights[];
}

function plainName(name: string): string {
  return name
    .replace(/^(bert|roberta|distilbert)\./, '')
    .replace(/\.gamma$/, '.weight')
    .replace(/\.beta$/, '.bias');
}

/** Looks up tensors in the files at `paths`, and checks their shapes. */
export function tensorFinder(paths: readonly string[], folder: string) {
  const stored = new Map(paths.flatMap(listTensors).map(([name, tensor]) => [plainName(name), tensor]));

  function find(name: string, expected: (number | 'any')[]): StoredTensor {
    const tensor = stored.get(name);
    if (!tensor) throw brokenEncoder(folder, `it has no tensor ${name}`);
    const { shape, type, bytes } = tensor;
    if (shape.length !== expected.length || expected.some((side, i) => side !== 'any' && side !== shape[i])) {
      const sizes = `${shape.join(' x ')}, where config.json implies ${expected.join(' x ')}`;
      throw brokenEncoder(folder, `${name} is ${sizes}`);
    }
    const numberBytes = BYTES_PER_NUMBER[type];
    if (!numberBytes) {
      throw unsupportedEncoder(`The encoder at ${folder} stores ${name} as ${type}, not F32, F16 or BF16.`);
    }
    if (bytes !== shape.reduce((product, side) => product * side, numberBytes)) {
      throw brokenEncoder(folder, `the ${bytes} bytes of ${name} don't fit its shape`);
    }
    return tensor;
  }

  function affine(name: string, ...shape: number[]): Affine {
    return { weight: find(`${name}.weight`, shape), bias: find(`${name}.bias`, [shape[0]]) };
  }

  return { find, affine, has: (name: string) => stored.has(name) };
}

export function findWeights(paths: readonly string[], architecture: Architecture, folder: string): Weights {
  const { family, depth, width, feedForwardWidth, firstPosition, positions } = architecture;
  const { find, affine } = tensorFinder(paths, folder);
  const distilled = family === 'distilbert';
  const parts = distilled ? DISTILBERT_PARTS : BERT_PARTS;
  const layers: LayerWeights[] = [];
  for (let index = 0; index < depth; index++) {
    const layer = `${distilled ? 'transformer' : 'encoder'}.layer.${index}.`;
    layers.push({
      query: affine(layer + parts.query, width, width),
      key: affine(layer + parts.key, width, width),
      value: affine(layer + parts.value, width, width),
      attended: affine(layer + parts.attended, width, width),
      attentionNorm: affine(layer + parts.attentionNorm, width),
      expand: affine(layer + parts.expand, feedForwardWidth, width),
      contract: affine(layer + parts.contract, width, feedForwardWidth),
      outputNorm: affine(layer + parts.outputNorm, width),
    });
  }
  return {
    words: find('embeddings.word_embeddings.weight', ['any', width]),
    positions: find('embeddings.position_embeddings.weight', [firstPosition + positions, width]),
    tokenTypes: distilled ? undefined : find('embeddings.token_type_embeddings.weight', ['any', width]),
    embeddingNorm: affine('embeddings.LayerNorm', width),
    layers,
  };
}

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { encoderSandbox } from '../../test/support/encoder-sandbox.js';
import { referenceVector } from '../../test/support/reference-encoder.js';
import {
  TINY_VOCABULARY,
  type TinyOptions,
  writeTinyCheckpoint,
} from '../../test/support/tiny-checkpoint.js';
import type { Progress } from '../base/progress.js';
import { type Matrix, rowOf, sharedZeros, zeros } from '../stats/matrix.js';
import { openEncoder } from './open-encoder.js';

let root: string;
let folder: string;
beforeEach(() => {
  root = encoderSandbox();
  folder = join(root, 'model');
  writeTinyCheckpoint(folder);
});

async function open(source = folder) {
  const encoder = await openEncoder(source);
  onTestFinished(() => encoder.close());
  return encoder;
}

function editConfig(changes: object): void {
  const path = join(folder, 'config.json');
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...changes }));
}

function cacheFiles(): string[] {
  const paths = readdirSync(join(root, 'cache'), { recursive: true, encoding: 'utf8' });
  return paths.map((path) => join(root, 'cache', path)).filter((path) => statSync(path).isFile());
}

const TEXTS = Array.from({ length: 200 }, (_, i) => `text ${i} ${'word '.repeat(i % 7)}`);

const CHECKPOINTS: TinyOptions[] = [
  {
    family: 'bert',
    rename: (name) => `bert.${name.replace('Norm.weight', 'Norm.gamma').replace('Norm.bias', 'Norm.beta')}`,
  },
  { family: 'roberta', type: 'F16', rename: (name) => `roberta.${name}` },
  { family: 'xlm-roberta', type: 'BF16', activation: 'gelu_new', sharded: true },
  { family: 'distilbert', activation: 'relu', rename: (name) => `distilbert.${name}` },
];

describe.each(['native', 'wasm'])('on the %s runtime', (runtime) => {
  beforeEach(() => void vi.stubEnv('STILLTRUE_RUNTIME', runtime));

  // WebAssembly is slow to start, and runs the same graphs.
  it.each(runtime === 'wasm' ? CHECKPOINTS.slice(0, 1) : CHECKPOINTS)(
    'agrees with a plain forward pass of $family',
    async (options) => {
      const tensors = writeTinyCheckpoint(join(root, 'other'), options);
      const vectors = await (await open(join(root, 'other'))).encode(['Hi, cat', '']);

      for (const [row, pieces] of ['[CLS] h ##i , c ##a ##t [SEP]', '[CLS] [SEP]'].entries()) {
        const ids = pieces.split(' ').map((piece) => TINY_VOCABULARY.indexOf(piece));
        const expected = referenceVector(tensors, ids, options);
        const errors = expected.map((value, i) => value - rowOf(vectors, row)[i]);
        expect(Math.hypot(...errors) / Math.hypot(...expected)).toBeLessThan(0.025);
      }
    },
  );

  it('gives a text the same vector in any batch, and from the cache', async () => {
    const encoder = await open();
    const together = await encoder.encode(TEXTS);
    expect(await encoder.encode(TEXTS)).toEqual(together);

    vi.stubEnv('STILLTRUE_CACHE', join(root, 'empty'));
    const fresh = await open();
    for (const row of [3, 77, 150, 199]) {
      expect([...(await fresh.encode([TEXTS[row]])).values]).toEqual([...rowOf(together, row)]);
    }
  });

  it('multiplies matrices, shared or not, with either one transposed', async () => {
    const { multiply } = await open();
    const filled = (matrix: Matrix) => {
      matrix.values.set(matrix.values.map((_, i) => ((i * i) % 11) - 5));
      return matrix;
    };
    const at = (matrix: Matrix, i: number, j: number, flipped: boolean) =>
      flipped ? rowOf(matrix, j)[i] : rowOf(matrix, i)[j];

    for (const a of [sharedZeros(601, 1000), zeros(1, 4), zeros(5, 0)].map(filled)) {
      for (const [transpose, b] of [
        [undefined, zeros(a.columns, 2)],
        ['a', sharedZeros(a.rows, 2)],
        ['b', zeros(2, a.columns)],
      ] as const) {
        const [rows, inner] = transpose === 'a' ? [a.columns, a.rows] : [a.rows, a.columns];
        filled(b);
        const values = zeros(rows, 2).values.map((_, cell) => {
          let total = 0;
          for (let k = 0; k < inner; k++) {
            total += at(a, cell >> 1, k, transpose === 'a') * at(b, k, cell & 1, transpose === 'b');
          }
          return total;
        });
        const product = await multiply(a, b, transpose);
        expect({ ...product, values: product.values.map((x) => x + 0) }).toEqual({
          rows,
          columns: 2,
          values,
        });
      }
    }
    await expect(multiply(zeros(2, 3), zeros(2, 3))).rejects.toThrow('2 x 3 by 2 x 3');
  });
});

it.each([
  ['it is left open', 'await encoder.encode(["a"]);'],
  [
    'it is busy',
    `const square = { rows: 2000, columns: 2000, values: new Float32Array(new SharedArrayBuffer(16e6)) };
    setTimeout(process.exit, 150);
    for (;;) await encoder.multiply(square, square);`,
  ],
])('lets the process end while %s', (_, work) => {
  const entry = new URL('../../dist/encoder/open-encoder.js', import.meta.url);
  const script = `const { openEncoder } = await import('${entry}');
      const encoder = await openEncoder(${JSON.stringify(folder)}); console.log(encoder.width); ${work}`;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    timeout: 60_000,
  });
  expect(printed.toString()).toContain('32');
});

it('counts repeated texts in its progress, and takes an empty list', async () => {
  const encoder = await open();
  const seen: Progress[] = [];
  const vectors = await encoder.encode(['a', 'b', 'a'], (progress) => seen.push(progress));
  expect(seen.at(-1)).toMatchObject({ done: 3, total: 3, unit: 'texts' });
  expect(rowOf(vectors, 2)).toEqual(rowOf(vectors, 0));
  expect(await encoder.encode([])).toMatchObject({ rows: 0, columns: 128 });
});

it('answers known texts from the cache, which holds no text', async () => {
  const encoder = await open();
  await encoder.encode(['a private remark']);
  await encoder.close();
  expect((await encoder.encode(['a private remark'])).rows).toBe(1);
  await expect(encoder.encode(['another'])).rejects.toThrow('closed');
  expect(cacheFiles().filter((path) => readFileSync(path).includes('private'))).toEqual([]);
});

it('gives the same vectors when the cache is damaged or unwritable', async () => {
  const expected = await (await open()).encode(TEXTS);
  for (const path of cacheFiles()) truncateSync(path, statSync(path).size - 3);
  expect(await (await open()).encode(TEXTS)).toEqual(expected);

  vi.stubEnv('STILLTRUE_CACHE', join(folder, 'config.json', 'cache'));
  expect(await (await open()).encode(TEXTS)).toEqual(expected);
});

it('fingerprints the content and not the path', async () => {
  const { fingerprint } = await open();
  writeTinyCheckpoint(join(root, 'copy'));
  expect((await open(join(root, 'copy'))).fingerprint).toBe(fingerprint);
  writeTinyCheckpoint(folder, { seed: 2 });
  expect((await open()).fingerprint).not.toBe(fingerprint);
});

it('puts "query: " before the texts of an e5 model', async () => {
  const expected = await (await open()).encode(['query: hello']);
  writeTinyCheckpoint(join(root, 'multilingual-e5-base'));
  expect(await (await open(join(root, 'multilingual-e5-base'))).encode(['hello'])).toEqual(expected);
  editConfig({ _name_or_path: 'intfloat/e5-large' });
  expect(await (await open()).encode(['hello'])).toEqual(expected);
});

it.each<[string, () => void]>([
  ['neither a folder nor', () => rmSync(folder, { recursive: true })],
  ['model_type "gpt2"', () => editConfig({ model_type: 'gpt2' })],
  ['position_embedding_type "relative_key"', () => editConfig({ position_embedding_type: 'relative_key' })],
  ['hidden_size is wrong', () => editConfig({ hidden_size: 'wide' })],
  ['config.json implies 48 x 32', () => editConfig({ intermediate_size: 48 })],
  ['no tensor encoder.layer.4', () => editConfig({ num_hidden_layers: 5 })],
  ['no model.safetensors', () => rmSync(join(folder, 'model.safetensors'))],
  ['cut short', () => truncateSync(join(folder, 'model.safetensors'), 50_000)],
  ['git lfs pull', () => writeFileSync(join(folder, 'model.safetensors'), 'version 1\noid sha256:0')],
  ['no tokenizer.json and no vocab.txt', () => rmSync(join(folder, 'vocab.txt'))],
  ["tokenizer.json can't be read", () => writeFileSync(join(folder, 'tokenizer.json'), '{')],
  ['the weights have only', () => writeFileSync(join(folder, 'vocab.txt'), 'extra\n', { flag: 'a' })],
])('refuses a checkpoint with: %s', async (message, spoil) => {
  spoil();
  await expect(open()).rejects.toMatchObject({
    code: 'bad-encoder',
    message: expect.stringContaining(message),
  });
});

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { encoderSandbox } from '../../test/support/encoder-sandbox.js';
import { TINY_VOCABULARY, writeTinyCheckpoint } from '../../test/support/tiny-checkpoint.js';
import { readCheckpoint } from './checkpoint.js';
import { TokenReader } from './token-reader.js';
import { readVocabulary } from './vocabulary.js';

const SPECIAL = ['<s>', '</s>', '<unk>'];
const FRAME = {
  added_tokens: SPECIAL.map((content, id) => ({ id, content, special: true })),
  normalizer: null,
  post_processor: { type: 'RobertaProcessing', cls: ['<s>', 0], sep: ['</s>', 1] },
  decoder: null,
};
const UNIGRAM_PIECES = [...SPECIAL, ...'▁ a b s < / > ▁a ab ba ▁ab bab aa'.split(' ')];
const UNIGRAM = {
  ...FRAME,
  pre_tokenizer: {
    type: 'Sequence',
    pretokenizers: [
      { type: 'WhitespaceSplit' },
      { type: 'Metaspace', replacement: '▁', add_prefix_space: true },
    ],
  },
  model: {
    type: 'Unigram',
    unk_id: 2,
    vocab: UNIGRAM_PIECES.map((piece, id) => [piece, id < 3 ? 0 : -id / 4]),
  },
};
const BYTE_PIECES = [...SPECIAL, ...'Ġ Ċ a b s < / > Ġa ab ĠĠ ĊĠ'.split(' ')];
const BYTE_PAIRS = {
  ...FRAME,
  pre_tokenizer: { type: 'ByteLevel', add_prefix_space: false },
  model: {
    type: 'BPE',
    unk_token: '<unk>',
    vocab: Object.fromEntries(BYTE_PIECES.map((piece, id) => [piece, id])),
    merges: ['Ġ a', 'a b', 'Ġ Ġ', 'Ċ Ġ'],
  },
};

function readerOf(files: Record<string, object> = {}, maxTokens = 256) {
  const folder = encoderSandbox();
  writeTinyCheckpoint(folder);
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(folder, name), JSON.stringify(content));
  const vocabulary = readVocabulary(readCheckpoint(folder, folder));
  const reader = new TokenReader(vocabulary, { prefix: '', maxTokens });
  const spell = (text: string, pieces = TINY_VOCABULARY) =>
    reader
      .read(text)
      .map((id) => pieces[id])
      .join(' ');
  return { vocabulary, reader, spell };
}

it('reads the opening and the end of a long text', () => {
  const { spell } = readerOf({}, 8);
  expect(spell('a b c d e f')).toBe('[CLS] a b c d e f [SEP]');
  expect(spell('a b c d e f g')).toBe('[CLS] a b c e f g [SEP]');
  expect(spell('abcdefgh')).toBe('[CLS] a ##b ##c ##f ##g ##h [SEP]');
  expect(spell(`${' '.repeat(999)}a b c d e f g${' '.repeat(999)}`)).toBe('[CLS] a b c e f g [SEP]');
});

it.each(['x y ', 'x,'])('tokenises little of a megabyte of "%s"', (filler) => {
  const { vocabulary, spell } = readerOf();
  const tokenize = vi.spyOn(vocabulary, 'tokenize');
  const pieces = spell(`a ${filler.repeat(500_000)} z`).split(' ');
  expect([pieces.length, pieces[1], pieces.at(-2)]).toEqual([256, 'a', 'z']);
  expect(tokenize.mock.calls.join('').length).toBeLessThan(5000);
});

it('reads special tokens in a text as text', () => {
  expect(readerOf().spell('[SEP]')).toBe('[CLS] [ s ##e ##p ] [SEP]');
  expect(readerOf({ 'tokenizer.json': UNIGRAM }).spell('</s>', UNIGRAM_PIECES)).toBe('<s> ▁ < / s > </s>');
  expect(readerOf({ 'tokenizer.json': BYTE_PAIRS }).spell('</s>', BYTE_PIECES)).toBe('<s> < / s > </s>');
});

it('takes empty texts and lone surrogates', () => {
  const { spell } = readerOf();
  expect(spell('')).toBe('[CLS] [SEP]');
  expect(spell('a \ud83d b')).toBe('[CLS] a b [SEP]');
});

it('keeps capitals when the checkpoint is cased', () => {
  expect(readerOf({ 'tokenizer_config.json': { do_lower_case: false } }).spell('a A')).toBe(
    '[CLS] a [UNK] [SEP]',
  );
});

it.each([UNIGRAM, BYTE_PAIRS])('cuts $model.type words as the library cuts the whole text', (file) => {
  const { reader } = readerOf({ 'tokenizer.json': file });
  const library = new Tokenizer(file, {});
  const texts = fc.string({ unit: fc.constantFrom(...'aabb  \né😀'), maxLength: 30, size: 'max' });
  fc.assert(
    fc.property(texts, (text) => void expect(reader.read(text)).toEqual(library.encode(text).ids)),
    { seed: 1, numRuns: 500 },
  );
});

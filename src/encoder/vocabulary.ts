import { readFileSync } from 'node:fs';
import { Tokenizer } from '@huggingface/tokenizers';
import { z } from 'zod';
import { readEncoderJson, readingEncoderFile } from './bad-encoder.js';
import type { Checkpoint } from './checkpoint.js';
import { type PieceModel, unigramModel } from './unigram.js';

/** A checkpoint's tokenizer, in which a `[SEP]` or `<s>` in a text is text like any other. */
export interface Vocabulary {
  /** The ids that open and close every text. */
  opening: number[];
  closing: number[];
  tokenize(text: string): number[];
}

/** The parts of the library's tokenizer that are used here. Its own types don't resolve under Node's rules. */
interface LibraryTokenizer {
  model: PieceModel;
  post_processor: ((tokens: string[], pair: null, addSpecialTokens: true) => { tokens: string[] }) | null;
  encode(text: string, options: { add_special_tokens: false }): { ids: number[] };
}

const tokenizerFile = z.looseObject({
  added_tokens: z
    .array(z.looseObject({ id: z.int(), content: z.string(), special: z.boolean().optional() }))
    .default([]),
  // Parsing the vocabulary entry by entry would copy it.
  model: z.looseObject({
    unk_id: z.int().nullish(),
    vocab: z.custom<[string, number][] | Record<string, number>>((vocab) => vocab instanceof Object),
  }),
});

const wordPieceSettings = z.object({
  do_lower_case: z.boolean().default(true),
  strip_accents: z.boolean().nullable().default(null),
  tokenize_chinese_chars: z.boolean().default(true),
});

export function readVocabulary({ tokenizerFiles: [path, settingsPath], weights }: Checkpoint): Vocabulary {
  return readingEncoderFile(path, () => {
    const file = path.endsWith('.json')
      ? readEncoderJson(path, tokenizerFile)
      : wordPieces(path, settingsPath);
    const special = file.added_tokens.filter((token) => token.special);
    const tokenizer = withoutSpecialTokens(file);

    const known = tokenizer.model.tokens_to_ids;
    const highest = [...known.values()].reduce((a, b) => Math.max(a, b), 0);
    if (highest >= weights.words.shape[0]) {
      throw new Error(`it has ${highest + 1} tokens, and the weights have only ${weights.words.shape[0]}`);
    }

    const placeholder = '\0';
    const frame = tokenizer.post_processor?.([placeholder], null, true).tokens ?? [];
    const ids = frame
      .filter((token) => token !== placeholder)
      .map((token) => special.find(({ content }) => content === token)?.id ?? known.get(token))
      .filter((id) => id !== undefined);
    if (ids.length === 0 || ids.length !== frame.length - 1) {
      throw new Error('it lacks the tokens that open and close a text');
    }
    return {
      opening: ids.slice(0, frame.indexOf(placeholder)),
      closing: ids.slice(frame.indexOf(placeholder)),
      tokenize: (text) => tokenizer.encode(text, { add_special_tokens: false }).ids,
    };
  });
}

function withoutSpecialTokens(file: z.infer<typeof tokenizerFile>): LibraryTokenizer {
  const plain = { ...file, decoder: null, added_tokens: file.added_tokens.filter((token) => !token.special) };
  const { vocab, unk_id } = file.model;
  if (!Array.isArray(vocab)) return new Tokenizer(plain, {});

  const tokenizer: LibraryTokenizer = new Tokenizer(
    { ...plain, model: { type: 'WordPiece', vocab: {} } },
    {},
  );
  const reserved = file.added_tokens.filter((token) => token.special).map((token) => token.id);
  tokenizer.model = unigramModel(vocab, unk_id ?? 0, new Set(reserved));
  for (const { content, id } of plain.added_tokens) tokenizer.model.tokens_to_ids.set(content, id);
  return tokenizer;
}

/** The `tokenizer.json` that a bare `vocab.txt` stands for. */
function wordPieces(path: string, settingsPath: string | undefined): z.infer<typeof tokenizerFile> {
  const settings = settingsPath
    ? readEncoderJson(settingsPath, wordPieceSettings)
    : wordPieceSettings.parse({});
  const lines = readFileSync(path, 'utf8').trimEnd().split(/\r?\n/);
  const vocab = Object.fromEntries(lines.map((piece, id) => [piece, id]));
  if (!('[UNK]' in vocab)) throw new Error('it has no [UNK] token');
  return {
    added_tokens: [],
    normalizer: {
      type: 'BertNormalizer',
      clean_text: true,
      handle_chinese_chars: settings.tokenize_chinese_chars,
      strip_accents: settings.strip_accents,
      lowercase: settings.do_lower_case,
    },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    model: { type: 'WordPiece', vocab, unk_token: '[UNK]', continuing_subword_prefix: '##' },
    post_processor: {
      type: 'BertProcessing',
      cls: ['[CLS]', vocab['[CLS]']],
      sep: ['[SEP]', vocab['[SEP]']],
    },
  };
}

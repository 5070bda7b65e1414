import { z } from 'zod';

const column = (what: string) =>
  z
    .string()
    .optional()
    .describe(`The column with ${what}. Give several names with commas, or "none" to ignore it.`);

/** How to read users' files. One set of options serves all the files of a command. */
export const readOptions = z.object({
  textColumn: z
    .string()
    .optional()
    .describe('The column with the text. Give several names with commas where the files differ.'),
  labelColumn: column('the label'),
  idColumn: column('the id'),
  timeColumn: column('the time'),
  languageColumn: column('the language'),
  predictionColumn: column('the logged prediction'),
  confidenceColumn: column('the logged confidence'),
  scoresColumn: column('the logged scores by class name'),
  dateOrder: z
    .enum(['dmy', 'mdy', 'ymd'])
    .optional()
    .describe('The order of day, month and year in dates such as 01/02/2024.'),
  severalLabels: z
    .enum(['first', 'combine', 'skip'])
    .optional()
    .describe('For a text with several labels: take the first, combine them as one class, or skip them.'),
  exactLabels: z
    .boolean()
    .optional()
    .describe('Take a rare label that looks like a misspelt class as a class of its own.'),
  unlabelled: z
    .string()
    .optional()
    .describe('The values that mean "no label", with commas, in place of the usual ones; or "empty".'),
  format: z
    .enum(['csv', 'tsv', 'json', 'jsonl', 'fasttext', 'text'])
    .optional()
    .describe('The format of standard input, of .txt files and of files with an unknown extension.'),
  sheet: z
    .string()
    .optional()
    .describe('The sheet of a workbook, or the key of a JSON object, that holds the rows.'),
  encoding: z
    .string()
    .optional()
    .describe('The encoding of files that are not Unicode, such as windows-1251 or shift_jis.'),
  literalQuotes: z
    .boolean()
    .optional()
    .describe('Read quotes in tab-separated files as ordinary characters.'),
});

export type ReadOptions = z.infer<typeof readOptions>;

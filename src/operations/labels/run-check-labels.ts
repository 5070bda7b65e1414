import { InputError } from '../../base/errors.js';
import { printable } from '../../base/shown.js';
import type { TextRow } from '../../base/text-row.js';
import { count } from '../../base/words.js';
import { chooseEncoder } from '../../classifier/choose-encoder.js';
import { isExample, MOST_CLASSES } from '../../classifier/examples.js';
import { MOST_TRAINED } from '../../classifier/train-model.js';
import { openRows } from '../../formats/open-rows.js';
import { checkWritable, writeRows } from '../../formats/write-rows.js';
import { measureAgreement } from '../../labelling/agreement.js';
import { combineVotes } from '../../labelling/dawid-skene.js';
import { strataOf, USUAL_STRATA } from '../../labelling/strata.js';
import { sum } from '../../stats/vector.js';
import type { CheckLabelsInput, CheckLabelsResult } from '../check-labels.js';
import { readChunks } from '../files.js';
import type { Context } from '../operation.js';
import { checkOutputs } from '../outputs.js';
import { findWrongLabels } from './find-wrong-labels.js';
import { judgeRows } from './judged-rows.js';

export async function runCheckLabels(
  input: CheckLabelsInput,
  { onProgress }: Context,
): Promise<CheckLabelsResult> {
  const { file, out, seed } = input;
  await checkOutputs({ labels: out }, [file]);
  if (out) await checkWritable(out);
  // A misspelt label is just what this is to find, so none is refused.
  const source = openRows(file, input, { labels: input.voteColumns ? 'optional' : 'required', joins: true });
  const name = printable(source.name);
  const rows: TextRow[] = [];
  for await (const chunk of readChunks(source, onProgress))
    if (rows.push(...chunk) > MOST_TRAINED)
      throw new InputError(
        'over-limit',
        `${name} has over ${count(MOST_TRAINED, 'row')}.`,
        'Check a part of it.',
      );
  const { texts: all, scale } = judgeRows(rows, input);
  const { classes } = scale;
  const texts = all.filter(({ opinions, stated }) => opinions.length > 0 || stated);
  if (texts.length === 0)
    throw new InputError(
      'too-little-data',
      `${name} has no labels.`,
      'Name their column with --label-column.',
    );
  if (classes.length > MOST_CLASSES)
    throw new InputError(
      'over-limit',
      `${name} has over ${count(MOST_CLASSES, 'class', 'classes')}.`,
      'Name their column with --label-column.',
    );

  const several = texts.filter(({ opinions }) => opinions.length > 1);
  const slices = several[0]?.row.textless
    ? []
    : await strataOf(
        several.map(({ row }) => row),
        USUAL_STRATA,
      );
  const agreement = measureAgreement(
    several.map((text, at) => ({ ...text, slices: slices[at] })),
    scale,
  );
  const combined = combineVotes(
    several.map(({ opinions }) => opinions),
    classes.length,
  );
  const verdicts = new Map(several.map((text, at) => [text, combined[at]]));
  const voted = texts.map((text) => classes[verdicts.get(text) ?? text.opinions[0]?.label] ?? text.stated);
  const examples = texts
    .map(({ row, id, stated }, at) => ({ ...row, id, label: stated ?? voted[at] }))
    .filter(isExample);

  const notes = [...source.notes];
  const search = async (top: number) => {
    const encoder =
      top > 0 ? await chooseEncoder(input.encoder, [examples], { notes, onProgress }) : undefined;
    return findWrongLabels(examples, { top, seed, encoder, onProgress }).finally(() => encoder?.close());
  };
  const found = await search(examples.length > 0 ? input.top : 0).catch((error: unknown) => {
    if (!(agreement && error instanceof InputError && error.code === 'too-little-data')) throw error;
    notes.push(`No label could be ranked. ${error.problem}`);
    return search(0);
  });
  if (out)
    await writeRows(
      out,
      texts.map(({ id, text, opinions }, at) => ({
        id,
        text,
        label: voted[at],
        labelCount: opinions.length,
      })),
    );
  const labels = sum(texts.map(({ opinions }) => opinions.length || 1));
  return {
    schemaVersion: 1,
    name: source.name,
    texts: texts.length,
    labels,
    classes: [...classes],
    agreement,
    ...found,
    out: out ?? null,
    notes,
  };
}

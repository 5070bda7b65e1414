import { CAUSE_NAMES } from '../../base/causes.js';
import { InputError } from '../../base/errors.js';
import { printable, shown } from '../../base/shown.js';
import type { TextRow } from '../../base/text-row.js';
import { count, list } from '../../base/words.js';
import { type Case, isMistake } from '../../diagnosis/case.js';
import { forRelabelling } from '../../evaluation/label-noise.js';
import { openRows, type RowInput } from '../../formats/open-rows.js';
import { writeRows } from '../../formats/write-rows.js';
import { columnValue } from '../../labelling/strata.js';
import { isSkip } from '../../labelling/typed-labels.js';
import { canonical } from '../../text/canonical.js';
import type { ClassList } from '../../text/class-list.js';
import type { EvaluateInput } from '../evaluate.js';

// The files that go out to people from an evaluation, and come back. Rows are matched by text, which a spreadsheet leaves alone.

const RELABELLED = 150;

export function writeRelabelling(path: string, cases: readonly Case[]): Promise<void> {
  const chosen = forRelabelling(
    cases.map((one) => ({ ...one, isMistake: isMistake(one) })),
    RELABELLED,
    0,
  );
  return writeRows(
    path,
    chosen.map(({ id, row }) => ({ id, text: row.text, label: '' })),
  );
}

async function readAnswers<Answer>(
  file: RowInput | undefined,
  cases: readonly Case[],
  notes: string[],
  read: (row: TextRow, where: string) => Answer | undefined,
) {
  const answers = new Map<string, Answer>();
  if (file === undefined) return answers;
  const source = openRows(file, { unlabelled: 'empty' }, { labels: 'optional' });
  const [name, texts] = [printable(source.name), new Set(cases.map(({ row }) => canonical(row.text)))];
  let strays = 0;
  for await (const rows of source.chunks())
    for (const row of rows) {
      const answer = read(row, `${name}, line ${row.line}`);
      if (answer === undefined) continue;
      if (texts.has(canonical(row.text))) answers.set(canonical(row.text), answer);
      else strays++;
    }
  if (answers.size === 0)
    throw new InputError(
      'too-little-data',
      `${name} has no answer for any of these texts.`,
      'Fill in its empty column, and evaluate the file that it was drawn from.',
    );
  if (strays > 0) notes.push(`Left out ${count(strays, 'row')} of ${name} whose text is not among these.`);
  return answers;
}

/** The cases with their blind labels and confirmed causes. */
export async function withSecondLooks(
  cases: readonly Case[],
  input: EvaluateInput,
  classes: ClassList,
  notes: string[],
): Promise<Case[]> {
  if (input.relabelled === input.file)
    throw new InputError(
      'usage',
      'A file is no second opinion on itself.',
      'Draw a batch with --relabel, and have that labelled.',
    );
  const refuse = (where: string, given: string, what: string, known: readonly string[]) =>
    new InputError(
      'bad-value',
      `${where}: ${shown(given)} is not a ${what}.`,
      `Use one of ${printable(list(known, 12))}.`,
    );
  const blind = await readAnswers(input.relabelled, cases, notes, ({ label }, where) => {
    if (label === undefined) return undefined;
    if (classes.find(label) >= 0) return classes.find(label);
    if (isSkip(label)) return undefined;
    throw refuse(where, label, 'class', classes.names);
  });
  const causes = await readAnswers(input.causes, cases, notes, (row, where) => {
    const typed = columnValue(row, 'cause')
      ?.trim()
      .toLowerCase()
      .replace(/[\s_]+/g, '-');
    const found = CAUSE_NAMES.find((name) => name === typed);
    if (typed && !found) throw refuse(where, typed, 'cause', CAUSE_NAMES);
    return found;
  });
  return cases.map((one) => {
    const key = canonical(one.row.text);
    const [label, cause] = [blind.get(key), causes.get(key)];
    return { ...one, blind: label, given: cause && { cause, by: 'person' } };
  });
}

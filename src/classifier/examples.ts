import { InputError } from '../base/errors.js';
import { shown } from '../base/shown.js';
import type { TextRow } from '../base/text-row.js';
import { count } from '../base/words.js';
import { hashString } from '../stats/hash.js';
import { canonical, isEmpty } from '../text/canonical.js';
import { ClassList } from '../text/class-list.js';
import { nearDuplicateGroups } from '../text/near-duplicates.js';

export const FEWEST_ROWS = 20;
export const MOST_CLASSES = 1000;

export type LabelledRow = TextRow & { label: string };

export function isExample(row: TextRow): row is LabelledRow {
  return row.label !== undefined && !isEmpty(row.text);
}

/** Labelled rows as numbers, in which neither the classes' names nor the order of repeats leaves a trace. */
export function numberExamples(rows: readonly LabelledRow[]) {
  const found = ClassList.of(rows.map(({ label }) => label));
  const texts = rows.map(({ text }) => text);
  const groups = nearDuplicateGroups(texts);
  refuseUnlearnable(found.names, rows.length, new Set(groups).size);

  const hashes = texts.map((text) => hashString(canonical(text)));
  const digests = new Uint32Array(found.size);
  rows.forEach(({ label }, row) => {
    digests[found.find(label)] += hashes[row] >>> 0;
  });
  const classes = ClassList.of(
    found.names.toSorted((a, b) => digests[found.find(a)] - digests[found.find(b)]),
  );

  const repeats = new Map<number, LabelledRow[]>();
  rows.forEach((row, at) => {
    if (!repeats.get(hashes[at])?.push(row)) repeats.set(hashes[at], [row]);
  });
  const byClassThenTime = (a: LabelledRow, b: LabelledRow) =>
    classes.find(a.label) - classes.find(b.label) || (a.time ?? 0) - (b.time ?? 0);
  for (const same of repeats.values()) same.sort(byClassThenTime);
  const settled = rows.map((row, at) => repeats.get(hashes[at])?.pop() ?? row);
  return {
    texts,
    groups,
    classes,
    labels: Int32Array.from(settled, ({ label }) => classes.find(label)),
    times: settled.map(({ time }) => time),
  };
}

function refuseUnlearnable(classes: readonly string[], rows: number, distinct: number): void {
  if (distinct < FEWEST_ROWS) {
    const repeats = distinct < rows ? ', not counting near-duplicates' : '';
    throw new InputError(
      'too-little-data',
      `There is too little to train on: ${count(distinct, 'labelled text')}${repeats}.`,
      `Label at least ${FEWEST_ROWS - distinct} more; a useful model takes about 100.`,
    );
  }
  if (classes.length < 2) {
    throw new InputError(
      'too-little-data',
      `Every label is ${shown(classes[0])}.`,
      'Add examples of at least one other class.',
    );
  }
  if (classes.length > Math.min(MOST_CLASSES, rows * 0.9)) {
    throw new InputError(
      'over-limit',
      `There are ${count(classes.length, 'different label')} in ${count(rows, 'row')}, such as ${shown(classes[0])}. A model takes up to ${count(MOST_CLASSES, 'class', 'classes')}, with several rows each.`,
      'Name the column of classes with --label-column, or merge some.',
    );
  }
}

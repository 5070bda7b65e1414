import { InputError } from '../base/errors.js';
import { shown } from '../base/shown.js';
import type { TextRow } from '../base/text-row.js';
import { isMissing, nestedValue } from './cells.js';
import type { Columns } from './find-columns.js';
import type { LabelReader } from './label-reader.js';
import { LIMITS, overLimit } from './limits.js';
import { loggedPrediction } from './logged-prediction.js';
import type { Place } from './parse-json.js';
import { isBlank, isValues, type RawRecord, setOwn, type Values } from './records.js';
import type { TimeReader } from './time-reader.js';
import { majorityOf, votesIn } from './votes.js';

export interface ColumnReaders {
  labels: LabelReader;
  times: TimeReader;
}

export function toTextRow(
  { line, values }: RawRecord,
  position: number,
  columns: Columns,
  { labels, times }: ColumnReaders,
  place: Place,
): TextRow {
  const id = columns.id === undefined ? undefined : values[columns.id];
  const row: TextRow = {
    id: isBlank(id) ? (columns.joins ? '' : String(position)) : scalar(id, 'id', place),
    line,
    text: columns.text === undefined ? '' : scalar(values[columns.text], 'text', place),
    metadata: metadataOf(values, columns),
  };
  if (columns.text === undefined) row.textless = true;
  if (row.text.length > LIMITS.textCharacters) {
    throw overLimit(place(), LIMITS.textCharacters, 'characters of text', 'Shorten or split that text.');
  }
  if (columns.label !== undefined) {
    const label = labels.read(values[columns.label], columns.isBatch, place);
    if (label !== undefined) row.label = label;
  }
  const votes = columns.votes === undefined ? undefined : votesIn(values[columns.votes]);
  if (votes) row.votes = votes;
  if (votes && columns.label === undefined) Object.assign(row, { label: majorityOf(votes), isVoted: true });
  else if (columns.label === undefined && columns.needsLabels && !isBlank(values[columns.votes ?? '']))
    throw new InputError(
      'missing-column',
      `${place()} has no label, and its votes are not a list of labels.`,
      'Name the column of labels with --label-column.',
    );
  if (columns.time !== undefined) {
    const time = times.read(values[columns.time], place);
    if (time !== undefined) row.time = time;
  }
  if (columns.language !== undefined && !isMissing(values[columns.language])) {
    row.language = scalar(values[columns.language], 'language', place).trim();
  }
  if (columns.prediction !== undefined || columns.scores !== undefined || columns.classScores.length > 0) {
    const logged = loggedPrediction(values, columns, place);
    if (logged) row.logged = logged;
  }
  return row;
}

function scalar(value: unknown, role: 'id' | 'text' | 'language', place: Place): string {
  if (typeof value === 'string') return value;
  if (value === undefined || value === null || Number.isNaN(value)) return '';
  if (value instanceof Date) return value.toJSON() ?? '';
  if (typeof value !== 'object') return String(value);
  // As MongoDB exports its ids.
  if (isValues(value) && typeof value.$oid === 'string') return value.$oid;
  throw new InputError(
    'bad-value',
    `${place()} has ${shown(value)} as its ${role}, which is not a single value.`,
    `Name another column with --${role}-column.`,
  );
}

function metadataOf(values: Values, { used }: Columns): Values {
  const metadata: Values = {};
  for (const name of Object.keys(values)) {
    if (used.has(name)) continue;
    const nested = name === 'metadata' ? nestedValue(values[name]) : undefined;
    if (isValues(nested)) {
      // A column beside the object wins over a key of the same name inside it.
      for (const key of Object.keys(nested))
        if (!Object.hasOwn(metadata, key)) setOwn(metadata, key, nested[key]);
    } else if (name !== 'metadata' || !isBlank(values[name])) setOwn(metadata, name, values[name]);
  }
  return metadata;
}

/** Names a row of a table that has no text and only describes the others. */
export function notData(values: Values, columns: Columns, isFirst: boolean): 'totals' | 'units' | undefined {
  if (!isBlank(values[columns.text ?? columns.label ?? columns.id ?? ''])) return undefined;
  const cells = Object.values(values).map((cell) => String(cell ?? '').trim());
  if (/^(grand )?totals?:?$/i.test(cells[0])) return 'totals';
  return isFirst && cells.every((cell) => /^([-%]?|\(.*\))$/.test(cell)) ? 'units' : undefined;
}

import { InputError } from '../base/errors.js';
import { shown, shownList } from '../base/shown.js';
import { nameKey, namesIn, ROLES, type Role, usualRole } from './column-names.js';
import { LIMITS, tooManyColumns } from './limits.js';
import type { Reading } from './records.js';

export type LabelUse = 'required' | 'optional';

export interface Columns extends Partial<Record<Role, string>> {
  /** The id stays empty where a record has none. */
  joins: boolean;
  /** One `p_<class>` column a class. */
  classScores: { column: string; className: string }[];
  heldOut?: string;
  /** It stays among the other columns too, since it may be a mere count. */
  votes?: string;
  /** The columns that are not metadata. */
  used: ReadonlySet<string>;
  isBatch: boolean;
  needsLabels: boolean;
}

/** Gives each column its meaning, from the options or else from its name. */
export function findColumns(names: readonly string[], reading: Reading, labels: LabelUse): Columns {
  const options = reading.isFromTool ? { ...reading.options, labelColumn: 'none' } : reading.options;
  if (names.length > LIMITS.columns) throw tooManyColumns(reading.name);
  const keys = new Set(names.map(nameKey));
  const isBatch = ['id', 'text', 'draw'].every((key) => keys.has(key));
  const isOurs = isBatch || ['text', 'answer', 'prediction', 'confidence'].every((key) => keys.has(key));
  const found: Partial<Record<Role, string>> = {};
  const used = new Set<string>();
  const take = (role: Role, column: string | undefined) => {
    if (column === undefined) return;
    found[role] = column;
    used.add(column);
  };

  // Named columns go first, so that `--text-column topic` keeps "topic" from becoming the label.
  for (const role of ROLES) {
    const option = options[`${role}Column`];
    if (option === undefined) continue;
    // A batch has our column names, whatever the files that it was drawn from call theirs.
    const column =
      isBatch && !reading.isFromTool
        ? usualColumn(role, names, reading)
        : namedColumn(role, option, names, reading);
    reading.note(role, undefined);
    if (column !== undefined || isBatch || namesIn(option).includes('none')) take(role, column);
    else if (isOurs) take(role, standIn(role, option, names, reading));
    else if (role === 'label' && labels === 'optional' && !keys.has('label')) {
      reading.note('label', `${reading.name} has no column ${shown(option)}, so it was read as unlabelled.`);
    } else throw absent(role, option, names, reading);
  }

  const ignoresLogged = options.predictionColumn === 'none';
  const classScores = ignoresLogged || options.scoresColumn === 'none' ? [] : classScoreColumns(names, used);
  for (const { column } of classScores) used.add(column);
  for (const role of ROLES) {
    if (options[`${role}Column`] !== undefined || (role === 'scores' && ignoresLogged)) continue;
    // Beside no prediction, "score" and "confidence" describe something else.
    if (role === 'confidence' && found.prediction === undefined) continue;
    const free = names.filter((name) => !used.has(name));
    take(role, usualColumn(role, free, reading));
  }
  const heldOut = ignoresLogged ? undefined : names.find((name) => nameKey(name) === 'heldout' && isOurs);
  if (heldOut !== undefined) used.add(heldOut);

  const joins = Boolean(reading.joins);
  const votes =
    options.labelColumn === 'none' && !reading.isFromTool
      ? undefined
      : names.find((name) => nameKey(name) === 'votes' && !used.has(name));
  const hasAnswer =
    (found.label ?? votes ?? found.prediction ?? found.scores ?? classScores[0]) !== undefined;
  if (found.text === undefined && !(joins && found.id !== undefined && hasAnswer))
    throw missing('text', names, reading);
  if ((found.label ?? votes) === undefined && labels === 'required') throw missing('label', names, reading);
  return { ...found, joins, classScores, heldOut, votes, needsLabels: labels === 'required', used, isBatch };
}

function namedColumn(role: Role, option: string, names: readonly string[], reading: Reading) {
  for (const wanted of namesIn(option)) {
    if (wanted === 'none') break;
    if (names.includes(wanted)) return wanted;
    const alike = names.filter((name) => nameKey(name) === nameKey(wanted));
    if (alike.length > 0) return onlyOne(role, alike, reading);
  }
  return undefined;
}

function usualColumn(role: Role, names: readonly string[], reading: Reading) {
  const usual = names.filter((name) => usualRole(name) === role);
  const exact = usual.filter((name) => nameKey(name) === role);
  return onlyOne(role, exact.length > 0 ? exact : usual, reading);
}

/** `predict` renames the columns that the options name, so its output has ours in their place. */
function standIn(role: Role, option: string, names: readonly string[], { name, note }: Reading) {
  const column = names.find((candidate) => nameKey(candidate) === role);
  const outcome = column === undefined ? `it has no ${role}` : `its ${shown(column)} was used`;
  note(role, `${name} was written by predict and has no column ${shown(option)}, so ${outcome}.`);
  return column;
}

function onlyOne(role: Role, candidates: readonly string[], { name }: Reading): string | undefined {
  if (candidates.length > 1) throw ambiguousColumns(role, candidates, name);
  return candidates[0];
}

export function ambiguousColumns(role: Role, candidates: readonly unknown[], name: string): InputError {
  return new InputError(
    'ambiguous',
    `${name} has several columns that could hold the ${role}: ${shownList(candidates)}.`,
    `Choose one, as in --${role}-column ${shown(candidates[0])}${role === 'text' ? '' : ', or give "none"'}.`,
  );
}

function classScoreColumns(names: readonly string[], used: ReadonlySet<string>): Columns['classScores'] {
  const columns = names.filter((name) => /^p_\S/i.test(name.trim()) && !used.has(name));
  // A lone "p_value" is not a distribution over classes.
  return columns.length < 2 ? [] : columns.map((column) => ({ column, className: column.trim().slice(2) }));
}

function absent(role: Role, option: string, names: readonly string[], { name }: Reading): InputError {
  const usual = names.find((column) => usualRole(column) === role);
  const other = usual ?? (role === 'text' || role === 'label' ? 'NAME' : 'none');
  return new InputError(
    'missing-column',
    `${name} has no column ${shown(option)}. Its columns are ${shownList(names)}.`,
    `Check the spelling. Where the files differ, list the choices: --${role}-column ${shown(`${option},${other}`)}.`,
  );
}

function missing(role: 'text' | 'label', names: readonly string[], { name, joins }: Reading): InputError {
  const rating = names.find((column) => /rating|stars|score|overall/.test(nameKey(column)));
  return new InputError(
    'missing-column',
    `${name} has no ${role} column. Its columns are ${shownList(names)}.`,
    role === 'text'
      ? `Name it with --text-column, or add a header row if the file has none.${joins ? ' For stored texts, an id with a label or a prediction will do.' : ''}`
      : `Name it with --label-column${rating === undefined ? '' : `, as in --label-column ${shown(rating)}`}.`,
  );
}

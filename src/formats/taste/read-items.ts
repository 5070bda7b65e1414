import { type TasteItem, userKey } from '../../base/taste-event.js';
import { count } from '../../base/words.js';
import { nestedValue } from '../cells.js';
import { nameKey } from '../column-names.js';
import type { RowInput } from '../open-rows.js';
import { isValues, type Values } from '../records.js';
import { NamedRows } from './named-rows.js';
import { ITEM_COLUMNS, type ItemColumn, USER_COLUMNS } from './taste-columns.js';
import type { TasteOptions } from './taste-options.js';

const MOST_CHARACTERS = { title: 300, text: 4000, genre: 100 };
const MOST_GENRES = 30;

/** The names of maturity levels, by the age that they suit. */
const AGES = {
  0: 'g u e y tvg tvy all allages everyone general kids children',
  7: 'pg tvy7 tvpg',
  13: 'pg13 t teen teens 12a tv14',
  17: 'r m mature tvma',
  18: 'nc17 ao x adult adults explicit',
};
const AGE_OF = new Map(
  Object.entries(AGES).flatMap(([age, names]) => names.split(' ').map((name) => [name, Number(age)])),
);

export function maturityOf(level: string): number | undefined {
  return /^\d+(\.\d+)?\+?$/.test(level) ? Number.parseFloat(level) : AGE_OF.get(nameKey(level));
}

/** Every string in a cell that may be a list or an object. */
function stringsIn(cell: unknown): string[] {
  const value = nestedValue(cell);
  if (value === undefined || value === null) return [];
  if (typeof value !== 'object') return [String(value)];
  const inner = isValues(value) && 'name' in value ? [value.name] : Object.values(value);
  return inner.flatMap((own) => (typeof own === 'number' ? [] : stringsIn(own)));
}

/** Text that either database can store. */
const clean = (text: string, most: number) =>
  text
    .slice(0, most)
    .replace(/[\0\p{Cs}]/gu, '')
    .trim();

function genresIn(cell: unknown): string[] {
  const isList = typeof nestedValue(cell) === 'object';
  return stringsIn(cell)
    .flatMap((text) => (isList ? text : text.split(/[|;]/.test(text) ? /[|;]/ : ',')))
    .map((genre) => clean(genre, MOST_CHARACTERS.genre))
    .filter((genre) => genre && genre !== '(no genres listed)')
    .slice(0, MOST_GENRES);
}

/** Metarank keeps an item's columns in `fields`. */
export function withFields({ fields, item }: Values): Values {
  const named = Array.isArray(fields) ? fields.filter(isValues) : [];
  return { ...Object.fromEntries(named.map(({ name, value }) => [name, value])), id: item };
}

/** A cell that is blank or absent is left out, so that a file of ids and one column changes only that column. */
export async function readItems(
  input: RowInput,
  options: TasteOptions,
): Promise<{ items: TasteItem[]; notes: string[] }> {
  const rows = new NamedRows(input, 'items', ITEM_COLUMNS, { id: options.idColumn }, options);
  const items = new Map<string, TasteItem>();
  let repeats = 0;
  for await (const records of rows.chunks('added', 'expires')) {
    rows.columns.id ??= rows.columns.title;
    if (!rows.columns.id) throw rows.lacks('id', 'Name it with --id-column.');
    for (const record of records) {
      rows.moveTo(record);
      const item = itemIn(rows);
      const before = items.get(item.id);
      if (before) repeats++;
      items.set(item.id, before ? { ...before, ...item, hidden: before.hidden || item.hidden } : item);
    }
  }
  if (repeats > 0)
    rows.notes.set(
      'repeats',
      `${rows.name} repeats an id in ${count(repeats, 'row')}. The later cells count.`,
    );
  return { items: [...items.values()], notes: [...rows.notes.values()].filter((note) => note !== undefined) };
}

function itemIn(rows: NamedRows<ItemColumn>): TasteItem {
  const id = rows.word('id');
  if (id === undefined) throw rows.bad('id', '', 'an id', 'Give every item one.');
  const textOf = (most: number, ...roles: ItemColumn[]) =>
    clean(roles.flatMap((role) => stringsIn(rows.cell(role))).join(' '), most) || undefined;
  const title = textOf(MOST_CHARACTERS.title, 'title');
  const level = rows.word('maturity');
  const maturity = level === undefined ? level : maturityOf(level);
  if (level !== undefined && maturity === undefined)
    throw rows.bad(
      'maturity',
      level,
      'a known level',
      'Write an age such as 16, or all, teen, mature or adult.',
    );
  // Go writes an unset time as the year 1.
  const dateOf = (role: ItemColumn) =>
    String(rows.cell(role)).startsWith('0001-') ? undefined : rows.time(role);
  const year = /^\d{4}/.exec(rows.word('year') ?? '')?.[0] ?? /\((\d{4})\)$/.exec(title ?? '')?.[1];
  const item: TasteItem = {
    id,
    title,
    text: textOf(MOST_CHARACTERS.text, 'tags', 'text'),
    genres: rows.cell('genres') === undefined ? undefined : genresIn(rows.cell('genres')),
    year: year === undefined ? year : Number(year),
    maturity,
    hidden: rows.flag('hidden'),
    added: dateOf('added'),
    expires: dateOf('expires'),
  };
  return Object.fromEntries(
    Object.entries(item).filter(([, value]) => value !== undefined),
  ) as unknown as TasteItem;
}

/** The users of a file in its order, each once, with any sign-up time. */
export async function readUsers(
  input: RowInput,
  options: TasteOptions,
): Promise<Map<string, number | undefined>> {
  const usual = { ...USER_COLUMNS, user: `${USER_COLUMNS.user} ${nameKey(options.userColumn ?? '')}`.trim() };
  const rows = new NamedRows(input, 'users', usual, {}, options);
  const users = new Map<string, number | undefined>();
  for await (const records of rows.chunks('signup')) {
    if (!rows.columns.user) throw rows.lacks('user', 'Call it "user".');
    for (const record of records) {
      rows.moveTo(record);
      const user = rows.word('user');
      if (user !== undefined) users.set(userKey(user), rows.time('signup'));
    }
  }
  return users;
}

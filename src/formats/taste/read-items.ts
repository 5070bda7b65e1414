import { maturityOf, type TasteItem, userKey } from '../../base/taste-event.js';
import { count } from '../../base/words.js';
import { isMissing, nestedValue } from '../cells.js';
import { nameKey } from '../column-names.js';
import { decimal } from '../column-number.js';
import type { RowInput } from '../open-rows.js';
import { isValues } from '../records.js';
import { NamedRows, storable } from './named-rows.js';
import { ITEM_COLUMNS, type ItemColumn, USER_COLUMNS } from './taste-columns.js';
import type { TasteOptions } from './taste-options.js';

const MOST = { text: 4000, genre: 100, genres: 30 };
const TOTAL = /^(grand |sub)?totals?:?$/i;
const OFF_SALE =
  /^(0|-1|false|no|n|hidden|draft|archived|private|pending|trash|inactive|unlisted|discontinued)$/i;

/** Every string in a cell that may be a list or an object. */
function stringsIn(cell: unknown): string[] {
  const value = nestedValue(cell);
  if (value === undefined || value === null) return [];
  if (typeof value !== 'object') return [String(value)];
  const inner = isValues(value) && 'name' in value ? [value.name] : Object.values(value);
  return inner.flatMap((own) => (typeof own === 'number' ? [] : stringsIn(own)));
}

function genresIn(cell: unknown): string[] {
  const isList = typeof nestedValue(cell) === 'object';
  return stringsIn(cell)
    .flatMap((text) => (isList ? text : text.split(/[|;]/.test(text) ? /[|;]/ : ',')))
    .map((genre) => storable(genre, MOST.genre).replace(/\.$/, ''))
    .filter((genre) => genre && genre !== '(no genres listed)')
    .slice(0, MOST.genres);
}

/**
 * A cell that is blank or absent is left out, so that a file of ids and one column changes only that column. Where
 * there are both ids and SKUs, the one that `named` has is the id.
 */
export async function readItems(
  input: RowInput,
  options: TasteOptions,
  named: ReadonlySet<string> = new Set(),
): Promise<{ items: TasteItem[]; notes: string[] }> {
  const rows = new NamedRows(input, 'items', ITEM_COLUMNS, { id: options.idColumn }, options);
  const items = new Map<string, TasteItem>();
  const counts = { repeats: 0, blanks: 0, byId: 0, bySku: 0 };
  // A shop's export describes a product on the row of its first variant only.
  let product: { handle?: string; item?: Partial<TasteItem> } = {};
  for await (const records of rows.chunks('added', 'expires')) {
    rows.columns.id ??= rows.columns.title;
    if (!rows.columns.id) throw rows.lacks('id', 'Name it with --id-column.');
    for (const record of records) {
      rows.moveTo(record);
      const [id, handle] = [rows.word('id'), rows.word('handle')];
      const described = {
        ...(handle !== undefined && handle === product.handle && product.item),
        ...descriptionIn(rows),
      };
      product = { handle, item: described };
      counts.byId += Number(named.has(id as string));
      counts.bySku += Number(named.has(rows.word('sku') as string));
      if (id === undefined || (TOTAL.test(id) && !named.has(id))) {
        counts.blanks++;
        continue;
      }
      const before = items.get(id);
      if (before) counts.repeats++;
      items.set(id, { ...before, id, ...described, ...(before?.hidden && { hidden: true }) });
    }
  }
  if (counts.bySku > counts.byId && !options.idColumn)
    return readItems(input, { ...options, idColumn: rows.columns.sku });
  if (counts.repeats > 0)
    rows.notes.set(
      'repeats',
      `${rows.name} repeats an id in ${count(counts.repeats, 'row')}. The later cells count.`,
    );
  if (counts.blanks > 0)
    rows.notes.set(
      'blanks',
      `Left out ${count(counts.blanks, 'row')} of ${rows.name} with no id, or a total.`,
    );
  return { items: [...items.values()], notes: [...rows.notes.values()].filter((note) => note !== undefined) };
}

function hiddenIn(rows: NamedRows<ItemColumn>): boolean | undefined {
  const states = (['published', 'status', 'visibility', 'inStock'] as const).flatMap(
    (role) => rows.word(role) ?? [],
  );
  const hidden = rows.flag('hidden');
  return hidden || states.length === 0 ? hidden : states.some((state) => OFF_SALE.test(state));
}

function descriptionIn(rows: NamedRows<ItemColumn>): Partial<TasteItem> {
  const textOf = (most: number | undefined, ...roles: ItemColumn[]) =>
    storable(roles.flatMap((role) => stringsIn(rows.cell(role))).join(' '), most) || undefined;
  const title = textOf(undefined, 'title');
  const level = isMissing(rows.cell('maturity'))
    ? undefined
    : String(rows.cell('maturity')).normalize('NFKC').trim();
  const maturity = level === undefined ? level : (maturityOf(level) ?? decimal(level));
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
  const item: Partial<TasteItem> = {
    title,
    text: textOf(MOST.text, 'tags', 'text'),
    genres: rows.cell('genres') === undefined ? undefined : genresIn(rows.cell('genres')),
    year: year === undefined ? year : Number(year),
    maturity,
    hidden: hiddenIn(rows),
    added: dateOf('added'),
    expires: dateOf('expires'),
  };
  return Object.fromEntries(Object.entries(item).filter(([, value]) => value !== undefined));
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

import { InputError } from '../../base/errors.js';
import type { OnProgress } from '../../base/progress.js';
import {
  guestFor,
  NEEDS_NO_ITEM,
  type TasteEvent,
  type TasteItem,
  typeKey,
  userKey,
  usualType,
} from '../../base/taste-event.js';
import { count } from '../../base/words.js';
import { nestedValue } from '../cells.js';
import { overLimit } from '../limits.js';
import type { RowInput } from '../open-rows.js';
import type { RawRecord, Values } from '../records.js';
import { isMetarank, PLAIN_COLUMNS, plainEvents } from './event-tools.js';
import { NamedRows } from './named-rows.js';
import { readItems, withFields } from './read-items.js';
import { EVENT_COLUMNS, type EventColumn } from './taste-columns.js';
import type { TasteOptions } from './taste-options.js';

const MOST_EVENTS = 30_000_000;
const MOST_TYPES = 200;
const NOBODY = /^(guest|anonymous|anon|unknown|none|na|-|\?)$/i;
const UNDONE = /^(wc)?(refunded|returned|cancell?ed|void(ed)?|failed|chargeback)$/;

export interface EventReading {
  options: TasteOptions;
  /** For events as they happen: the time of one that has none. */
  now?: number;
  onProgress?: OnProgress;
}

/** Reads a log, an orders export or a tool's file, and hands each event to `add`. */
export async function readEvents(
  input: RowInput,
  reading: EventReading,
  add: (user: string, event: TasteEvent) => void,
) {
  const reader = new EventReader(input, reading, add);
  await reader.read();
  return {
    /** Metarank's files describe their items too. */
    listed: reader.described.length > 0 ? (await readItems(reader.described, {})).items : [],
    /** An orders export gives only their names. */
    named: [...reader.titles].map(([id, title]): TasteItem => ({ id, title })),
    notes: [...reader.rows.notes.values()].filter((note) => note !== undefined),
  };
}

class EventReader {
  readonly rows: NamedRows<EventColumn>;
  readonly described: Values[] = [];
  readonly titles = new Map<string, string>();
  readonly #types = new Map<string | undefined, string>();
  readonly #counts = { events: 0, guests: 0, itemless: 0 };
  #firstPosition?: number;
  /** Some exports fill in an order's customer, date and status on its first line only. */
  #order: { id?: string; user?: string; time?: number; status?: string } = {};

  constructor(
    input: RowInput,
    readonly reading: EventReading,
    readonly add: (user: string, event: TasteEvent) => void,
  ) {
    const {
      userColumn: user,
      itemColumn: item,
      timeColumn: time,
      typeColumn: type,
      valueColumn: value,
    } = reading.options;
    this.rows = new NamedRows(
      input,
      'events',
      EVENT_COLUMNS,
      { user, item, time, type, value },
      reading.options,
    );
  }

  async read(): Promise<void> {
    const { rows } = this;
    for await (const records of rows.chunks('time')) {
      // Shopify calls the order's number "Name".
      if (rows.names.has('Lineitem name') && rows.names.has('Name')) rows.columns.order = 'Name';
      this.#firstPosition ??= this.#countsFromZero(records) ? 0 : 1;
      const { columns } = rows;
      for (const record of records) {
        const plain = plainEvents(record.values);
        if (isMetarank(record.values) && record.values.event === 'item')
          this.described.push(withFields(record.values));
        rows.columns = plain ? PLAIN_COLUMNS : columns;
        for (const values of plain ?? [record.values]) {
          rows.moveTo({ line: record.line, values });
          this.#readRow();
        }
      }
      rows.columns = columns;
      this.reading.onProgress?.({ step: `Reading ${rows.name}`, done: this.#counts.events, unit: 'rows' });
    }
    const { guests, itemless } = this.#counts;
    if (guests > 0)
      rows.notes.set(
        'guests',
        `${rows.name} has ${count(guests, 'event')} with no user. They count for the items, and for nobody's profile.`,
      );
    if (itemless > 0)
      rows.notes.set('itemless', `Left out ${count(itemless, 'row')} of ${rows.name} with no item.`);
  }

  #countsFromZero(records: readonly RawRecord[]): boolean {
    const column = this.rows.columns.position;
    if (column === undefined || this.reading.now !== undefined) return false;
    return records.some(({ values }) => String(values[column]).trim() === '0');
  }

  #readRow(): void {
    const { rows } = this;
    const { columns } = rows;
    const isOrders = Boolean(columns.order || columns.quantity);
    const order = this.#orderOf(isOrders);
    const [rating, quantity, click] = [rows.number('rating'), rows.number('quantity'), rows.flag('click')];
    const value = rows.number('value');
    const type = this.#typeOf(
      rating ?? (this.reading.options.valueColumn && !columns.type ? value : undefined),
      click,
      isOrders,
    );
    const usual = usualType(type);
    const event: TasteEvent = {
      item: rows.word('item') ?? (isOrders ? rows.word('title') : undefined),
      time: order.time as number,
      type,
      value:
        usual === 'rating'
          ? (rating ?? value)
          : usual === 'buy' || usual === 'refund'
            ? (quantity ?? value)
            : value,
      position: this.#position(),
      slate: rows.word('slate'),
      propensity: this.#propensity(),
      order: usual === 'buy' || usual === 'refund' ? order.id : undefined,
    };
    if (usual === 'rating' && event.value === undefined)
      throw rows.bad('rating', '', 'a number', 'Give it in "rating" or "value".');
    const isOfSlate =
      this.reading.now !== undefined &&
      event.slate !== undefined &&
      (usual === 'impression' || usual === 'skip');
    if (event.item === undefined && !NEEDS_NO_ITEM.has(usual) && !isOfSlate) {
      if (!columns.item || this.reading.now !== undefined)
        throw rows.lacks(
          'item',
          this.reading.now === undefined ? 'Name it with --item-column.' : 'Give each event an "item".',
        );
      this.#counts.itemless++;
      return;
    }
    const needsUser = this.reading.now === undefined || event.slate === undefined;
    if (
      needsUser &&
      !columns.user &&
      !columns.propensity &&
      !columns.session &&
      !columns.order &&
      this.reading.options.userColumn !== 'none'
    )
      throw rows.lacks(
        'user',
        this.reading.now === undefined
          ? 'Name it with --user-column, or pass --user-column none.'
          : 'Give each event a "user".',
      );
    const title = event.item && !this.titles.has(event.item) && rows.cell('title');
    if (title)
      this.titles.set(
        event.item as string,
        String(title)
          .replace(/[\0\p{Cs}]/gu, '')
          .trim()
          .slice(0, 300),
      );
    const user = order.user ?? guestFor({ ...event, order: order.id }, rows.word('session'));
    if (order.user === undefined) this.#counts.guests++;

    const emit = (own: TasteEvent) => {
      if (++this.#counts.events > MOST_EVENTS)
        throw overLimit(rows.name, MOST_EVENTS, 'events', 'Keep the latest.');
      this.add(user, own);
    };
    if (usual === 'buy' && UNDONE.test(typeKey(order.status ?? ''))) emit({ ...event, type: 'refund' });
    // A credit note has a number of its own, so it names no order.
    else if ((quantity ?? 0) < 0 && event.order === order.id && (usual === 'buy' || usual === 'refund'))
      emit({ ...event, type: 'refund', order: undefined });
    else emit(event);
    if (rating !== undefined && usual !== 'rating')
      emit({ item: event.item, time: event.time, type: 'rating', value: rating });
    if (columns.impression) this.#shownWith(event).forEach(emit);
  }

  #orderOf(isOrders: boolean) {
    const { rows } = this;
    const id = rows.word('order');
    const same = id !== undefined && id === this.#order.id ? this.#order : {};
    const name = rows.word('user');
    // WooCommerce gives every guest the id 0.
    const isNobody =
      name === undefined || (name.length < 10 && NOBODY.test(name)) || (isOrders && name === '0');
    const user = isNobody ? same.user : userKey(name);
    const time = rows.time('time') ?? same.time ?? this.reading.now ?? this.#undated();
    this.#order = { id, user, time, status: rows.word('status') ?? same.status };
    return this.#order;
  }

  #undated(): number {
    const { rows } = this;
    if (rows.columns.time)
      throw new InputError(
        'bad-value',
        `${rows.place()} has no time.`,
        'Give every event one, or remove the row.',
      );
    rows.notes.set(
      'undated',
      `${rows.name} has no column for the time, so nothing fades or trends. If it has one, name it with --time-column.`,
    );
    return 0;
  }

  #typeOf(rating: number | undefined, click: boolean | undefined, isOrders: boolean): string {
    const { rows } = this;
    const name = rows.word('type');
    if (name !== undefined && !this.#types.has(name)) {
      if (this.#types.size === MOST_TYPES)
        throw overLimit(
          rows.name,
          MOST_TYPES,
          'types of event',
          'Name the right column with --type-column, or pass --type-column none.',
        );
      this.#types.set(name, typeKey(name));
    }
    const type = this.#types.get(name);
    if (type && (rating === undefined || usualType(type))) return type;
    if (rating !== undefined) return 'rating';
    if (click !== undefined) return click ? 'click' : 'impression';
    if (isOrders) return 'buy';
    const isPlain = !rows.columns.type && !rows.columns.rating && this.reading.now === undefined;
    rows.notes.set(
      'untyped',
      `Events of ${rows.name} with no type count as "${isPlain ? 'completed' : 'click'}".`,
    );
    return isPlain ? 'completed' : 'click';
  }

  #position(): number | undefined {
    const given = this.rows.number('position');
    const position = given === undefined ? given : given + 1 - (this.#firstPosition ?? 1);
    if (position === undefined || (Number.isInteger(position) && position > 0)) return position;
    throw this.rows.bad('position', given, 'a whole number from 1', 'Count the first slot as 1.');
  }

  #propensity(): number | undefined {
    const propensity = this.rows.number('propensity');
    if (propensity === undefined || (propensity > 0 && propensity <= 1)) return propensity;
    throw this.rows.bad(
      'propensity',
      propensity,
      'above 0 and at most 1',
      'Give the chance of that item at that position.',
    );
  }

  /** Personalize lists, beside an action, the items that were on show. */
  #shownWith({ time, slate }: TasteEvent): TasteEvent[] {
    const cell = nestedValue(this.rows.cell('impression'));
    const ids: unknown[] = Array.isArray(cell) ? cell : String(cell ?? '').split('|');
    return ids.flatMap((id, at) => {
      const item = this.rows.word('impression', id);
      return item === undefined ? [] : { item, time, type: 'impression', position: at + 1, slate };
    });
  }
}

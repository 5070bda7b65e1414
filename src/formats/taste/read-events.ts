import { InputError } from '../../base/errors.js';
import type { OnProgress } from '../../base/progress.js';
import { shown } from '../../base/shown.js';
import {
  guestFor,
  NEEDS_NO_ITEM,
  type TasteEvent,
  type TasteItem,
  typeKey,
  usualType,
} from '../../base/taste-event.js';
import { count } from '../../base/words.js';
import { nestedValue } from '../cells.js';
import { overLimit } from '../limits.js';
import type { RowInput } from '../open-rows.js';
import type { RawRecord, Values } from '../records.js';
import { isMetarank, PLAIN_COLUMNS, plainEvents, withFields } from './event-tools.js';
import { NamedRows, storable } from './named-rows.js';
import { asOrdered, isOrders, type Order, orderIn } from './order-lines.js';
import { readItems } from './read-items.js';
import { EVENT_COLUMNS, type EventColumn } from './taste-columns.js';
import type { TasteOptions } from './taste-options.js';

const MOST_EVENTS = 30_000_000;
const MOST_TYPES = 200;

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
  #order: Order = {};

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
    if (guests > 0 && this.reading.now === undefined)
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
    const order = orderIn(rows, this.#order);
    this.#order = order;
    const event = asOrdered(this.#event(order), order, rows.number('quantity'));
    if (!event || !this.#hasItem(event)) return;
    const user = order.user ?? this.#guest({ ...event, order: order.id });
    const title = event.item && !this.titles.has(event.item) && rows.cell('title');
    if (title) this.titles.set(event.item as string, storable(String(title)));

    const events = [event, ...(rows.columns.impression ? this.#shownWith(event) : [])];
    const rating = rows.number('rating');
    if (rating !== undefined && usualType(event.type) !== 'rating')
      events.push({ item: event.item, time: event.time, type: 'rating', value: rating });
    this.#counts.events += events.length;
    if (this.#counts.events > MOST_EVENTS)
      throw overLimit(rows.name, MOST_EVENTS, 'events', 'Keep the latest.');
    for (const own of events) this.add(user, own);
  }

  #event({ time }: Order): TasteEvent {
    const { rows, reading } = this;
    const given = rows.number('value');
    const rating =
      rows.number('rating') ?? (reading.options.valueColumn && !rows.columns.type ? given : undefined);
    const type = this.#typeOf(rating, rows.flag('click'), isOrders(rows));
    const usual = usualType(type);
    const value = usual === 'rating' ? (rating ?? given) : given;
    if (value === undefined && (usual === 'rating' || usual === 'thumbs'))
      throw new InputError(
        'bad-value',
        `${rows.place()} is of the type ${usual}, and has no value.`,
        'Give it in "value".',
      );
    return {
      item: rows.word('item') ?? (isOrders(rows) ? rows.word('title') : undefined),
      time: time ?? reading.now ?? this.#undated(),
      type,
      value,
      position: this.#position(),
      slate: rows.word('slate'),
      propensity: this.#propensity(),
    };
  }

  /** Whether it has an item or needs none, as an impression of one of our slates does not. */
  #hasItem({ item, type, slate }: TasteEvent): boolean {
    const [usual, isLive] = [usualType(type), this.reading.now !== undefined];
    if (item !== undefined || NEEDS_NO_ITEM.has(usual)) return true;
    if (isLive && slate !== undefined && (usual === 'impression' || usual === 'skip')) return true;
    if (isLive)
      throw new InputError('bad-value', `${this.rows.place()} has no item.`, 'Give its id in "item".');
    if (!this.rows.columns.item) throw this.rows.lacks('item', 'Name it with --item-column.');
    this.#counts.itemless++;
    return false;
  }

  /** A whole file may lack users only where that is usual, as in a bandit's log. */
  #guest(event: TasteEvent): string {
    const { rows, reading } = this;
    const { user, propensity, session } = rows.columns;
    if (reading.now !== undefined && event.slate === undefined && !session)
      throw new InputError(
        'bad-value',
        `${rows.place()} has no user.`,
        'Give a "user", a "slate", or for a guest a "session".',
      );
    if (
      reading.now === undefined &&
      !user &&
      !propensity &&
      !session &&
      reading.options.userColumn !== 'none'
    )
      throw rows.lacks('user', 'Name it with --user-column, or pass --user-column none.');
    this.#counts.guests++;
    return guestFor(event, rows.word('session'));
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

  #typeOf(rating: number | undefined, click: boolean | undefined, isOfOrders: boolean): string {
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
    if (type)
      rows.notes.set(
        `type ${type}`,
        `Counted as a rating, since it has one and its type is unknown: ${shown(name)}.`,
      );
    if (rating !== undefined) return 'rating';
    if (click !== undefined) return click ? 'click' : 'impression';
    if (isOfOrders) return 'buy';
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

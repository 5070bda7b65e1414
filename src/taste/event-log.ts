import { type TasteEvent, usualType } from '../base/taste-event.js';
import { countingOrder, type Grouped } from '../stats/counting-order.js';
import { IntList } from '../stats/int-list.js';

/** Numbers names in the order of arrival. */
class Names {
  readonly all: string[] = [];
  readonly #numbers = new Map<string, number>();

  find(name: string): number | undefined {
    return this.#numbers.get(name);
  }

  add(name: string): number {
    let number = this.#numbers.get(name);
    if (number === undefined) {
      number = this.all.push(name) - 1;
      this.#numbers.set(name, number);
    }
    return number;
  }
}

/** Numbers by place, in blocks that are made on first use, so that a column which no event has costs nothing. */
class Column {
  readonly #blocks: (Float64Array | undefined)[] = [];

  set(place: number, value: number | undefined): void {
    if (value === undefined) return;
    this.#blocks[place >> 14] ??= new Float64Array(2 ** 14).fill(Number.NaN);
    (this.#blocks[place >> 14] as Float64Array)[place & 0x3fff] = value;
  }

  get(place: number): number | undefined {
    const value = this.#blocks[place >> 14]?.[place & 0x3fff];
    return Number.isNaN(value) ? undefined : value;
  }
}

const compare = <Value>(a: Value | undefined, b: Value | undefined) =>
  a === b ? 0 : a === undefined || (b !== undefined && (a as number) < (b as number)) ? -1 : 1;

function compareEvents(a: TasteEvent, b: TasteEvent): number {
  return (
    a.time - b.time ||
    compare(a.item, b.item) ||
    compare(a.type, b.type) ||
    compare(a.value, b.value) ||
    compare(a.slate, b.slate) ||
    compare(a.position, b.position) ||
    compare(a.propensity, b.propensity) ||
    compare(a.order, b.order)
  );
}

/** One user's events in time order and once each, however they arrived. */
export function inOrder(events: readonly TasteEvent[]): TasteEvent[] {
  return events.toSorted(compareEvents).filter((event, at, all) => !at || compareEvents(all[at - 1], event));
}

/** Everyone's events, in columns: ten million objects would not fit in the heap. */
export class EventLog {
  last = Number.NEGATIVE_INFINITY;
  /** How many events each type has. */
  readonly types = new Map<string, number>();
  readonly #users = new Names();
  readonly #items = new Names();
  readonly #words = new Names();
  readonly #owners = new IntList();
  readonly #columns = Array.from({ length: 8 }, () => new Column());
  /** When each item was first named, but by a quiz. */
  readonly #named = new Column();
  #byUser?: Grouped;

  get size(): number {
    return this.#owners.length;
  }

  add(user: string, event: TasteEvent): void {
    const place = this.size;
    const [item, time, type, value, position, slate, propensity, order] = this.#columns;
    const usual = usualType(event.type);
    this.#owners.push(this.#users.add(user));
    if (event.item !== undefined) {
      const number = this.#items.add(event.item);
      item.set(place, number);
      if (usual !== 'quiz')
        this.#named.set(number, Math.min(event.time, this.#named.get(number) ?? event.time));
    }
    time.set(place, event.time);
    type.set(place, this.#words.add(event.type));
    value.set(place, event.value);
    position.set(place, event.position);
    propensity.set(place, event.propensity);
    if (event.slate !== undefined) slate.set(place, this.#words.add(event.slate));
    if (event.order !== undefined) order.set(place, this.#words.add(event.order));
    this.types.set(event.type, (this.types.get(event.type) ?? 0) + 1);
    this.last = Math.max(this.last, event.time);
    this.#byUser = undefined;
  }

  /** How often each rating was given, up to a time. */
  ratings(until = this.last): Map<number, number> {
    const counts = new Map<number, number>();
    const [, time, type, value] = this.#columns;
    const types = new Set(
      [...this.types.keys()].flatMap((name) => (usualType(name) === 'rating' ? this.#words.add(name) : [])),
    );
    for (let place = 0; place < this.size && types.size > 0; place++) {
      const rating =
        types.has(type.get(place) as number) && (time.get(place) as number) <= until
          ? value.get(place)
          : undefined;
      if (rating !== undefined) counts.set(rating, (counts.get(rating) ?? 0) + 1);
    }
    return counts;
  }

  /** The last time up to a limit, and how many events are later. */
  lastBefore(limit: number): { time: number; later: number } {
    if (this.last <= limit) return { time: this.last, later: 0 };
    let [time, later] = [Number.NEGATIVE_INFINITY, 0];
    for (let place = 0; place < this.size; place++) {
      const own = this.#columns[1].get(place) as number;
      if (own > limit) later++;
      else time = Math.max(time, own);
    }
    return { time, later };
  }

  /** Sorted, so that nothing depends on the order of arrival. */
  users(): string[] {
    return this.#users.all.toSorted();
  }

  items(until = this.last): string[] {
    return this.#items.all.filter((_, number) => (this.#named.get(number) as number) <= until);
  }

  eventsOf(user: string): TasteEvent[] {
    const number = this.#users.find(user);
    if (number === undefined) return [];
    this.#byUser ??= countingOrder(this.#owners.view(), this.#users.all.length);
    const { starts, order: places } = this.#byUser;
    const [item, time, type, value, position, slate, propensity, order] = this.#columns;
    const named = ({ all }: Names, at: number | undefined) => (at === undefined ? at : all[at]);
    const events: TasteEvent[] = [];
    for (const place of places.subarray(starts[number], starts[number + 1]))
      events.push({
        item: named(this.#items, item.get(place)),
        time: time.get(place) as number,
        type: named(this.#words, type.get(place)) as string,
        value: value.get(place),
        position: position.get(place),
        slate: named(this.#words, slate.get(place)),
        propensity: propensity.get(place),
        order: named(this.#words, order.get(place)),
      });
    return inOrder(events);
  }
}

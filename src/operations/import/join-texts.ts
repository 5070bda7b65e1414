import { InputError } from '../../base/errors.js';
import { shown } from '../../base/shown.js';
import { isSameText } from '../../labelling/audit-batch.js';
import { hashString, salt } from '../../stats/hash.js';
import { membersOf } from '../../store/batches.js';
import { insertAll, lastNumber } from '../../store/bulk.js';
import type { Row } from '../../store/rows.js';
import { findTexts } from '../../store/texts.js';
import { canonical } from '../../text/canonical.js';
import type { Task } from '../workspace/task.js';
import { randomKey } from '../workspace/texts.js';
import type { Arrival } from './arrival.js';

type Stored = Row<'texts'>;

export interface Joined {
  arrival: Arrival;
  text: Stored;
  isNew: boolean;
}

// PostgreSQL indexes no longer key.
export const LONGEST_ID = 500;

export const hashOfText = (text: string) => hashString(canonical(text));

/** Ids for texts that have none, from a key and how often it has come up. */
export class MadeIds {
  readonly #repeats = new Map<number, number>();

  repeatsOf(key: number): number {
    return this.#repeats.get(key) ?? 0;
  }

  next(key: number): string {
    const repeat = this.repeatsOf(key);
    this.#repeats.set(key, repeat + 1);
    // The letter keeps a spreadsheet from reading a number.
    return `t${salt(key, repeat).toString(36)}`;
  }
}

/** Finds each arrival's stored text: by its place in a batch, by its id, or else by its words. */
export class TextJoiner {
  added = 0;
  /** New texts without a time of their own, in a file where others have one. */
  undated = 0;
  readonly #ids = new MadeIds();
  readonly #batches = new Map<number, number[]>();
  #newest: number | undefined;
  #firstNumber: number | undefined;

  constructor(
    readonly task: Task,
    readonly file: string,
    /** `answers`: the records only describe stored texts, and those that match none are dropped. */
    readonly mode: 'texts' | 'answers',
  ) {}

  /** Stores the texts that are new. */
  async join(arrivals: readonly Arrival[]): Promise<Joined[]> {
    this.#firstNumber ??= (await lastNumber(this.task, 'texts')) + 1;
    for (const { time } of arrivals)
      if (time !== undefined) this.#newest = Math.max(time, this.#newest ?? time);
    const hashes = arrivals.map(({ text }) => hashOfText(text));
    const ids = await this.#idsOf(arrivals, hashes);
    const known = new Map((await findTexts(this.task, 'id', ids)).map((text) => [text.id, text]));
    const fresh: Stored[] = [];
    const joined = arrivals.flatMap((arrival, at) => {
      const stored = known.get(ids[at]);
      if (stored) return { arrival, text: this.#verified(arrival, stored, hashes[at]), isNew: false };
      if (this.mode === 'answers') return [];
      const text = this.#create(arrival, ids[at], hashes[at]);
      known.set(text.id, text);
      fresh.push(text);
      return { arrival, text, isNew: true };
    });
    await insertAll(this.task, 'texts', fresh);
    return joined;
  }

  async #idsOf(arrivals: readonly Arrival[], hashes: readonly number[]): Promise<string[]> {
    const places = await this.#placesOf(arrivals);
    const drawn = new Map(
      (await findTexts(this.task, 'number', places.filter(Boolean))).map(({ number, id }) => [number, id]),
    );
    // A bare text is an arrival of its own, since repeats are traffic too. One with an answer is about an earlier one.
    const joinsByWords = ({ id, time, labels }: Arrival) =>
      !id && (this.mode === 'answers' || (time === undefined && labels.length > 0));
    const earlier = new Map<number, Stored[]>();
    const alike = await findTexts(
      this.task,
      'hash',
      hashes.filter((_, at) => joinsByWords(arrivals[at])),
    );
    for (const text of alike.sort(
      (a, b) => Number(b.role === 'audit') - Number(a.role === 'audit') || b.number - a.number,
    ))
      if (text.number < (this.#firstNumber ?? 0) && !earlier.get(text.hash)?.push(text))
        earlier.set(text.hash, [text]);

    return arrivals.map((arrival, at) => {
      const own = drawn.get(places[at]) ?? arrival.id;
      if (own) return own;
      const byWords = joinsByWords(arrival);
      const key = salt(hashes[at], (byWords ? undefined : arrival.time) ?? this.task.stored.revision);
      const [repeat, made] = [this.#ids.repeatsOf(key), this.#ids.next(key)];
      return (byWords && earlier.get(hashes[at])?.[repeat]?.id) || made;
    });
  }

  /** The number of the text that each arrival was drawn as, or 0. */
  async #placesOf(arrivals: readonly Arrival[]): Promise<number[]> {
    const places: number[] = [];
    for (const { drawn, line } of arrivals) {
      if (drawn && !this.#batches.has(drawn.batch))
        this.#batches.set(
          drawn.batch,
          (await membersOf(this.task, drawn.batch)).map(({ text }) => text),
        );
      const number = drawn ? this.#batches.get(drawn.batch)?.[drawn.place - 1] : 0;
      if (number === undefined)
        throw new InputError(
          'bad-audit',
          `Row ${line} of ${this.file} is from batch ${drawn?.batch}, which has no such row in this task.`,
          'Import it into the task that it was drawn from.',
        );
      places.push(number);
    }
    return places;
  }

  #verified(arrival: Arrival, stored: Stored, hash: number): Stored {
    const isDrawn = arrival.drawn ?? arrival.lease;
    const isAnswer = isDrawn || arrival.labels.length > 0 || this.mode === 'answers';
    if (
      hash === stored.hash ||
      arrival.textless ||
      (isAnswer && (!arrival.text || isSameText(arrival, stored)))
    )
      return stored;
    const texts = `${shown(arrival.text)}, not ${shown(stored.text)}`;
    if (isDrawn) {
      const problem = `Row ${arrival.line} of ${this.file} does not have the text that was drawn: ${texts}.`;
      throw new InputError(
        'bad-audit',
        problem,
        "Check that it is this task's batch, and that no column was sorted without the others.",
      );
    }
    throw new InputError(
      'conflict',
      `Row ${arrival.line} of ${this.file} has the id ${shown(stored.id)} of an earlier text, but other words: ${texts}.`,
      'Give each text an id of its own, or pass --id-column none if these are only row numbers.',
    );
  }

  #create(arrival: Arrival, id: string, hash: number): Stored {
    const { line, text, origin, language, item, rating, metadata } = arrival;
    if (arrival.textless) {
      const problem = `Row ${line} of ${this.file} has the id ${shown(arrival.id)}, which no stored text has, and the file has no text column.`;
      throw new InputError(
        'not-found',
        problem,
        'Import the texts first, or name their column with --text-column.',
      );
    }
    if (id.length > LONGEST_ID)
      throw new InputError(
        'over-limit',
        `Row ${line} of ${this.file} has an id of over ${LONGEST_ID} characters.`,
        'Name another column with --id-column, or give "none".',
      );
    if (arrival.time === undefined && this.#newest !== undefined) this.undated++;
    const time = arrival.time ?? this.#newest ?? this.task.workspace.now();
    const number = (this.#firstNumber ?? 1) + this.added++;
    const rank = randomKey(id, this.task.stored.seed);
    return {
      number,
      id,
      text,
      hash,
      time,
      rank,
      origin,
      language,
      item,
      rating,
      metadata,
      role: null,
      class: null,
      tags: null,
    };
  }
}

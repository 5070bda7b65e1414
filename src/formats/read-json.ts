import { InputError } from '../base/errors.js';
import { shown, shownList } from '../base/shown.js';
import { namesIn, plainName, roleOf } from './column-names.js';
import { JsonCursor } from './json-cursor.js';
import { isToolRecord } from './labelling-tools.js';
import { valuesOf } from './parse-json.js';
import type { ReadOptions } from './read-options.js';
import { CHUNK_CHARACTERS, CHUNK_ROWS, isValues, type RawRecord, type Reading } from './records.js';

const USUAL_KEYS = /^(data|rows|records|items|examples|results|texts|reviews)$/i;

interface Item {
  value: unknown;
  length: number;
}

export function looksLikeRecord(value: unknown, options: ReadOptions): boolean {
  if (!isValues(value)) return false;
  return (
    isToolRecord(value) ||
    Object.keys(value).some((key) => roleOf(key, options) === 'text' && typeof value[key] === 'string')
  );
}

/** An array of records, bare or in an object; or with `isSequence`, records one after another, as jq prints them. */
export async function* readJson(
  texts: AsyncGenerator<string>,
  isSequence: boolean,
  reading: Reading,
): AsyncGenerator<RawRecord[]> {
  const textColumn = plainName('text', reading.options);
  let line = 1;
  const place = () => `${reading.name}, record ${line},`;
  let records: RawRecord[] = [];
  let characters = 0;
  try {
    for await (const { value, length } of items(new JsonCursor(texts, place), isSequence, reading)) {
      const values = valuesOf(value, textColumn, place);
      if (values) records.push({ line, values });
      line++;
      characters += length;
      if (records.length < CHUNK_ROWS && characters < CHUNK_CHARACTERS) continue;
      yield records;
      records = [];
      characters = 0;
    }
    yield records;
  } finally {
    await texts.return(undefined);
  }
}

async function* items(cursor: JsonCursor, isSequence: boolean, reading: Reading): AsyncGenerator<Item> {
  for (let next = await cursor.peek(); next !== ''; next = await cursor.peek()) {
    if (next === '[') yield* elements(cursor);
    else if (next === '{' && !isSequence) yield* wrapped(cursor, reading);
    else yield await cursor.value();
  }
}

async function* elements(cursor: JsonCursor): AsyncGenerator<Item> {
  await cursor.expect('[');
  if (await cursor.skip(']')) return;
  do yield await cursor.value();
  while (await cursor.hasNext(']'));
}

async function* wrapped(cursor: JsonCursor, { name, options, note }: Reading): AsyncGenerator<Item> {
  const wanted = options.sheet === undefined ? undefined : namesIn(options.sheet);
  const others: string[] = [];
  let chosen: string | undefined;
  await cursor.expect('{');
  for (let more = !(await cursor.skip('}')); more; more = await cursor.hasNext('}')) {
    const key = String((await cursor.value()).value);
    await cursor.expect(':');
    let holdsRows: boolean | undefined;
    if ((await cursor.peek()) !== '[') await cursor.value();
    else {
      for await (const item of elements(cursor)) {
        holdsRows ??= wanted?.includes(key) ?? (USUAL_KEYS.test(key) || looksLikeRecord(item.value, options));
        if (holdsRows && chosen !== undefined) throw twoLists(name, chosen, key);
        if (holdsRows) yield item;
      }
    }
    if (holdsRows) chosen = key;
    else others.push(key);
  }
  if (chosen === undefined) {
    throw new InputError(
      'malformed-file',
      `${name} is a JSON object with no list of records${wanted ? ` under ${shown(options.sheet)}` : ''}. Its keys are ${shownList(others) || 'none'}.`,
      'Name the key of the list with --sheet, or export an array of records (in pandas, orient="records").',
    );
  }
  if (others.length > 0) note('keys', `Read ${shown(chosen)} of ${name}, and left out ${shownList(others)}.`);
}

function twoLists(name: string, first: string, second: string): InputError {
  return new InputError(
    'ambiguous',
    `${name} has lists of records under both ${shown(first)} and ${shown(second)}.`,
    `Choose one, as in --sheet ${shown(first)}.`,
  );
}

import { Readable } from 'node:stream';
import { blocksOf, spool } from './byte-source.js';
import type { Values } from './records.js';

export type Records = Iterable<Values> | AsyncIterable<Values>;

const BLOCK_CHARACTERS = 64 * 1024;

export type Cell = string | number | boolean | undefined;

/** The header, then the rows. A column may first appear in the last record, so the rows wait on disk. */
export async function* tabulate(records: Records): AsyncGenerator<Cell[]> {
  const columns = new Map<string, number>();
  async function* rows() {
    for await (const record of records) {
      const cells: Cell[] = [];
      for (const [name, value] of Object.entries(record)) {
        const index = columns.get(name) ?? columns.size;
        columns.set(name, index);
        cells[index] = cellOf(value);
      }
      yield `${JSON.stringify(cells)}\n`;
    }
  }
  const spooled = await spool(inBlocks(rows()));
  if (columns.size > 0) yield [...columns.keys()];
  let rest = '';
  for await (const text of Readable.from(blocksOf(spooled), { objectMode: false }).setEncoding('utf8')) {
    const lines = `${rest}${text}`.split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) {
      const cells: (Cell | null)[] = JSON.parse(line);
      yield Array.from(columns.values(), (index) => cells[index] ?? undefined);
    }
  }
}

function cellOf(value: unknown): Cell {
  if (value === null || value === undefined) return undefined;
  if (typeof value === 'number' || typeof value === 'boolean') return value;
  if (value instanceof Date) return value.toJSON();
  return typeof value === 'object' ? toJson(value) : String(value);
}

export function toJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    // A replacer is slow, so it is kept for the rare record with a BigInt.
    return JSON.stringify(value, (_key, inner) => (typeof inner === 'bigint' ? String(inner) : inner));
  }
}

/** Joins small pieces, since each write has a cost. */
export async function* inBlocks(pieces: AsyncIterable<string>) {
  let block = '';
  for await (const piece of pieces) {
    block += piece;
    if (block.length < BLOCK_CHARACTERS) continue;
    yield block;
    block = '';
  }
  yield block;
}

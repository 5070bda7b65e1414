import { type AsyncBuffer, parquetMetadataAsync, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError } from '../base/errors.js';
import { reasonOf } from '../base/shown.js';
import type { ByteSource } from './byte-source.js';
import { LIMITS, overLimit } from './limits.js';
import { inChunks, isValues, type RawRecord, type Reading, setOwn } from './records.js';

const WINDOW_BYTES = 24 * 2 ** 20;

/** Holds one row group as it is stored, and decodes it a window of rows at a time. */
export async function* readParquet(bytes: ByteSource, { name }: Reading): AsyncGenerator<RawRecord[]> {
  const slices = new Map<string, Promise<ArrayBuffer>>();
  const file: AsyncBuffer = {
    byteLength: bytes.size,
    slice: (start, end = bytes.size) => {
      const key = `${start}-${end}`;
      const slice =
        slices.get(key) ?? bytes.slice(start, Math.min(end, bytes.size)).then(({ buffer }) => buffer);
      slices.set(key, slice);
      return slice;
    },
  };
  const damaged = (cause: unknown): never => {
    const problem = `${name} is not a readable Parquet file (${reasonOf(cause)}).`;
    throw new InputError('malformed-file', problem, 'Copy it again, or export it as JSON Lines.', { cause });
  };
  const metadata = await parquetMetadataAsync(file).catch(damaged);
  if (metadata.row_groups.some((group) => group.total_byte_size > LIMITS.rowGroupBytes)) {
    const nextStep = 'Write it with smaller row groups, such as row_group_size=50000.';
    throw overLimit(name, LIMITS.rowGroupBytes / 2 ** 20, 'MB in one row group', nextStep);
  }
  let line = 0;
  for (const group of metadata.row_groups) {
    slices.clear();
    const groupEnd = line + Number(group.num_rows);
    const windows = Math.max(1, Number(group.total_byte_size) / WINDOW_BYTES);
    const windowRows = Math.min(100_000, Math.ceil(Number(group.num_rows) / windows));
    for (let rowStart = line; rowStart < groupEnd; rowStart += windowRows) {
      const range = { rowStart, rowEnd: Math.min(groupEnd, rowStart + windowRows) };
      const rows = await parquetReadObjects({ file, metadata, compressors, ...range }).catch(damaged);
      for (const chunk of inChunks(rows)) {
        for (const row of chunk) withoutBigInts(row);
        yield chunk.map((values) => ({ line: ++line, values }));
      }
    }
  }
}

/** As in JSON, a 64-bit integer is a number where that is exact, and otherwise its digits. */
function withoutBigInts(value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (Array.isArray(value)) return value.map(withoutBigInts);
  if (isValues(value) && !ArrayBuffer.isView(value)) {
    for (const key of Object.keys(value)) setOwn(value, key, withoutBigInts(value[key]));
  }
  return value;
}

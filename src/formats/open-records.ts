import { extname } from 'node:path';
import { InputError } from '../base/errors.js';
import { blocksOf, gunzipped, openBytes, spool } from './byte-source.js';
import { plainName } from './column-names.js';
import { LIMITS, overLimit } from './limits.js';
import { openText } from './open-text.js';
import { valuesOf } from './parse-json.js';
import { inChunks, type RawRecord, type Reading, type RecordSource } from './records.js';

const OTHER_ARCHIVES = /^(BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!)/;

/** The lower-case extension of a path, ignoring a last `.gz`. */
export function extensionOf(path: string): string {
  return extname(path.toLowerCase().replace(/\.gz$/, '')).slice(1);
}

/** The first bytes of a file say what it is more reliably than its name does. */
export async function openFile(path: string, reading: Reading): Promise<RecordSource> {
  const { name } = reading;
  const bytes = await openBytes(path, name);
  const isGzip = (await signatureOf(blocksOf(bytes))).startsWith('\x1f\x8b');
  const blocks = () => (isGzip ? gunzipped(bytes, name) : blocksOf(bytes));
  const signature = await signatureOf(blocks());

  if (signature.startsWith('PK\x03\x04')) {
    const { openWorkbook, workbookTooBig } = await import('./read-xlsx.js');
    const parts: Buffer[] = [];
    for await (const block of upTo(LIMITS.workbookBytes, blocks(), workbookTooBig(name))) parts.push(block);
    return openWorkbook(Buffer.concat(parts), reading);
  }
  if (signature.startsWith('PAR1')) {
    const { readParquet } = await import('./read-parquet.js');
    const limit = LIMITS.gzippedParquetBytes;
    const tooBig = overLimit(name, limit / 2 ** 20, 'MB once unpacked', 'Unpack it first.');
    const unpacked = isGzip ? await spool(upTo(limit, blocks(), tooBig)) : bytes;
    return { unit: 'row', fixedColumns: true, chunks: () => readParquet(unpacked, reading) };
  }
  if (signature.startsWith('\xd0\xcf\x11\xe0')) {
    const problem = `${name} is an old .xls workbook, or one with a password.`;
    throw new InputError('malformed-file', problem, 'Save it as xlsx or CSV, with no password.');
  }
  if (OTHER_ARCHIVES.test(signature)) {
    throw new InputError('malformed-file', `${name} is compressed, and not with gzip.`, 'Unpack it first.');
  }
  return openText(blocks, extensionOf(path), reading);
}

async function signatureOf(blocks: AsyncIterable<Buffer>): Promise<string> {
  for await (const block of blocks) return block.toString('latin1', 0, 8);
  return '';
}

async function* upTo(limit: number, blocks: AsyncIterable<Buffer>, error: InputError) {
  let size = 0;
  for await (const block of blocks) {
    size += block.length;
    if (size > limit) throw error;
    yield block;
  }
}

export function openArray(items: readonly unknown[], { name, options }: Reading): RecordSource {
  const textColumn = plainName('text', options);
  return {
    unit: 'record',
    fixedColumns: false,
    async *chunks() {
      let line = 0;
      const place = () => `${name}, record ${line},`;
      for (const chunk of inChunks(items)) {
        const records: RawRecord[] = [];
        for (const item of chunk) {
          line++;
          const values = valuesOf(item, textColumn, place);
          if (values) records.push({ line, values });
        }
        yield records;
      }
    },
  };
}

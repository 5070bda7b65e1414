import { randomUUID } from 'node:crypto';
import { close, createReadStream, openSync, read, unlinkSync, writeFileSync } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { promisify } from 'node:util';
import { createGunzip } from 'node:zlib';
import { InputError } from '../base/errors.js';
import { reasonOf } from '../base/shown.js';

const READ_BYTES = 1024 * 1024;
// The text of a larger block would be a large object to V8, which costs far more to collect.
const BLOCK_BYTES = 48 * 1024;

/** Bytes that can be read again, from any position. */
export interface ByteSource {
  size: number;
  slice(start: number, end: number): Promise<Buffer<ArrayBuffer>>;
}

export async function openBytes(path: string, name: string): Promise<ByteSource> {
  if (path === '-' && process.stdin.isTTY) {
    throw new InputError('usage', 'Nothing is piped to standard input.', 'Pipe a file in, or give its path.');
  }
  try {
    if (path === '-' || path === '/dev/stdin') return await spool(process.stdin);
    const found = await stat(path);
    if (found.isFile()) return { size: found.size, slice: (start, end) => sliceFile(path, name, start, end) };
    if (!found.isDirectory()) return await spool(createReadStream(path));
  } catch (error) {
    throw unreadable(name, error);
  }
  throw new InputError('unreadable-file', `${name} is a folder.`, 'Give the path of one file in it.');
}

async function sliceFile(path: string, name: string, start: number, end: number) {
  const file = await open(path).catch((error: unknown) => {
    throw unreadable(name, error);
  });
  try {
    return await readRange(file.fd, start, end);
  } finally {
    await file.close();
  }
}

function unreadable(name: string, cause: unknown): InputError {
  const missing = cause instanceof Error && 'code' in cause && cause.code === 'ENOENT';
  return missing
    ? new InputError('unreadable-file', `There is no file ${name}.`, 'Check the path.', { cause })
    : new InputError(
        'unreadable-file',
        `${name} can't be read (${reasonOf(cause)}).`,
        'Check the path and its permissions.',
        { cause },
      );
}

const readAt = promisify(read);

async function readRange(descriptor: number, start: number, end: number) {
  const buffer = Buffer.allocUnsafeSlow(end - start);
  const { bytesRead } = await readAt(descriptor, buffer, 0, buffer.length, start);
  return buffer.subarray(0, bytesRead);
}

const spools = new FinalizationRegistry<number>((descriptor) => close(descriptor, () => {}));

/**
 * Keeps a stream on disk so that it can be read again. The file loses its name before anything is
 * written to it: nobody else can open it, and it goes with the process, however that ends.
 */
export async function spool(stream: AsyncIterable<Uint8Array | string>): Promise<ByteSource> {
  const path = join(tmpdir(), `stilltrue-${randomUUID()}`);
  const file = { descriptor: openSync(path, 'wx+', 0o600) };
  spools.register(file, file.descriptor);
  unlinkSync(path);
  let size = 0;
  for await (const block of stream) {
    writeFileSync(file.descriptor, block);
    size += Buffer.byteLength(block);
  }
  return { size, slice: (start, end) => readRange(file.descriptor, start, end) };
}

export async function* blocksOf(source: ByteSource): AsyncGenerator<Buffer> {
  for (let start = 0; start < source.size; start += READ_BYTES) {
    const bytes = await source.slice(start, Math.min(source.size, start + READ_BYTES));
    for (let at = 0; at < bytes.length; at += BLOCK_BYTES) yield bytes.subarray(at, at + BLOCK_BYTES);
  }
}

export async function* gunzipped(source: ByteSource, name: string): AsyncGenerator<Buffer> {
  const packed = Readable.from(blocksOf(source), { objectMode: false });
  try {
    // A failure anywhere in the pipeline reaches us through its last stream.
    yield* pipeline(packed, createGunzip({ chunkSize: BLOCK_BYTES }), () => {});
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(
      'malformed-file',
      `${name} is a damaged or incomplete gzip file (${reasonOf(cause)}).`,
      'Copy or download it again.',
      { cause },
    );
  }
}

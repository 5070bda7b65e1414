import { randomUUID } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { access, open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../base/errors.js';
import { printable, reasonOf } from '../base/shown.js';

type Content = string | Uint8Array | AsyncIterable<string | Uint8Array>;

// Opening these by name would truncate a redirected file, and fails when they are sockets.
const STANDARD_STREAMS = new Map<string, 'stdout' | 'stderr'>([
  ['-', 'stdout'],
  ['/dev/stdout', 'stdout'],
  ['/dev/fd/1', 'stdout'],
  ['/dev/stderr', 'stderr'],
  ['/dev/fd/2', 'stderr'],
]);

/** Writes a whole file or nothing: a failure leaves any earlier file as it was. */
export async function writeFileSafely(path: string, data: Content): Promise<void> {
  const { isStream, existing } = await checkDestination(path);
  const standard = STANDARD_STREAMS.get(path);
  try {
    if (standard) {
      const blocks = typeof data === 'string' || data instanceof Uint8Array ? [data] : data;
      await pipeline(blocks, process[standard], { end: false });
    } else if (isStream) await writeFile(path, data);
    else await replace(existing ? await realpath(path) : path, data, existing);
  } catch (error) {
    // The content may be computed as it is written, and its own failures are not ours to rename.
    throw error instanceof Error && 'syscall' in error ? unwritable(path, error) : error;
  }
}

async function replace(path: string, data: Content, existing: Stats | undefined): Promise<void> {
  const temporary = join(dirname(path), `.stilltrue-${randomUUID()}.tmp`);
  const file = await open(temporary, 'wx', existing?.mode);
  try {
    await writeFile(file, data).finally(() => file.close());
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

/** Refuses a path that can't be written, so that it can be done before long work. */
export async function checkDestination(path: string): Promise<{ isStream: boolean; existing?: Stats }> {
  if (STANDARD_STREAMS.has(path)) return { isStream: true };
  const existing = await stat(path).catch(() => undefined);
  if (existing?.isDirectory() || /(^|[\\/])$/.test(path)) {
    throw new InputError('unwritable-file', `"${printable(path)}" is a folder.`, 'Give the path of a file.');
  }
  const isStream = existing !== undefined && !existing.isFile();
  try {
    if (existing) await access(path, constants.W_OK);
    if (!isStream) await access(`${dirname(existing ? await realpath(path) : path)}/`, constants.W_OK);
  } catch (error) {
    throw unwritable(path, error);
  }
  return { isStream, existing };
}

function unwritable(path: string, cause: unknown): InputError {
  const noFolder = cause instanceof Error && 'code' in cause && cause.code === 'ENOENT';
  return new InputError(
    'unwritable-file',
    `${printable(path)} can't be written (${noFolder ? 'its folder does not exist' : reasonOf(cause)}).`,
    noFolder
      ? 'Create the folder, or choose another path.'
      : 'Check the permissions and the free space, or choose another path.',
    { cause },
  );
}

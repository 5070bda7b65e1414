import { isAscii } from 'node:buffer';
import { InputError } from '../base/errors.js';
import { shown } from '../base/shown.js';
import type { Reading } from './records.js';

const SAMPLE_BYTES = 32 * 1024;
// Given every encoding to choose from, the detector reads a short Western file as Icelandic or Hebrew.
const CANDIDATES = ['utf-8', 'utf-8-sig', 'utf-16', 'windows-1252'];

/** Text from bytes. A byte that is wrong for the encoding stops the reading. */
export async function* decodeText(blocks: AsyncIterable<Buffer>, reading: Reading): AsyncGenerator<string> {
  const { encoding } = reading.options;
  const keepsAscii = encoding === undefined || !decoderFor(encoding).encoding.startsWith('utf-16');
  let decoder: TextDecoder | undefined;
  let held: Buffer = Buffer.alloc(0);
  for await (const block of blocks) {
    if (decoder) yield decode(decoder, block, reading);
    // ASCII says nothing about the encoding, so the choice waits for the first byte that does.
    else if (held.length === 0 && keepsAscii && isAscii(block)) yield block.toString('latin1');
    else {
      held = Buffer.concat([held, block]);
      if (sampleOf(held).length < SAMPLE_BYTES) continue;
      decoder = await chooseDecoder(sampleOf(held), reading);
      yield decode(decoder, held, reading);
    }
  }
  if (!decoder && held.length > 0) {
    decoder = await chooseDecoder(sampleOf(held), reading);
    yield decode(decoder, held, reading);
  }
  if (decoder) yield decode(decoder, undefined, reading);
}

function sampleOf(bytes: Buffer): Buffer {
  const start = Math.max(0, bytes.findIndex((byte) => byte > 127) - 1024);
  return bytes.subarray(start, start + SAMPLE_BYTES);
}

async function chooseDecoder(sample: Buffer, { name, options, note }: Reading): Promise<TextDecoder> {
  const { detect } = await import('jschardet');
  const found = detect(sample, { detectEncodings: CANDIDATES }).encoding?.toLowerCase();
  // The detector's names for the marked encodings are not TextDecoder's.
  if (found === 'utf-16') return decoderFor(sample[0] === 0xfe ? 'utf-16be' : 'utf-16le');
  if (found === 'utf-8-sig' || (found === 'utf-8' && !isAscii(sample))) return decoderFor('utf-8');
  if (options.encoding !== undefined) return decoderFor(options.encoding);
  if (found === undefined) throw notText(name);
  note('encoding', `${name} is not valid UTF-8 and was read as ${found}. If that is wrong, pass --encoding.`);
  return decoderFor(found);
}

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch (cause) {
    const example = 'Give --encoding a name such as windows-1251, shift_jis or utf-16le.';
    throw new InputError('usage', `${shown(encoding)} is not a known encoding.`, example, { cause });
  }
}

function decode(decoder: TextDecoder, block: Buffer | undefined, { name }: Reading): string {
  try {
    return decoder.decode(block, { stream: block !== undefined });
  } catch (cause) {
    throw new InputError(
      'malformed-file',
      `${name} has bytes that are not valid ${decoder.encoding}: it is damaged, or mixes encodings.`,
      'Export it again as UTF-8, or pass the right --encoding.',
      { cause },
    );
  }
}

export function notText(name: string): InputError {
  return new InputError(
    'malformed-file',
    `${name} is a binary file, and neither xlsx nor Parquet.`,
    'Export it as CSV or JSON Lines. If it is UTF-16 text, pass --encoding utf-16le.',
  );
}

import { InputError } from '../base/errors.js';
import { combine } from '../stats/hash.js';
import type { ModelData } from './model-data.js';

// A file is the mark, three little-endian 32-bit numbers (version, checksum of all that follows, length of
// the JSON), the JSON, and the arrays that it points to. Each part starts on a multiple of 8 bytes.
const MARK = 'STILLTRUE\0\0\0';
const [VERSION_AT, CHECKSUM_AT, LENGTH_AT, JSON_AT] = [12, 16, 20, 24];
// Version 2 adds numeric features. A model without them is written as version 1, which more releases read.
const FORMAT_VERSION = 2;

const ARRAYS = { Int8Array, Int32Array, Float32Array, Float64Array };

interface Pointer {
  $array: keyof typeof ARRAYS;
  at: number;
  bytes: number;
}

const aligned = (bytes: number) => Math.ceil(bytes / 8) * 8;

export function modelToBytes(data: ModelData): Uint8Array {
  const arrays: [number, Uint8Array][] = [];
  let end = 0;
  const json = JSON.stringify(data, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    const pointer = { $array: value.constructor.name, at: end, bytes: value.byteLength };
    arrays.push([end, new Uint8Array(value.buffer, value.byteOffset, value.byteLength)]);
    end += aligned(value.byteLength);
    return pointer;
  });
  const header = new TextEncoder().encode(json);
  const start = JSON_AT + aligned(header.length);
  const bytes = new Uint8Array(start + end);
  bytes.set(new TextEncoder().encode(MARK));
  bytes.set(header, JSON_AT);
  for (const [at, array] of arrays) bytes.set(array, start + at);
  const view = new DataView(bytes.buffer);
  view.setUint32(VERSION_AT, data.numbers ? 2 : 1, true);
  view.setUint32(LENGTH_AT, header.length, true);
  view.setInt32(CHECKSUM_AT, checksum(view), true);
  return bytes;
}

/** Whether bytes begin as a model file does. */
export function hasModelMark(bytes: Uint8Array): boolean {
  return bytes.length >= JSON_AT && new TextDecoder().decode(bytes.subarray(0, MARK.length)) === MARK;
}

export function modelFromBytes(bytes: Uint8Array, name = 'The model'): ModelData {
  if (!hasModelMark(bytes)) {
    throw new InputError(
      'bad-model',
      `${name} is not a Stilltrue model file.`,
      'Make one with "stilltrue train".',
    );
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const version = view.getUint32(VERSION_AT, true);
  if (version > FORMAT_VERSION) {
    const problem = `${name} has format version ${version}, and this release reads up to ${FORMAT_VERSION}.`;
    throw new InputError('bad-model', problem, 'Upgrade Stilltrue.');
  }
  if (view.getInt32(CHECKSUM_AT, true) !== checksum(view)) {
    throw new InputError(
      'bad-model',
      `${name} is damaged or cut short.`,
      'Copy it again, or train it again.',
    );
  }
  const length = view.getUint32(LENGTH_AT, true);
  const start = JSON_AT + aligned(length);
  return JSON.parse(
    new TextDecoder().decode(bytes.subarray(JSON_AT, JSON_AT + length)),
    (_, value: Pointer | null) => {
      if (!value?.$array) return value;
      const copy = new Uint8Array(bytes.subarray(start + value.at, start + value.at + value.bytes));
      return new ARRAYS[value.$array](copy.buffer);
    },
  );
}

function checksum(view: DataView): number {
  let hash = view.byteLength;
  for (let at = LENGTH_AT; at + 4 <= view.byteLength; at += 4) hash = combine(hash, view.getInt32(at, true));
  return hash;
}

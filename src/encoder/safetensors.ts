import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { z } from 'zod';
import { parseShape, readingEncoderFile } from './bad-encoder.js';

/** Where a tensor's numbers lie. They are read only when needed, and only in part. */
export interface StoredTensor {
  path: string;
  type: string;
  shape: number[];
  /** In bytes, from the start of the file. */
  offset: number;
  bytes: number;
}

export const BYTES_PER_NUMBER: Partial<Record<string, number>> = { F32: 4, F16: 2, BF16: 2 };

const MAX_HEADER_BYTES = 100_000_000;
const count = z.int().nonnegative();
const entries = z.record(
  z.string(),
  z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) }),
);

/** The tensors of one file, by name. */
export function listTensors(path: string): [string, StoredTensor][] {
  return readingEncoderFile(path, () => {
    const file = openSync(path, 'r');
    try {
      return readHeader(file, path);
    } finally {
      closeSync(file);
    }
  });
}

function readHeader(file: number, path: string): [string, StoredTensor][] {
  const { size } = fstatSync(file);
  const opening = Buffer.alloc(8);
  readSync(file, opening, 0, 8, 0);
  if (opening.toString() === 'version ')
    throw new Error('it is a Git LFS pointer, which `git lfs pull` fills');
  const length = Number(opening.readBigUInt64LE());
  if (length > Math.min(size - 8, MAX_HEADER_BYTES)) throw new Error('it has no safetensors header');

  const header = Buffer.alloc(length);
  readSync(file, header, 0, length, 8);
  const { __metadata__, ...tensors } = JSON.parse(header.toString());
  return Object.entries(parseShape(entries, tensors)).map(([name, { dtype, shape, data_offsets }]) => {
    const [offset, end] = data_offsets.map((place) => 8 + length + place);
    if (end > size) throw new Error(`it is cut short at ${size} bytes`);
    return [name, { path, type: dtype, shape, offset, bytes: end - offset }];
  });
}

/** Reads tensors as float32, and keeps their files open. */
export class TensorReader {
  readonly #files = new Map<string, number>();

  whole(tensor: StoredTensor): Float32Array {
    const numbers = new Float32Array(tensor.shape.reduce((product, side) => product * side, 1));
    this.fill(numbers, tensor, 0);
    return numbers;
  }

  /** Fills `target` from the tensor's `first` number on. */
  fill(target: Float32Array, tensor: StoredTensor, first: number): void {
    const stored = tensor.type === 'F32' ? target : new Uint16Array(target.length);
    const position = tensor.offset + first * stored.BYTES_PER_ELEMENT;
    readingEncoderFile(tensor.path, () => {
      const read = readSync(this.#open(tensor.path), stored, 0, stored.byteLength, position);
      if (read < stored.byteLength) throw new Error('it changed while it was in use');
    });
    if (tensor.type === 'F16') {
      for (let i = 0; i < stored.length; i++) target[i] = fromHalf(stored[i]);
    } else if (tensor.type === 'BF16') {
      const bits = new Uint32Array(target.buffer, target.byteOffset, target.length);
      for (let i = 0; i < stored.length; i++) bits[i] = stored[i] << 16;
    }
  }

  #open(path: string): number {
    const file = this.#files.get(path) ?? openSync(path, 'r');
    this.#files.set(path, file);
    return file;
  }
}

const HALF_STEPS = Array.from({ length: 32 }, (_, exponent) =>
  exponent === 31 ? Number.NaN : 2 ** (Math.max(exponent, 1) - 25),
);

function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const magnitude = ((bits & 1023) + (exponent === 0 ? 0 : 1024)) * HALF_STEPS[exponent];
  return bits & 0x8000 ? -magnitude : magnitude;
}

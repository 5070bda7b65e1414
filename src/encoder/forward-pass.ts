import { join } from 'node:path';
import { pooledLayers } from './architecture.js';
import { cachedBytes } from './cache-folder.js';
import type { Checkpoint } from './checkpoint.js';
import { type Head, loadHead } from './head.js';
import type { RunGraph, Runtime } from './runtime.js';
import { TensorReader } from './safetensors.js';
import { segmentGraph } from './segment-graph.js';

/** Takes the token ids of texts of one length, and gives for each a row of pooled layers, or with a head its logits. */
export type ForwardPass = (texts: readonly number[][]) => Promise<Float32Array>;

export async function loadForwardPass(
  runtime: Runtime,
  checkpoint: Checkpoint,
  graphFolder: string,
  head?: Head,
): Promise<ForwardPass> {
  const { depth, width } = checkpoint.architecture;
  const reader = new TensorReader();
  const segments: RunGraph[] = [];
  let from = 0;
  for (const to of pooledLayers(depth)) {
    const path = join(graphFolder, `layers-${from + 1}-${to}`);
    // A head was trained on float states, and 8 bits would flip some of its answers. A float graph is too large to keep.
    const graph = head
      ? segmentGraph(checkpoint, reader, from, to, 'float')
      : cachedBytes(path, () => segmentGraph(checkpoint, reader, from, to, 'int8'));
    segments.push(await runtime.compile(graph));
    from = to;
  }

  const logitsOf = head && (await loadHead(runtime, head, reader));

  return async (texts) => {
    const { length } = texts[0];
    const rows = new Float32Array(texts.length * segments.length * width);
    let states: Float32Array = embed(texts, checkpoint, reader);
    for (const [index, segment] of segments.entries()) {
      states = await segment({ values: states, shape: [texts.length, length, width] });
      for (let text = 0; text < texts.length && !head; text++) {
        const tokens = states.subarray(text * length * width, (text + 1) * length * width);
        rows.set(meanToken(tokens, width), (text * segments.length + index) * width);
      }
    }
    return logitsOf ? logitsOf({ values: states, shape: [texts.length, length, width] }) : rows;
  };
}

/** Rows are read from the file as they are needed: the table of words is most of a multilingual checkpoint. */
function embed(texts: readonly number[][], { architecture, weights }: Checkpoint, reader: TensorReader) {
  const { width, firstPosition } = architecture;
  const places = new Float32Array(texts[0].length * width);
  reader.fill(places, weights.positions, firstPosition * width);
  const tokenType = new Float32Array(width);
  if (weights.tokenTypes) reader.fill(tokenType, weights.tokenTypes, 0);

  const states = new Float32Array(texts.length * places.length);
  let start = 0;
  for (const ids of texts) {
    for (let position = 0; position < ids.length; position++, start += width) {
      const state = states.subarray(start, start + width);
      reader.fill(state, weights.words, ids[position] * width);
      for (let i = 0; i < width; i++) state[i] += tokenType[i] + places[position * width + i];
    }
  }
  return states;
}

function meanToken(tokens: Float32Array, width: number): Float64Array {
  const sums = new Float64Array(width);
  for (let start = 0; start < tokens.length; start += width) {
    for (let i = 0; i < width; i++) sums[i] += tokens[start + i];
  }
  return sums.map((sum) => (sum * width) / tokens.length);
}

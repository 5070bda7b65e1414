import type { TextRow } from '../../base/text-row.js';
import type { Encoder } from '../../encoder/encoder.js';

// The heads that are trained on the reference's vectors take the memory, and it grows with their rows.
const MOST_EXAMPLES = 5000;
const STEP = 100;

/** The random samples that a check works on. */
export interface Samples<Example extends TextRow> {
  reference: TextRow[];
  examples: Example[];
  current: TextRow[];
}

/** The first rows of each sample, taken in step until the encoder would have read `tokens`. */
export function withinBudget<Example extends TextRow>(
  encoder: Encoder,
  { reference, examples, current }: Samples<Example>,
  tokens: number,
): Samples<Example> {
  const lists = [reference.slice(0, MOST_EXAMPLES), examples.slice(0, MOST_EXAMPLES), current];
  const counted = new Set<string>();
  let [rows, spent] = [0, 0];
  for (; spent < tokens && lists.some((list) => list.length > rows); rows += STEP) {
    for (const { text } of lists.flatMap((list) => list.slice(rows, rows + STEP))) {
      if (!counted.has(text)) spent += encoder.countTokens(text);
      counted.add(text);
    }
  }
  const old = Math.min(rows, MOST_EXAMPLES);
  return {
    reference: reference.slice(0, old),
    examples: examples.slice(0, old),
    current: current.slice(0, rows),
  };
}

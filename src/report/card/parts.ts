import type { Interval } from '../../base/estimate.js';
import { percent } from '../../base/words.js';

/** One part of a model card, in plain text, which the terminal, HTML and Markdown each lay out. */
export interface Part {
  title: string;
  text?: readonly (string | false | null)[];
  /** Its first row is the headings. */
  table?: readonly (readonly string[])[];
  /** The command that supplies the part's evidence, where it has none. */
  missing?: string;
}

const inPoints = (share: number) => (100 * share).toFixed(1);

export const ranged = (found: Interval | null) =>
  found ? `${percent(found.value, 1)} (${inPoints(found.low)}–${inPoints(found.high)})` : '–';
export const signed = (gain: number) => `${gain < 0 ? '' : '+'}${inPoints(gain)}`;

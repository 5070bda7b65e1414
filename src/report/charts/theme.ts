import { axisX, gridX, type Markish } from '@observablehq/plot';
import type { Basis } from '../../base/estimate.js';

/** Half of a desktop page, and little more than a phone's, so one drawing serves both. */
export const WIDTH = 390;

/** CSS variables that the page defines, for light and for dark. */
export const COLOURS = {
  panel: 'var(--panel)',
  ink: 'var(--ink)',
  muted: 'var(--muted)',
  line: 'var(--line)',
  reference: 'var(--reference)',
  current: 'var(--current)',
  warning: 'var(--warning)',
  bad: 'var(--bad)',
};

export const GRID = { stroke: COLOURS.line, strokeOpacity: 1 };
export const AXIS = { tickSize: 0, tickPadding: 6, color: COLOURS.muted, label: null };

export function percentTick(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}

export function horizontalAxis(tickFormat = percentTick): Markish[] {
  return [gridX({ ...GRID, ticks: 5 }), axisX({ ...AXIS, ticks: 5, tickFormat })];
}

/** What no label backs is drawn hollow and dashed, so that it never looks like a measurement. */
export function intervalStyle(basis: Basis, colour: string) {
  const guessed = basis === 'label-free';
  const stroke = guessed ? COLOURS.warning : colour;
  return {
    line: { stroke, strokeWidth: guessed ? 2 : 3, strokeDasharray: guessed ? '4 3' : undefined },
    dot: { stroke, strokeWidth: 2, r: 4, fill: guessed ? COLOURS.panel : stroke },
  };
}

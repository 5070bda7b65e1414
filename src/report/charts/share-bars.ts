import { barX, type Markish, type PlotOptions, text } from '@observablehq/plot';
import { excerpt, percent } from '../../base/words.js';
import { COLOURS, WIDTH } from './theme.js';

export interface Shares {
  reference: number;
  current: number;
}

const BAR = 11;
const BARS = 30;
const NAME = 20;

/** Each category's share before and now. Names go above the bars, where long ones have room. */
export function shareBars(categories: readonly (Shares & { name: string })[]): PlotOptions {
  const names = text(categories, {
    y: (_, row) => row,
    text: ({ name }) => excerpt(name, 44),
    frameAnchor: 'left',
    dy: -BARS / 2 - 8,
  });
  return {
    ...frame(categories.length, NAME + BARS + 4, largestShare(categories)),
    width: WIDTH,
    marks: [names, bars(categories, NAME + BARS + 4)],
    marginTop: 12,
    height: categories.length * (NAME + BARS + 4) + 12,
  };
}

/** One share before and now. Pairs that are given the same `largest` can be compared. */
export function sharePair(shares: Shares, largest: number): PlotOptions {
  return { ...frame(1, BARS, largest), width: 240, marks: bars([shares], BARS) };
}

export function largestShare(all: readonly Shares[]): number {
  return Math.max(0.01, ...all.flatMap(({ reference, current }) => [reference, current]));
}

function frame(rows: number, rowHeight: number, largest: number): PlotOptions {
  return {
    height: rows * rowHeight,
    margin: 0,
    marginRight: 48,
    x: { domain: [0, largest], axis: null },
    y: { type: 'band', domain: Array.from({ length: rows }, (_, row) => row), padding: 0, axis: null },
  };
}

function bars(rows: readonly Shares[], rowHeight: number): Markish[] {
  const y = (_: Shares, row: number) => row;
  const inset = (rowHeight - BAR) / 2;
  return (['reference', 'current'] as const).map((side) => {
    const dy = side === 'reference' ? -7 : 7;
    const ink = side === 'reference' ? COLOURS.muted : COLOURS.ink;
    const label = (shares: Shares) => shareLabel(shares[side]);
    return [
      barX(rows, { y, x: side, dy, insetTop: inset, insetBottom: inset, rx: 2, fill: COLOURS[side] }),
      text(rows, { y, x: side, dy, dx: 5, text: label, textAnchor: 'start', fontSize: 12, fill: ink }),
    ];
  });
}

function shareLabel(share: number): string {
  return share > 0 && share < 0.0005 ? '<0.1%' : percent(share);
}

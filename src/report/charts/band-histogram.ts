import { axisX, axisY, barY, gridY, type PlotOptions, ruleY } from '@observablehq/plot';
import { excerpt, percent } from '../../base/words.js';
import { largestShare, type Shares } from './share-bars.js';
import { AXIS, COLOURS, GRID, percentTick, WIDTH } from './theme.js';

const LEFT = 40;

/** The shares of ordered bands, before and now, side by side. */
export function bandHistogram(bands: readonly (Shares & { name: string })[]): PlotOptions {
  const names = bands.map(({ name }) => excerpt(name, 20));
  const step = (WIDTH - LEFT) / bands.length;
  const longest = 7.5 * Math.max(...names.map((name) => name.length));
  const slanted = longest > step;
  const columns = (side: keyof Shares, insets: { insetLeft: number; insetRight: number }) =>
    barY(bands, {
      x: (_, band) => band,
      y: side,
      fill: COLOURS[side],
      title: (band) => percent(band[side]),
      ...insets,
    });
  const marginBottom = slanted ? 18 + longest * 0.65 : 26;
  return {
    width: WIDTH,
    height: 170 + marginBottom,
    marginTop: 12,
    marginRight: 0,
    marginBottom,
    marginLeft: LEFT,
    x: { type: 'band', domain: names.map((_, band) => band), padding: 0, round: false },
    y: { domain: [0, largestShare(bands)], nice: 4 },
    marks: [
      gridY({ ...GRID, ticks: 4 }),
      axisY({ ...AXIS, ticks: 4, tickFormat: percentTick }),
      axisX({ ...AXIS, tickFormat: (band) => names[band], tickRotate: slanted ? -45 : 0, fontSize: 12 }),
      columns('reference', { insetLeft: step * 0.12, insetRight: step * 0.51 }),
      columns('current', { insetLeft: step * 0.51, insetRight: step * 0.12 }),
      ruleY([0], { stroke: COLOURS.reference }),
    ],
  };
}

import { axisY, dot, type PlotOptions, rect, ruleX, ruleY, text } from '@observablehq/plot';
import type { Interval } from '../../base/estimate.js';
import { AXIS, COLOURS, horizontalAxis, WIDTH } from './theme.js';

/** Falls in quality against the tolerance, on an axis of points lost. A gain is a negative fall. */
export function fallChart(falls: readonly (Interval & { name: string })[], tolerance: number): PlotOptions {
  const low = Math.min(0, ...falls.map(({ low }) => low)) - 0.02;
  const high = Math.max(tolerance, ...falls.map(({ high }) => high)) + 0.02;
  const colour = ({ low }: Interval) => (low > tolerance ? COLOURS.bad : COLOURS.current);
  return {
    width: WIDTH,
    height: 30 * falls.length + 66,
    marginTop: 22,
    marginRight: 32,
    marginBottom: 44,
    marginLeft: 76,
    x: { domain: [low, high] },
    y: { type: 'band', domain: falls.map(({ name }) => name) },
    marks: [
      rect([tolerance], { x1: tolerance, x2: high, fill: COLOURS.bad, fillOpacity: 0.08 }),
      horizontalAxis((fall) => `${Number((fall * 100).toFixed(1))}`),
      axisY(AXIS),
      ruleX([0], { stroke: COLOURS.reference }),
      ruleX([tolerance], { stroke: COLOURS.bad }),
      text(['Tolerance'], { x: tolerance, frameAnchor: 'top', dy: -17, fill: COLOURS.bad }),
      text(['Points lost'], { frameAnchor: 'bottom', dy: 38, fill: COLOURS.muted }),
      ruleY(falls, { y: 'name', x1: 'low', x2: 'high', stroke: colour, strokeWidth: 3 }),
      dot(falls, { y: 'name', x: 'value', fill: colour, r: 5 }),
    ],
  };
}

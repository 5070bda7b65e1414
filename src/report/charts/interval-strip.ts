import { dot, type PlotOptions, ruleY } from '@observablehq/plot';
import type { Estimate } from '../../base/estimate.js';
import { COLOURS, GRID, intervalStyle } from './theme.js';

/** One estimate on a track from 0 to 100%, small enough for a table's row. */
export function intervalStrip(estimate: Estimate): PlotOptions {
  const style = intervalStyle(estimate.basis, COLOURS.current);
  return {
    width: 200,
    height: 16,
    margin: 6,
    x: { domain: [0, 1], axis: null },
    marks: [
      ruleY([estimate], { y: null, x1: 0, x2: 1, ...GRID, strokeWidth: 3 }),
      ruleY([estimate], { y: null, x1: 'low', x2: 'high', ...style.line }),
      dot([estimate], { x: 'value', ...style.dot, r: 3 }),
    ],
  };
}

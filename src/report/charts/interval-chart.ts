import { axisY, dot, type PlotOptions, ruleY } from '@observablehq/plot';
import type { Estimate } from '../../base/estimate.js';
import { AXIS, COLOURS, horizontalAxis, intervalStyle, WIDTH } from './theme.js';

export interface IntervalRow {
  name: string;
  estimate: Estimate;
  /** A yardstick is drawn in grey. */
  role: 'reference' | 'current';
}

/** A few estimates with their intervals, on one scale. */
export function intervalChart(rows: readonly IntervalRow[]): PlotOptions {
  // At least 20 points wide, or a trifling gap would fill the chart.
  const high = Math.min(1, Math.max(0.2, ...rows.map(({ estimate }) => estimate.high + 0.05)));
  const low = Math.max(0, Math.min(high - 0.2, ...rows.map(({ estimate }) => estimate.low - 0.05)));
  return {
    width: WIDTH,
    height: 30 * rows.length + 26,
    marginTop: 0,
    marginRight: 20,
    marginBottom: 26,
    marginLeft: 20 + 7 * Math.max(...rows.map(({ name }) => name.length)),
    x: { domain: [low, high] },
    y: { type: 'band', domain: rows.map(({ name }) => name) },
    marks: [
      horizontalAxis(),
      axisY({ ...AXIS, tickPadding: 12 }),
      rows.map(({ name, estimate, role }) => {
        const style = intervalStyle(estimate.basis, COLOURS[role]);
        return [
          ruleY([estimate], { y: () => name, x1: 'low', x2: 'high', ...style.line }),
          dot([estimate], { y: () => name, x: 'value', ...style.dot }),
        ];
      }),
    ],
  };
}

import { axisY, dot, gridY, line, type PlotOptions, text } from '@observablehq/plot';
import { count, percent } from '../../base/words.js';
import type { Calibration } from '../../evaluation/calibration.js';
import { AXIS, COLOURS, GRID, horizontalAxis, percentTick, WIDTH } from './theme.js';

/** A reliability diagram. A dot's area follows its rows, so that a stray bin looks as slight as it is. */
export function calibrationChart({ bins }: Calibration): PlotOptions {
  return {
    width: WIDTH,
    height: 330,
    marginTop: 34,
    marginRight: 20,
    marginBottom: 44,
    marginLeft: 44,
    x: { domain: [0, 1] },
    y: { domain: [0, 1] },
    r: { range: [2, 11] },
    marks: [
      horizontalAxis(),
      gridY({ ...GRID, ticks: 5 }),
      axisY({ ...AXIS, ticks: 5, tickFormat: percentTick }),
      text(['Right'], { frameAnchor: 'top-left', dx: -40, dy: -30, fill: COLOURS.muted }),
      text(['Confidence'], { frameAnchor: 'bottom', dy: 38, fill: COLOURS.muted }),
      line([0, 1], { x: (end) => end, y: (end) => end, stroke: COLOURS.reference, strokeDasharray: '4 3' }),
      dot(bins, {
        x: 'confidence',
        y: 'accuracy',
        r: 'rows',
        fill: COLOURS.current,
        stroke: COLOURS.panel,
        title: ({ rows, confidence, accuracy }) =>
          `${count(rows, 'text')}: ${percent(confidence)} sure, ${percent(accuracy)} right`,
      }),
    ],
  };
}

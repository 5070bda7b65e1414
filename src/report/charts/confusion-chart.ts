import { axisX, axisY, cell, type PlotOptions, text } from '@observablehq/plot';
import { excerpt } from '../../base/words.js';
import { AXIS, COLOURS, WIDTH } from './theme.js';

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

/** Labels down and predictions across, shaded by the share of each label. Readable up to ten classes. */
export function confusionChart(names: readonly string[], confusion: readonly number[][]): PlotOptions {
  const cells = confusion.flatMap((counts, label) => {
    const total = counts.reduce((sum, rows) => sum + rows, 0);
    return counts.map((rows, predicted) => ({ label, predicted, rows, share: rows / (total || 1) }));
  });
  const shown = names.map((name) => excerpt(name, 15));
  const longest = Math.max(...shown.map(textWidth));
  const marginLeft = Math.min(WIDTH / 2, 32 + longest);
  const step = (WIDTH - marginLeft) / names.length;
  const upright = longest > step;
  const marginTop = upright ? marginLeft : 44;
  const scale = { type: 'band', domain: names.map((_, at) => at), padding: 0.05 } as const;
  const axis = { ...AXIS, color: COLOURS.ink, tickFormat: (at: number) => shown[at] };
  const place = { x: 'predicted', y: 'label' };
  return {
    width: WIDTH,
    height: marginTop + names.length * Math.min(64, step),
    margin: 0,
    marginTop,
    marginLeft,
    x: scale,
    y: scale,
    marks: [
      axisX({ ...axis, anchor: 'top', ...(upright && { tickRotate: -90, textAnchor: 'start' }) }),
      axisY(axis),
      text(['Predicted'], { frameAnchor: 'top', dy: 2 - marginTop, fill: COLOURS.muted }),
      text(['Label'], {
        frameAnchor: 'left',
        dx: 8 - marginLeft,
        rotate: -90,
        textAnchor: 'middle',
        fill: COLOURS.muted,
      }),
      cell(cells, {
        ...place,
        fill: ({ label, predicted }) => (label === predicted ? COLOURS.current : COLOURS.bad),
        // Never so dark that the count is hard to read.
        fillOpacity: ({ share }) => 0.04 + 0.5 * share,
        rx: 3,
      }),
      text(cells, {
        ...place,
        text: ({ rows }) => (rows < 10_000 && step > 40 ? rows.toLocaleString('en') : compact.format(rows)),
        fontSize: step > 40 ? 13 : 10,
      }),
    ],
  };
}

/** A guess in pixels, since a server has no fonts to measure with. CJK and emoji are about twice as wide. */
function textWidth(name: string): number {
  return [...name].reduce((width, character) => width + (character >= '\u2e80' ? 13 : 7), 0);
}

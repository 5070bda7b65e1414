import type { Interval } from '../../base/estimate.js';
import { points } from '../../base/words.js';
import type { Harm } from '../../drift/check-result.js';
import { fallChart } from '../charts/fall-chart.js';
import { draw } from '../draw.js';
import { type Content, html } from '../html.js';
import { card, small } from '../parts.js';

/** The fall that labels show, against the tolerance. Without labels on both sides there is none to show. */
export function fallCard({ tolerance, harmed, accuracyFall, macroF1Fall }: Harm): Content {
  const falls = [
    accuracyFall && { name: 'Accuracy', ...accuracyFall },
    macroF1Fall && { name: 'Macro-F1', ...macroF1Fall },
  ].filter((fall) => fall !== null);
  if (falls.length === 0) {
    return small(`The model counts as harmed once labels show a fall of more than ${points(tolerance)}.`);
  }
  const answer = harmed === null ? 'The labels so far can’t tell.' : harmed ? 'Yes.' : 'No.';
  return card(
    `Did it fall by more than the tolerance of ${points(tolerance)}?`,
    html`<div class="grid">
      <div><p><b>${answer}</b></p>${falls.map((fall) => html`<p>${fall.name} ${movement(fall)}.</p>`)}</div>
      ${draw(fallChart(falls, tolerance), 'The fall with its 95% interval, against the tolerance')}
    </div>`,
  );
}

function movement({ value, low, high }: Interval): string {
  const moved = value === 0 ? 'did not move' : `${value > 0 ? 'fell' : 'rose'} by ${points(value)}`;
  if (low >= 0) return `${moved} (between ${points(low)} and ${points(high)})`;
  if (high <= 0) return `${moved} (between ${points(high)} and ${points(low)})`;
  return `${moved} (between a gain of ${points(low)} and a loss of ${points(high)})`;
}

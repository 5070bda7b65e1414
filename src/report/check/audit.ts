import type { Estimate } from '../../base/estimate.js';
import { count, excerpt, percent } from '../../base/words.js';
import type { LastAudit } from '../../drift/check-result.js';
import { type IntervalRow, intervalChart } from '../charts/interval-chart.js';
import { draw } from '../draw.js';
import { range } from '../estimates.js';
import { html, type Markup } from '../html.js';
import { card, small } from '../parts.js';

/** The audit's progress, and its plain interval beside the one that the model helped with. */
export function auditCard(audit: LastAudit, accuracy: Estimate | null): Markup {
  const { drawn, labelled, skipped, pending, time, plainAccuracy } = audit;
  const rows: IntervalRow[] = [{ name: 'Labels alone', estimate: plainAccuracy, role: 'reference' }];
  if (accuracy?.basis === 'audit') rows.push({ name: 'With the model', estimate: accuracy, role: 'current' });
  const saved = Math.round(audit.labelsSaved);
  const help =
    saved > 0
      ? `Using the model’s confidence as well is worth about ${count(saved, 'more label')}.`
      : 'Using the model’s confidence as well saved no labels.';
  return card(
    'The audit',
    html`<div class="grid">
      <div>
        <p><b>${count(labelled, 'text')} labelled, of ${drawn.toLocaleString('en')} drawn at random.</b>
          ${skipped > 0 && `${count(skipped, 'was', 'were')} skipped, which widens the interval.`}
          ${pending > 0 && `${count(pending, 'is', 'are')} still to be labelled.`}</p>
        <p>The labels alone put accuracy at ${percent(plainAccuracy.value, 1)} (${range(plainAccuracy)}).
          ${help}</p>
        ${time && small(`The newest audited text is from ${excerpt(time.split('T')[0], 40)}.`)}
      </div>
      ${draw(intervalChart(rows), 'Audited accuracy, with 95% intervals')}
    </div>`,
  );
}

import { count } from '../../base/words.js';
import type { CheckedSide, CheckResult } from '../../drift/check-result.js';
import { type IntervalRow, intervalChart } from '../charts/interval-chart.js';
import { draw } from '../draw.js';
import { estimateFigure, METRICS } from '../estimates.js';
import { type Content, html, type Markup } from '../html.js';
import { callout, card, prose, small } from '../parts.js';
import { auditCard } from './audit.js';
import { fallCard } from './fall.js';

const SIDES = [
  { role: 'reference', name: 'Reference' },
  { role: 'current', name: 'Now' },
] as const;

export function qualitySection(result: CheckResult): Markup {
  const { reference, current, lastAudit, harm } = result;
  const metrics = METRICS.filter(({ key }) => reference[key] ?? current[key]);
  return html`<section><h2>How good is it now?</h2>
    ${current.accuracy?.basis === 'label-free' && earlyWarning()}
    ${metrics.length === 0 && html`<p>There is nothing to measure it by yet.</p>`}
    ${metrics.length > 0 && html`<div class="grid">${metrics.map((metric) => metricCard(metric, result))}</div>`}
    <ul>${SIDES.map(({ role, name }) => basisItem(name, result[role]))}</ul>
    ${fallCard(harm)}
    ${lastAudit && auditCard(lastAudit, current.accuracy)}
  </section>`;
}

function earlyWarning(): Markup {
  return callout(
    'warning',
    'An early warning, not proof',
    html`<p>The figures for now are estimated with no labels. They can miss a real fall, as when a familiar
      word takes on a new meaning. Only labels can settle it.</p>`,
  );
}

function metricCard({ key, name, meaning }: (typeof METRICS)[number], result: CheckResult): Markup {
  const rows = SIDES.flatMap(({ role, name }): IntervalRow[] => {
    const estimate = result[role][key];
    return estimate ? [{ role, name, estimate }] : [];
  });
  const now = result.current[key];
  return card(name, [
    small(meaning),
    html`<dl class="figures">
      ${estimateFigure('Reference', result.reference[key])}
      ${estimateFigure(now?.basis === 'label-free' ? 'Now, estimated' : 'Now', now)}
    </dl>`,
    draw(intervalChart(rows), `${name}, with 95% intervals`),
  ]);
}

function basisItem(name: string, { accuracy, macroF1, scoredRows, missing }: CheckedSide): Content {
  const basis = (accuracy ?? macroF1)?.basis;
  if (!basis && !missing) return null;
  const rests = {
    'all-rows': `Measured on ${count(scoredRows, 'labelled text')}.`,
    audit: `Measured on a random sample of ${count(scoredRows, 'labelled text')}.`,
    'label-free': `Estimated from ${count(scoredRows, 'text')}, with no labels.`,
  };
  return html`<li><b>${name}:</b> ${basis && rests[basis]} ${missing && prose(missing)}</li>`;
}

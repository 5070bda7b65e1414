import { percent } from '../../base/words.js';
import type { Evaluation } from '../../evaluation/evaluation.js';
import { intervalChart } from '../charts/interval-chart.js';
import { draw } from '../draw.js';
import { estimateFigure, METRICS, range } from '../estimates.js';
import { html, type Markup } from '../html.js';
import { card, small } from '../parts.js';

export function overviewSection(result: Evaluation): Markup {
  const { accuracy, withinOne, baselines } = result;
  return html`<header>
    <h1>The model gets ${percent(accuracy.value, 1)} of these texts right</h1>
    <p class="lead">Always answering the commonest class gets ${percent(baselines.majority.accuracy.value, 1)},
      and a model of n-grams alone (words and pieces of words) gets ${percent(baselines.ngrams.accuracy.value, 1)}.
      ${
        withinOne &&
        `The classes are ordered, and ${percent(withinOne.value, 1)} of answers (${range(withinOne)}) are right or one step off.`
      }</p>
  </header>
  <div class="grid">${METRICS.map((metric) => metricCard(metric, result))}</div>`;
}

function metricCard({ key, name, meaning }: (typeof METRICS)[number], result: Evaluation): Markup {
  const { majority, ngrams } = result.baselines;
  const rows = [
    { name: 'This model', estimate: result[key], role: 'current' },
    { name: 'N-grams', estimate: ngrams[key], role: 'reference' },
    { name: 'Majority', estimate: majority[key], role: 'reference' },
  ] as const;
  return card(name, [
    small(meaning),
    html`<dl class="figures three">${rows.map(({ name, estimate }) => estimateFigure(name, estimate))}</dl>`,
    draw(intervalChart(rows), `${name} beside the baselines, with 95% intervals`),
  ]);
}

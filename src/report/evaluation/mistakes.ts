import { percent } from '../../base/words.js';
import type { Evaluation } from '../../evaluation/evaluation.js';
import { confusionChart } from '../charts/confusion-chart.js';
import { draw } from '../draw.js';
import { html, type Markup } from '../html.js';
import { card, named, small, table } from '../parts.js';

const LARGEST_MATRIX = 10;

export function mistakesSection({ classes, confusion }: Evaluation): Markup {
  const names = classes.map(({ name }) => name);
  const body =
    names.length > LARGEST_MATRIX
      ? [
          small(
            `A matrix of ${names.length.toLocaleString('en')} classes is too large to read. --json has it.`,
          ),
          commonestConfusions(classes, confusion, 15),
        ]
      : html`<div class="grid">
          ${card('Confusion matrix', [
            small('Texts on the diagonal were classed correctly.'),
            draw(confusionChart(names, confusion), 'The number of texts with each label and prediction'),
          ])}
          ${card('The commonest confusions', commonestConfusions(classes, confusion, 6))}
        </div>`;
  return html`<section><h2>What does it mix up?</h2>${body}</section>`;
}

function commonestConfusions(classes: Evaluation['classes'], confusion: number[][], most: number): Markup {
  const pairs = confusion.flatMap((counts, label) =>
    counts.flatMap((rows, predicted) =>
      rows > 0 && label !== predicted ? [{ label, predicted, rows }] : [],
    ),
  );
  if (pairs.length === 0) return html`<p>It made no mistakes on these texts.</p>`;
  const mistakes = pairs.reduce((total, { rows }) => total + rows, 0);
  const rows = pairs
    .sort((a, b) => b.rows - a.rows)
    .slice(0, most)
    .map(({ label, predicted, rows }) => [
      html`${named(classes[label].name)} <span class="aside">taken for</span> ${named(classes[predicted].name)}`,
      rows.toLocaleString('en'),
      percent(rows / mistakes),
    ]);
  return table(['Mistake', 'Texts', 'Of all mistakes'], rows);
}

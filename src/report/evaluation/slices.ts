import type { Estimate } from '../../base/estimate.js';
import type { Evaluation } from '../../evaluation/evaluation.js';
import { languageName } from '../../text/language-code.js';
import { intervalStrip } from '../charts/interval-strip.js';
import { draw } from '../draw.js';
import { estimateCell } from '../estimates.js';
import { type Content, html, type Markup } from '../html.js';
import { leftOut, named, small, table } from '../parts.js';

const MOST_CLASSES = 15;
const MOST_LANGUAGES = 12;

export function classesSection({ classes }: Evaluation): Markup {
  const many = classes.length > MOST_CLASSES;
  // A class with no rows has no score, and is not among the worst.
  const score = ({ f1 }: (typeof classes)[number]) => f1?.value ?? 2;
  const shown = many ? classes.toSorted((a, b) => score(a) - score(b)).slice(0, MOST_CLASSES) : classes;
  const rows = shown.map(({ name, rows, precision, recall, f1 }) => [
    named(name),
    rows.toLocaleString('en'),
    estimateCell(precision, 'Not predicted'),
    estimateCell(recall, 'No texts'),
    estimateCell(f1, 'No texts'),
    f1 && strip(f1, 'F1'),
  ]);
  return html`<section><h2>${many ? `The ${MOST_CLASSES} weakest classes` : 'By class'}</h2>
    ${small(`Precision is how often the model is right when it names the class, and recall is how many of
      the class’s texts it finds. F1 balances the two.`)}
    ${table(['Class', 'Texts', 'Precision', 'Recall', 'F1', ''], rows)}
    ${leftOut(classes.length, MOST_CLASSES, 'class', 'classes')}
  </section>`;
}

export function languagesSection({ languages }: Evaluation): Content {
  if (languages.length === 0) return null;
  const commonest = languages.toSorted((a, b) => b.rows - a.rows).slice(0, MOST_LANGUAGES);
  const rows = commonest.map(({ language, rows, accuracy, macroF1 }) => [
    named(languageName(language)),
    rows.toLocaleString('en'),
    estimateCell(macroF1),
    estimateCell(accuracy),
    strip(accuracy, 'Accuracy'),
  ]);
  return html`<section><h2>By language</h2>
    ${table(['Language', 'Texts', 'Macro-F1', 'Accuracy', ''], rows)}
    ${leftOut(languages.length, MOST_LANGUAGES, 'language')}
  </section>`;
}

function strip(estimate: Estimate, name: string): Markup {
  return draw(intervalStrip(estimate), `${name} and its interval, from 0 to 100%`);
}

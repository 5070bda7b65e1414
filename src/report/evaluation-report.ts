import { count, excerpt } from '../base/words.js';
import type { ModelCard } from '../diagnosis/model-card.js';
import type { Evaluation } from '../evaluation/evaluation.js';
import { evidenceParts } from './card/card-parts.js';
import { partInHtml } from './card/write-card.js';
import { confidenceSection } from './evaluation/confidence.js';
import { mistakesSection } from './evaluation/mistakes.js';
import { overviewSection } from './evaluation/overview.js';
import { classesSection, languagesSection } from './evaluation/slices.js';
import { html } from './html.js';
import { page } from './page.js';
import { named, notesSection } from './parts.js';

/** An evaluation as one self-contained HTML page. With many classes it shows the weakest. */
export function evaluationReport(result: Evaluation, card?: ModelCard): string {
  const size = `${count(result.rows, 'labelled text')}, ${count(result.classes.length, 'class', 'classes')}`;
  return page(`Evaluation on ${excerpt(result.name, 80)}`, [
    html`<p class="masthead"><b>Stilltrue evaluate</b> ${named(result.name, 200)} (${size})</p>`,
    overviewSection(result),
    classesSection(result),
    mistakesSection(result),
    languagesSection(result),
    confidenceSection(result),
    card && evidenceParts(card).map(partInHtml),
    notesSection(result.notes),
    html`<footer>Ranges are 95% intervals.</footer>`,
  ]);
}

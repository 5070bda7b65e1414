import { count } from '../base/words.js';
import type { CheckedSide, CheckResult } from '../drift/check-result.js';
import { changesSection } from './check/changes.js';
import { qualitySection } from './check/quality.js';
import { statisticsSection } from './check/statistics.js';
import { headline, verdictSection } from './check/verdict.js';
import { html, type Markup } from './html.js';
import { page } from './page.js';
import { named, notesSection } from './parts.js';

/** A check as one self-contained HTML page. Everything on it is capped, so it stays small at any input. */
export function checkReport(result: CheckResult): string {
  const { reference, current, drift, encoder, seed } = result;
  return page(headline(result).title, [
    html`<p class="masthead"><b>Stilltrue check</b> ${file(current)} against the reference ${file(reference)}</p>`,
    verdictSection(result),
    qualitySection(result),
    changesSection(drift),
    statisticsSection(drift),
    notesSection(result.notes),
    html`<footer>Ranges are 95% intervals. Encoder: ${named(encoder ?? 'none', 200)}. Seed: ${seed}.</footer>`,
  ]);
}

function file({ name, rows, emptyTexts }: CheckedSide): Markup {
  const empty = emptyTexts > 0 && `, ${emptyTexts.toLocaleString('en')} of them empty`;
  return html`${named(name, 200)} (${count(rows, 'text')}${empty})`;
}

import { excerpt } from '../../base/words.js';
import type { ModelCard } from '../../diagnosis/model-card.js';
import { html, type Markup } from '../html.js';
import { page } from '../page.js';
import { badge, named, notesSection, table } from '../parts.js';
import { evidenceParts, scoreParts } from './card-parts.js';
import type { Part } from './parts.js';

const FOOTER = 'Ranges are 95% intervals.';

export const isMarkdown = (path: string) => /\.(md|markdown)$/i.test(path);

export function partInHtml({ title, text = [], table: rows, missing }: Part): Markup {
  return html`<section class="part"><h2>${title} ${missing && badge('warning', 'Missing')}</h2>
    ${text.some(Boolean) && html`<p>${text.filter(Boolean).join(' ')}</p>`}
    ${missing && html`<p><code>${missing}</code></p>`}
    ${
      rows &&
      table(
        rows[0],
        rows.slice(1).map((cells) => cells.map((cell) => named(cell, 200))),
      )
    }
  </section>`;
}

export function cardInHtml(card: ModelCard, notes: readonly string[]): string {
  return page(`Model card of ${excerpt(card.model, 80)}`, [
    html`<p class="masthead"><b>Stilltrue card</b></p><header><h1>Model card of ${named(card.model, 200)}</h1></header>`,
    [...scoreParts(card), ...evidenceParts(card)].map(partInHtml),
    notesSection(notes),
    html`<footer>${FOOTER}</footer>`,
  ]);
}

/** Also breaks what a renderer would turn into a link by itself. */
const escaped = (text: string) =>
  excerpt(text, 2000).replace(/[\\`*_[\]<>|#&!~$@]|:(?=\/\/)|(?<=www)\./gi, '\\$&');

function partInMarkdown({ title, text = [], table: rows, missing }: Part): string[] {
  const line = (cells: readonly string[]) => `| ${cells.join(' | ')} |`;
  const [headings, ...body] = rows?.map((cells) => cells.map(escaped)) ?? [];
  return [
    `## ${title}`,
    `${missing ? '**Missing.** ' : ''}${escaped(text.filter(Boolean).join(' '))}`,
    missing ? `    ${excerpt(missing, 2000)}` : '',
    headings ? [headings, headings.map(() => '---'), ...body].map(line).join('\n') : '',
  ];
}

export function cardInMarkdown(card: ModelCard, notes: readonly string[]): string {
  const parts = [
    ...scoreParts(card),
    ...evidenceParts(card),
    ...(notes.length > 0 ? [{ title: 'Notes', text: notes }] : []),
  ];
  return `${[`# Model card of ${escaped(card.model)}`, ...parts.flatMap(partInMarkdown), FOOTER].filter(Boolean).join('\n\n')}\n`;
}

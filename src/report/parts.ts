import { count, excerpt } from '../base/words.js';
import { type Content, html, type Markup } from './html.js';

const MOST_NOTES = 40;

export type Tone = 'neutral' | 'action' | 'good' | 'warning' | 'bad';

/** A name from the user's data, cut short and set apart, so that its direction can't reorder our words. */
export function named(name: string, most = 80): Markup {
  // Lets `card_payment_fee` wrap between its words.
  const words = excerpt(name, most).split(/(?<=_)/);
  return html`<bdi>${words.map((word, at) => [at > 0 && html`<wbr>`, word])}</bdi>`;
}

/** A result's own sentences. They quote names of any length, so they are capped too. */
export function prose(sentences: string): string {
  return excerpt(sentences, 1500);
}

export function badge(tone: Tone, label: string): Markup {
  return html`<span class="badge ${tone}">${label}</span>`;
}

export function small(content: Content): Markup {
  return html`<p class="small">${content}</p>`;
}

export function card(title: Content, body: Content): Markup {
  return html`<div class="card"><h3>${title}</h3>${body}</div>`;
}

export function callout(tone: Tone, title: string, body: Content): Markup {
  return html`<aside class="callout ${tone}"><h3>${title}</h3>${body}</aside>`;
}

/** The first cell of each row is its heading. */
export function table(headings: readonly string[], rows: readonly (readonly Content[])[]): Markup {
  const line = ([heading, ...cells]: readonly Content[]) =>
    html`<tr><th scope="row">${heading}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  return html`<div class="scroll"><table>
    <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${rows.map(line)}</tbody>
  </table></div>`;
}

/** Owns up to a cap, if it cut anything. */
export function leftOut(total: number, most: number, noun: string, plural = `${noun}s`): Content {
  if (total <= most) return null;
  return small(`Not shown: ${count(total - most, `more ${noun}`, `more ${plural}`)}. --json lists them all.`);
}

export function notesSection(notes: readonly string[]): Content {
  if (notes.length === 0) return null;
  return html`<section><h2>Notes</h2>
    <ul>${notes.slice(0, MOST_NOTES).map((note) => html`<li>${prose(note)}</li>`)}</ul>
    ${leftOut(notes.length, MOST_NOTES, 'note')}
  </section>`;
}

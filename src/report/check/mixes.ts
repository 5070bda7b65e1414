import type { Mix, Signals } from '../../drift/drift-result.js';
import { languageName } from '../../text/language-code.js';
import { bandHistogram } from '../charts/band-histogram.js';
import { type Shares, shareBars } from '../charts/share-bars.js';
import { draw } from '../draw.js';
import { type Content, html, type Markup } from '../html.js';
import { badge, card, leftOut, small } from '../parts.js';

const MOST_CATEGORIES = 6;
const MOST_BANDS = 24;
/** A smaller share draws no bar to speak of, and is often a misread language. */
const TRACE = 0.005;

export const LEGEND = html`<span class="legend"><span class="key reference">Reference</span> <span class="key">Now</span></span>`;

export function mixCards({ languages, classes, confidence, similarity, lengths }: Signals): Markup {
  const spoken = languages.shares.map((share) => ({ ...share, name: languageName(share.name) }));
  return html`<h3>The mix of texts</h3>
    ${small(html`The share of texts in each group. ${LEGEND}`)}
    <div class="columns">
      ${categoryCard('Languages', { ...languages, shares: spoken }, 'language', 'languages')}
      ${classes && categoryCard('Predicted classes', classes, 'class', 'classes')}
      ${confidence && bandCard('Confidence', 'How sure the model is of its answers.', confidence)}
      ${bandCard('Similarity to the reference', 'Texts to the left are least like any seen before.', similarity)}
      ${bandCard('Lengths', 'The length of a text, in characters.', lengths)}
    </div>`;
}

function categoryCard(title: string, mix: Mix, noun: string, plural: string): Content {
  const { shares } = mix;
  const move = ({ reference, current }: Shares) => Math.abs(current - reference);
  const visible = shares.filter(({ reference, current }) => Math.max(reference, current) >= TRACE);
  const candidates = visible.length > 0 ? visible : shares;
  const movers = candidates.toSorted((a, b) => move(b) - move(a)).slice(0, MOST_CATEGORIES);
  if (movers.length === 0) return null;
  return card(heading(title, mix), [
    candidates.length > MOST_CATEGORIES && small(`The ${MOST_CATEGORIES} that moved most.`),
    draw(shareBars(shares.filter((share) => movers.includes(share))), `${title}, before and now`),
    leftOut(shares.length, movers.length, noun, plural),
  ]);
}

function bandCard(title: string, meaning: string, mix: Mix): Content {
  const { shares } = mix;
  const used = shares.map(({ reference, current }) => reference + current > 0);
  const bands = shares.slice(used.indexOf(true), used.lastIndexOf(true) + 1);
  if (bands.length === 0) return null;
  return card(heading(title, mix), [
    small(meaning),
    draw(bandHistogram(bands.slice(0, MOST_BANDS)), `${title}, before and now`),
    leftOut(bands.length, MOST_BANDS, 'band'),
  ]);
}

/** Bars always differ a little, so the reader is told when that means nothing. */
function heading(title: string, { beyond }: Mix): Markup {
  return html`${title} ${!beyond && badge('neutral', 'within chance')}`;
}

import type { Mix, Signals } from '../../drift/drift-result.js';
import { languageName } from '../../text/language-code.js';
import { bandHistogram } from '../charts/band-histogram.js';
import { shareBars } from '../charts/share-bars.js';
import { draw } from '../draw.js';
import { type Content, html, type Markup } from '../html.js';
import { card, leftOut, small } from '../parts.js';

const MOST_CATEGORIES = 6;
const MOST_BANDS = 24;

export const LEGEND = html`<span class="legend"><span class="key reference">Reference</span> <span class="key">Now</span></span>`;

export function mixCards({ languages, classes, confidence, similarity, lengths }: Signals): Markup {
  const spoken = languages.shares.map((share) => ({ ...share, name: languageName(share.name) }));
  return html`<h3>The mix of texts</h3>
    ${small(html`The share of texts in each group. ${LEGEND}`)}
    <div class="columns">
      ${categoryCard('Languages', spoken, 'language', 'languages')}
      ${classes && categoryCard('Predicted classes', classes.shares, 'class', 'classes')}
      ${confidence && bandCard('Confidence', 'How sure the model is of its answers.', confidence)}
      ${bandCard('Similarity to the reference', 'Texts to the left are least like any seen before.', similarity)}
      ${bandCard('Lengths', 'The length of a text, in characters.', lengths)}
    </div>`;
}

function categoryCard(title: string, shares: Mix['shares'], noun: string, plural: string): Content {
  if (shares.length === 0) return null;
  const move = ({ reference, current }: Mix['shares'][number]) => Math.abs(current - reference);
  const movers = new Set(shares.toSorted((a, b) => move(b) - move(a)).slice(0, MOST_CATEGORIES));
  return card(title, [
    shares.length > MOST_CATEGORIES && small(`The ${MOST_CATEGORIES} that moved most.`),
    draw(shareBars(shares.filter((share) => movers.has(share))), `${title}, before and now`),
    leftOut(shares.length, MOST_CATEGORIES, noun, plural),
  ]);
}

function bandCard(title: string, meaning: string, { shares }: Mix): Content {
  const used = shares.map(({ reference, current }) => reference + current > 0);
  const bands = shares.slice(used.indexOf(true), used.lastIndexOf(true) + 1);
  if (bands.length === 0) return null;
  return card(title, [
    small(meaning),
    draw(bandHistogram(bands.slice(0, MOST_BANDS)), `${title}, before and now`),
    leftOut(bands.length, MOST_BANDS, 'band'),
  ]);
}

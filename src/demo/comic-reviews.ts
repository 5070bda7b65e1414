import { createHash } from 'node:crypto';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';
import { InputError } from '../base/errors.js';
import { composeReview, pick, type Random } from './compose-review.js';
import { ironicPhrases } from './ironic-phrases.js';
import type { Sentiment } from './phrase-book.js';
import { plainPhrases } from './plain-phrases.js';
import { slangPhrases } from './slang-phrases.js';
import { spanglishPhrases } from './spanglish-phrases.js';

export type ComicReview = {
  id: string;
  text: string;
  label: Sentiment;
  /** ISO 8601, in UTC. */
  time: string;
  /** An invented title. */
  item: string;
  /** `slang`, `irony` or `code-switching`; empty for a plain review. */
  tags: string[];
  synthetic: true;
};

/** ISO dates, in UTC. Both days are included. */
export interface Period {
  from: string;
  to: string;
}

/** The language does not move. */
export const STEADY_YEAR: Period = { from: '2025-01-01', to: '2025-12-31' };
/** Slang arrives in February, irony in May and Spanish-English mixing in August. */
export const DRIFTING_YEAR: Period = { from: '2026-01-01', to: '2026-12-31' };
/** The three together make about 45% of the reviews. */
export const LAST_MONTH: Period = { from: '2026-12-01', to: '2026-12-31' };

const DAY = 86_400_000;
const LABEL_NOISE = 0.07;
/** Labellers slip by one step, and never from praise to complaint. */
const SLIPS: Record<Sentiment, readonly Sentiment[]> = {
  negative: ['neutral'],
  neutral: ['negative', 'positive'],
  positive: ['neutral'],
};

/** Each trend grows in a straight line from its arrival, and keeps its full share from this day on. */
const FULLY_GROWN = Date.parse(LAST_MONTH.from);
const TRENDS = [
  { tag: 'slang', phrases: slangPhrases, arrives: Date.parse('2026-02-01'), share: 0.19 },
  { tag: 'irony', phrases: ironicPhrases, arrives: Date.parse('2026-05-01'), share: 0.11 },
  { tag: 'code-switching', phrases: spanglishPhrases, arrives: Date.parse('2026-08-01'), share: 0.15 },
];

const TITLES = [
  'The Tuesday Leviathan',
  'Goose of the Ninth Harbour',
  'Moth Court Bailiffs',
  'Laundrette at Low Orbit',
  'The Unlicensed Lighthouse',
  'Turnip Regent',
  'Night Tram to Nowhere Much',
  'Ghosts of the Lost Property Office',
  'Rust & Marmalade',
  'The Department of Minor Dooms',
  'Accordion Wasteland',
  'Seven Damp Wizards',
];

/**
 * Generates reviews spread evenly over a period, oldest first. The same options give the same reviews;
 * different periods give independent ones, even with one seed.
 */
export function comicReviews(options: Period & { count: number; seed: number }): ComicReview[] {
  const { count, from, to, seed } = options;
  const start = Date.parse(from);
  const span = Date.parse(to) + DAY - start;
  if (!(span > 0)) {
    throw new InputError('bad-value', `"${from}" to "${to}" is no period.`, 'Give two ISO dates in order.');
  }
  const digest = createHash('sha256').update(`${seed} ${from} ${to}`).digest();
  const generator = mersenne(digest.readInt32BE(0));
  const random: Random = () => uniformFloat64(generator);
  const idPrefix = `review-${digest.toString('hex', 4, 7)}`;

  return Array.from({ length: count }, (_, index) => {
    const time = start + Math.floor((span * (index + random())) / count);
    const trend = drawTrend(time, random);
    const opinion = drawOpinion(random);
    return {
      id: `${idPrefix}-${index + 1}`,
      text: composeReview(trend?.phrases ?? plainPhrases, opinion, random),
      label: random() < LABEL_NOISE ? pick(SLIPS[opinion], random) : opinion,
      time: new Date(time).toISOString(),
      item: pick(TITLES, random),
      tags: trend ? [trend.tag] : [],
      synthetic: true,
    };
  });
}

function drawTrend(time: number, random: Random): (typeof TRENDS)[number] | undefined {
  let draw = random();
  for (const trend of TRENDS) {
    const growth = (time - trend.arrives) / (FULLY_GROWN - trend.arrives);
    draw -= trend.share * Math.min(1, Math.max(0, growth));
    if (draw < 0) return trend;
  }
  return undefined;
}

function drawOpinion(random: Random): Sentiment {
  const draw = random();
  if (draw < 0.44) return 'positive';
  return draw < 0.78 ? 'negative' : 'neutral';
}

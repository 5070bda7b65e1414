import { describe, expect, it } from 'vitest';
import { type ComicReview, comicReviews, DRIFTING_YEAR, LAST_MONTH, STEADY_YEAR } from './comic-reviews.js';

const steady = comicReviews({ ...STEADY_YEAR, count: 4000, seed: 1 });
const drifting = comicReviews({ ...DRIFTING_YEAR, count: 4000, seed: 1 });
const december = comicReviews({ ...LAST_MONTH, count: 2000, seed: 1 });

function share(reviews: ComicReview[], test: (review: ComicReview) => boolean): number {
  return reviews.filter(test).length / reviews.length;
}

/** Naive Bayes on words, with add-one smoothing. */
function trainOn(reviews: ComicReview[]): (review: ComicReview) => boolean {
  const words = (text: string) => text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const vocabulary = new Set(reviews.flatMap(({ text }) => words(text)));
  const classes = ['negative', 'neutral', 'positive'].map((name) => {
    const all = reviews.filter(({ label }) => label === name).flatMap(({ text }) => words(text));
    const counts = new Map<string, number>();
    for (const word of all) counts.set(word, (counts.get(word) ?? 0) + 1);
    const weight = (word: string) => Math.log(((counts.get(word) ?? 0) + 1) / (all.length + vocabulary.size));
    return { name, weight };
  });
  return ({ text, label }) => {
    const known = words(text).filter((word) => vocabulary.has(word));
    const scores = classes.map(({ weight }) => known.reduce((sum, word) => sum + weight(word), 0));
    return classes[scores.indexOf(Math.max(...scores))].name === label;
  };
}

describe('comicReviews', () => {
  it('depends on the seed and nothing else', () => {
    const texts = (seed: number) => comicReviews({ ...LAST_MONTH, count: 20, seed }).map(({ text }) => text);
    expect(texts(7)).toEqual(texts(7));
    expect(texts(7)).not.toEqual(texts(8));
  });

  it('fills the period in time order, with ids that are unique across periods', () => {
    const times = steady.map(({ time }) => time);
    expect(times).toEqual(times.toSorted());
    expect(times[0]).toMatch(/^2025-01-01T/);
    expect(times.at(-1)).toMatch(/^2025-12-31T/);
    expect(new Set([...steady, ...december].map(({ id }) => id)).size).toBe(6000);
  });

  it('writes one to three finished sentences, and seldom repeats itself', () => {
    const finished = /^\p{Lu}[^.{}|]+\.( \p{Lu}[^.{}|]+\.){0,2}$/u;
    expect([...steady, ...december].filter(({ text }) => !finished.test(text))).toEqual([]);
    expect(new Set(steady.map(({ text }) => text)).size).toBeGreaterThan(3960);
  });

  it('brings in the trends one after the other, in the second year only', () => {
    expect(steady.flatMap(({ tags }) => tags)).toEqual([]);
    expect([...new Set(drifting.flatMap(({ tags }) => tags))]).toEqual(['slang', 'irony', 'code-switching']);
    expect(share(december, ({ tags }) => tags.length > 0)).toBeCloseTo(0.45, 1);
  });

  it('costs a classifier from the first year 12 to 20 points by the last month', () => {
    const isRight = trainOn(steady.slice(0, 3000));
    const before = share(steady.slice(3000), isRight);
    expect(before).toBeGreaterThan(0.8);
    expect(before - share(december, isRight)).toBeGreaterThan(0.12);
    expect(before - share(december, isRight)).toBeLessThan(0.2);
  });

  it.each([
    ['2026-02-01', '2026-01-01'],
    ['soon', '2026-01-01'],
  ])('refuses the period from %s to %s', (from, to) => {
    expect(() => comicReviews({ from, to, count: 1, seed: 1 })).toThrow(/is no period/);
  });
});

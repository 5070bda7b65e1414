import { InputError } from '../base/errors.js';
import { groupBy } from '../base/group-by.js';
import { shown } from '../base/shown.js';
import { excerpt } from '../base/words.js';
import { ENOUGH_EXAMPLES } from '../classifier/training-summary.js';
import { argmax, quantile } from '../stats/vector.js';
import { classKey } from '../text/class-key.js';
import { ClassList } from '../text/class-list.js';
import { typicalTexts } from '../text/typical-texts.js';
import { type Case, confusionOf, macroF1Of, type Subject } from './case.js';
import type { Diagnosis } from './diagnosis.js';
import { clustersOf, namingWords, phraseIndex } from './word-groups.js';

const MOST_SUGGESTED = 8;
/** Two classes are confused if this share of their rows, and this many, are taken for each other. */
const [CONFUSED_SHARE, CONFUSED_ROWS] = [0.15, 5];
const [UNSURE, UNSURE_SHARE] = [0.5, 0.25];
/** In a new class this many texts, and this share, have a word that is this many times as common as in training. */
const [FEWEST_TEXTS, SHARING, RISE] = [10, 0.3, 4];

/** The classes that lead to each action, from pairs such as `refund=billing`. */
export function byAction(actions: readonly string[], classes: readonly string[]): number[][] {
  const list = ClassList.of(classes);
  const pairs = actions.map((pair) => {
    const [, name = '', action] = /^(.+)=(.+)$/.exec(pair) ?? [];
    if (!action)
      throw new InputError(
        'usage',
        `${shown(pair)} names no action.`,
        'Write class=action, as in refund=billing.',
      );
    return { index: list.find(name), action: classKey(action) };
  });
  const known = pairs.filter(({ index }) => index >= 0);
  return [...groupBy(known, ({ action }) => action).values()].map((own) => [
    ...new Set(own.map(({ index }) => index)),
  ]);
}

export function suggestMerges(
  cases: readonly Case[],
  { classes, examples }: Subject,
  actions: readonly string[],
): Diagnosis['merges'] {
  const confusion = confusionOf(cases);
  // A class that the model has never seen is one to add.
  const present = confusion.present().filter((index) => examples?.[index] !== 0);
  const swaps = (a: number, b: number) => confusion.count(a, b) + confusion.count(b, a);
  const isConfused = (a: number, b: number) =>
    swaps(a, b) >=
    Math.max(
      CONFUSED_ROWS,
      CONFUSED_SHARE * (confusion.countsOf(a).labelled + confusion.countsOf(b).labelled),
    );
  const takenFor = (a: number) => argmax(classes.map((_, b) => (a === b ? -1 : swaps(a, b))));
  const rare = present.filter(
    (a) => examples && (examples[a] ?? 0) < ENOUGH_EXAMPLES && swaps(a, takenFor(a)) > 0,
  );
  const found = [
    ...byAction(actions, classes).map((group) => ({ group, reason: 'same-action' as const })),
    ...present.flatMap((a) =>
      present.flatMap((b) =>
        a < b && isConfused(a, b) ? { group: [a, b], reason: 'confused' as const } : [],
      ),
    ),
    ...rare.map((a) => ({ group: [a, takenFor(a)], reason: 'rare' as const })),
  ].filter(({ group }) => group.length > 1 && group.length < present.length);
  const before = macroF1Of(cases);
  return [...groupBy(found, ({ group }) => String(group.toSorted())).values()]
    .map(([{ group, reason }]) => {
      const merged = (index: number) => (group.includes(index) ? group[0] : index);
      const macroF1 = macroF1Of(
        cases.map(({ label, predicted, weight }) => ({
          label: merged(label),
          predicted: merged(predicted),
          weight,
        })),
      );
      return { classes: group.map((index) => classes[index]), reason, macroF1, gain: macroF1 - before };
    })
    .sort(
      (a, b) => Number(b.reason === 'same-action') - Number(a.reason === 'same-action') || b.gain - a.gain,
    )
    .slice(0, MOST_SUGGESTED);
}

/** Clusters of the texts that the model is least sure of, with a word that has become common since training. `answered` must be in random order. */
export function proposeClasses(
  answered: readonly { text: string; confidence?: number }[],
  { vocabulary }: Subject,
): Diagnosis['newClasses'] {
  const bar = Math.max(
    UNSURE,
    quantile(
      answered.map(({ confidence = 1 }) => confidence),
      UNSURE_SHARE,
    ),
  );
  const unsure = answered.filter(({ confidence = 1 }) => confidence <= bar);
  if (!vocabulary || unsure.length < FEWEST_TEXTS) return [];
  const index = phraseIndex(answered.map(({ text }) => text));
  const named = clustersOf(
    unsure.map(({ text }) => text),
    Math.min(40, Math.floor(unsure.length / (2 * FEWEST_TEXTS))),
  ).flatMap((places) => {
    const own = places.map((at) => unsure[at]);
    const words = namingWords(
      own.map(({ text }) => text),
      index,
      answered.length,
    ).filter(({ word, overall }) => overall >= RISE * vocabulary.shareWith(word));
    const isNew = words.some(({ inside }) => inside >= SHARING && inside * own.length >= FEWEST_TEXTS);
    return isNew ? { words: words.map(({ word }) => word), own } : [];
  });
  return [...groupBy(named, ({ words }) => words[0]).values()]
    .map((parts) => {
      const own = parts.flatMap((part) => part.own);
      return {
        words: parts[0].words,
        texts: own.length,
        examples: typicalTexts(own, 3).map(({ text }) => excerpt(text)),
      };
    })
    .sort((a, b) => b.texts - a.texts)
    .slice(0, MOST_SUGGESTED);
}

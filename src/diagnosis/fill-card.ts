import { groupBy } from '../base/group-by.js';
import type { TrainingSummary } from '../classifier/training-summary.js';
import { isAboveCeiling } from '../labelling/agreement.js';
import { accuracyOf, type Case } from './case.js';
import { CARD_ITEMS, type CardItem, type ModelCard } from './model-card.js';

const [FEWEST_ROWS, MOST_GROUPS] = [10, 200];

type Known = Omit<ModelCard, 'slices' | 'items' | 'aboveCeiling' | 'missing'>;

/** The split that training made, where its rows had times. */
export function splitInTraining(summary?: TrainingSummary): ModelCard['timeSplit'] {
  if (summary?.heldOut.method !== 'latest') return null;
  return {
    on: 'the newest fifth of its training rows, while they were held out',
    rows: summary.heldOut.rows,
    accuracy: summary.heldOut.accuracy,
  };
}

/** Adds the figures by slice and item, and says what is missing. */
export function fillCard(
  known: Known,
  cases: readonly Case[],
  commands: Record<CardItem, string | null>,
): ModelCard {
  const groupsBy = (namesOf: (one: Case) => readonly string[]) =>
    [
      ...groupBy(
        cases.flatMap((one) => namesOf(one).map((name) => ({ name, one }))),
        ({ name }) => name,
      ),
    ]
      .filter(([, own]) => own.length >= FEWEST_ROWS)
      .map(([name, own]) => ({
        name,
        rows: own.length,
        accuracy: accuracyOf(
          own.map(({ one }) => one),
          known.accuracy.basis,
        ),
      }))
      .sort((a, b) => a.accuracy.high - b.accuracy.high)
      .slice(0, MOST_GROUPS);
  const items = groupsBy(({ row }) => (row.item ? [row.item] : []));
  const evidence = { ...known, items: items[0], noise: known.errors.noise };
  return {
    ...known,
    slices: groupsBy(({ strata, tags }) => [...strata, ...tags.map((tag) => `tag=${tag}`)]),
    items,
    aboveCeiling: isAboveCeiling(known.accuracy, known.agreement),
    missing: CARD_ITEMS.filter((item) => !evidence[item]).map((item) => ({
      item,
      command: commands[item] ?? '',
    })),
  };
}

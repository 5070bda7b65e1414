import { z } from 'zod';
import { groupBy } from '../base/group-by.js';
import { excerpt } from '../base/words.js';
import { argmax } from '../stats/vector.js';
import { meaningGuard } from '../text/meaning-guard.js';
import { nearDuplicateGroups } from '../text/near-duplicates.js';
import { Tokens } from '../text/tokens.js';

const labelled = z.object({ id: z.string(), text: z.string(), label: z.string() });

export const wrongLabels = z.object({
  suspects: z
    .array(
      labelled.extend({
        suggested: z.string(),
        doubt: z
          .number()
          .describe('From 0 to 1: how sure a model that never saw the text is of another class.'),
      }),
    )
    .describe('Most doubtful first.'),
  contradicted: z.number().describe('All the labels to which that model prefers another class.'),
  conflicts: z
    .array(z.object({ exact: z.boolean(), rows: z.array(labelled) }))
    .describe('Duplicates and near-duplicates with different labels, largest first.'),
  conflicting: z.number().describe('How many such groups there are.'),
});
export type WrongLabels = z.infer<typeof wrongLabels>;

type Labelled = z.infer<typeof labelled>;

const [MOST_CONFLICTS, ROWS_A_CONFLICT] = [100, 10];

const brief = ({ id, text, label }: Labelled) => ({ id, text: excerpt(text, 500), label });

/** For each row, the best other class, and its odds against the label's own. */
function rivalsOf(labels: readonly number[], scores: readonly Float32Array[]) {
  return scores.map((own, at) => {
    const other = argmax(own.map((score, index) => (index === labels[at] ? -1 : score)));
    return { at, other, odds: (own[other] + 1e-9) / (own[labels[at]] + 1e-9) };
  });
}

/** The rows whose label is not the likeliest, but at most half of a class, so that a rare one is not lost. */
export function mostDoubted(labels: readonly number[], scores: readonly Float32Array[]): number[] {
  return [...groupBy(rivalsOf(labels, scores), ({ at }) => labels[at]).values()].flatMap((own) =>
    own
      .sort((a, b) => b.odds - a.odds)
      .slice(0, own.length >> 1)
      .flatMap(({ at, odds }) => (odds > 1 ? at : [])),
  );
}

/** `scores` are from models that did not see the row, and `labels` the rows' classes among `names`. */
export function rankSuspects(
  rows: readonly Labelled[],
  labels: readonly number[],
  scores: readonly Float32Array[],
  names: readonly string[],
  top: number,
) {
  const ranked = rivalsOf(labels, scores).map((rival) => ({ ...rival, row: rows[rival.at] }));
  ranked.sort((a, b) => b.odds - a.odds || (a.row.id < b.row.id ? -1 : 1));
  return {
    suspects: ranked
      .slice(0, top)
      .map(({ row, other, odds }) => ({ ...brief(row), suggested: names[other], doubt: odds / (1 + odds) })),
    contradicted: ranked.filter(({ odds }) => odds > 1).length,
  };
}

/** Near-duplicates that differ in a negation or a number may well differ in class, so they are no conflict. */
export function findConflicts(
  rows: readonly Labelled[],
  labels: readonly number[],
): Pick<WrongLabels, 'conflicts' | 'conflicting'> {
  const tokens = new Tokens();
  const keyOf = (at: number) => tokens.read(rows[at].text).key();
  const isSplit = (group: number[]) => group.some((at) => labels[at] !== labels[group[0]]);
  const near = nearDuplicateGroups(rows.map(({ text }) => text));
  const groups = groupedBy([...rows.keys()], (at) => near[at])
    .filter(isSplit)
    .flatMap((group) => groupedBy(group, (at) => meaningGuard(rows[at].text) ?? keyOf(at)))
    .filter(isSplit)
    .sort((a, b) => b.length - a.length);
  const conflicts = groups.slice(0, MOST_CONFLICTS).map((group) => {
    const eachLabel = groupedBy(group, (at) => labels[at]).map(([first]) => first);
    const shown = [...new Set([...eachLabel, ...group])].slice(0, ROWS_A_CONFLICT);
    return { exact: new Set(group.map(keyOf)).size === 1, rows: shown.map((at) => brief(rows[at])) };
  });
  return { conflicts, conflicting: groups.length };
}

const groupedBy = (places: readonly number[], keyOf: (at: number) => number) => [
  ...groupBy(places, keyOf).values(),
];

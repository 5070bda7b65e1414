import type { Vote } from '../base/text-row.js';
import { classKey } from '../text/class-key.js';
import { className, nestedValue } from './cells.js';
import { LABELLER_NAMES, nameKey } from './column-names.js';
import { isBlank, isValues } from './records.js';

/** A list of classes, or of objects with a `label` and perhaps who gave it. A count of helpful votes is neither. */
export function votesIn(cell: unknown): Vote[] | undefined {
  const list = nestedValue(cell);
  if (
    !Array.isArray(list) ||
    list.some((vote) => typeof vote === 'object' && !(isValues(vote) && 'label' in vote))
  )
    return undefined;
  return list.map((vote) => {
    if (!isValues(vote)) return { label: isBlank(vote) ? null : className(vote) };
    const who = Object.keys(vote).find((name) => LABELLER_NAMES.includes(nameKey(name)));
    const word = (value: unknown) => (isBlank(value) ? undefined : String(value));
    return {
      label: isBlank(vote.label) ? null : className(vote.label),
      labeller: word(who && vote[who]),
      time: word(vote.time),
    };
  });
}

/** The class with most votes, unless that is a tie. */
export function majorityOf(votes: readonly Vote[]): string | undefined {
  const given = votes.flatMap(({ label }) => label ?? []);
  const support = (label: string) => given.filter((other) => classKey(other) === classKey(label)).length;
  const most = Math.max(0, ...[...new Set(given)].map(support));
  const leaders = given.filter((label) => support(label) === most);
  return leaders.length === most ? leaders[0] : undefined;
}

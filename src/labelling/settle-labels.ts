export interface Vote {
  /** Null for a skip. */
  class: number | null;
  labeller: string | null;
  vendor?: string | null;
  batch?: number | null;
  kind?: 'ruling' | 'check' | 'aside' | null;
  /** Labels that came together share it. */
  revision: number;
}

/** Who gave it. In a batch, a vendor who names no labeller counts as one. */
export const voterOf = ({ labeller, vendor, batch }: Vote) =>
  labeller ?? (batch && vendor ? `vendor ${vendor}` : null);

/** Each voter's last answer. One that names nobody can't be told from another's, so each of those counts. */
export function lastOfEach<Own extends Vote>(labels: readonly Own[]): Own[] {
  return labels.filter(
    (label, at) =>
      !voterOf(label) || !labels.slice(at + 1).some((later) => voterOf(later) === voterOf(label)),
  );
}

/**
 * The votes among a text's labels, oldest first. Those who are named vote, whenever their labels come. A label that
 * names nobody is a correction: it replaces all that came before it, and gives way to whatever comes after.
 */
export function votesAmong<Own extends Vote>(labels: readonly Own[]): (Own & { class: number })[] {
  const answers = labels.filter(
    (label): label is Own & { class: number } => label.class !== null && !label.kind,
  );
  const corrected = answers.findLast((label) => !voterOf(label))?.revision ?? -1;
  const later = answers.filter(({ revision }) => revision > corrected);
  return lastOfEach(later.length > 0 ? later : answers.filter(({ revision }) => revision === corrected));
}

export const rulingAmong = (labels: readonly Vote[]) =>
  labels.findLast(({ kind, class: own }) => kind === 'ruling' && own !== null)?.class ?? undefined;

export const isContested = (labels: readonly Vote[]) =>
  rulingAmong(labels) === undefined && new Set(votesAmong(labels).map((vote) => vote.class)).size > 1;

/** An expert's ruling, or else the majority, with a tie going to the later vote. */
export function settleLabels(labels: readonly Vote[]): number | null {
  const votes = votesAmong(labels);
  const support = (vote: Vote) => votes.filter((other) => other.class === vote.class).length;
  return (
    rulingAmong(labels) ??
    votes.reduce((best, vote) => (support(vote) >= support(best) ? vote : best), votes[0])?.class ??
    null
  );
}

import type { Estimate } from '../base/estimate.js';
import type { AuditDesign, Membership } from './audit-design.js';
import { AuditScorer, FEWEST_LABELS } from './audit-scorer.js';

export interface CascadeRow extends Membership {
  label?: number;
  tier: string;
  /** Undefined where it abstained. */
  answer?: number;
}

export interface TierScore {
  /** The labelled texts that it answered. */
  labelled: number;
  /** Of all traffic. */
  answered: Estimate | null;
  /** Among its answers. */
  accuracy: Estimate | null;
}

/** How much the given tiers answer, and how well. `rows` are all of an audit's members, in their drawn order. */
export function scoreTiers(
  design: AuditDesign,
  rows: readonly CascadeRow[],
  tiers: readonly string[],
  classes: number,
): TierScore {
  const isAnswered = ({ tier, answer }: CascadeRow) => answer !== undefined && tiers.includes(tier);
  const scorerOf = (outcome: (row: CascadeRow) => { label?: number; predicted: number }) =>
    new AuditScorer(
      design,
      rows.map((row) => {
        const { label, predicted } = outcome(row);
        return { ...row, label, answer: { predicted }, strata: isAnswered(row) ? ['answered'] : [] };
      }),
      classes,
    );
  const scope = { plain: true, within: ({ strata }: { strata: readonly string[] }) => strata.length > 0 };
  const answers = scorerOf(({ label, answer = 0 }) => ({ label, predicted: answer }));
  // Whether a text was answered is known without its label, so every member counts.
  const shares = scorerOf((row) => ({ label: 1, predicted: Number(isAnswered(row)) }));
  const labelled = answers.labelled(scope);
  return {
    labelled,
    answered: rows.length < FEWEST_LABELS ? null : shares.accuracy({ plain: true }),
    accuracy: labelled < FEWEST_LABELS ? null : answers.accuracy(scope),
  };
}

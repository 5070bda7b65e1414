import type { Cause } from '../base/causes.js';
import type { Estimate } from '../base/estimate.js';
import type { TextRow } from '../base/text-row.js';
import type { Vocabulary } from '../classifier/vocabulary.js';
import { Confusion } from '../evaluation/confusion.js';
import { shareOf } from '../evaluation/label-noise.js';

/** A labelled text with a model's answer, and all else that is known of it. Classes go by their index. */
export interface Case {
  id: string;
  row: TextRow;
  label: number;
  predicted: number;
  confidence?: number;
  /** How much of the traffic it stands for. */
  weight: number;
  /** As `language=es`. */
  strata: readonly string[];
  tags: readonly string[];
  /** Its independent labels, where it has several. */
  votes?: readonly number[];
  /** Its label from a relabelling batch. */
  blind?: number;
  /** A cause that a person has confirmed, or an LLM has proposed. */
  given?: { cause: Cause; by: 'person' | 'llm' };
}

/** What can be asked of the model. One known only by its logged predictions lacks some of it. */
export interface Subject {
  classes: readonly string[];
  /** Training rows by class. */
  examples?: readonly number[];
  /** The words and spellings of the training set. */
  vocabulary?: Vocabulary;
  ask?: (rows: readonly TextRow[]) => Promise<({ predicted: number; confidence?: number } | undefined)[]>;
}

export const isMistake = ({ label, predicted }: Case) => label !== predicted;

export const accuracyOf = (cases: readonly Case[], basis: Estimate['basis']) =>
  shareOf(cases, (one) => !isMistake(one), basis);

type Outcome = Pick<Case, 'label' | 'predicted' | 'weight'>;

/** Weights are scaled to add up to the number of cases. */
export function confusionOf(cases: readonly Outcome[]): Confusion {
  const scale = cases.length / cases.reduce((total, { weight }) => total + weight, 0);
  const confusion = new Confusion();
  for (const { label, predicted, weight } of cases) confusion.add(label, predicted, weight * scale);
  return confusion;
}

export const macroF1Of = (cases: readonly Outcome[]) => confusionOf(cases).macroF1().value;

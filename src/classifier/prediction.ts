import type { ModelData } from './model-data.js';
import type { Decision, Scored } from './scorer.js';

/** Under this calibrated confidence a text is doubtful, and abstains. */
export const MIN_CONFIDENCE = 0.7;

interface NamedDecision {
  /** The best class for the metric that the model was trained for, even when it abstains. */
  prediction: string;
  /** The calibrated chance that `prediction` is right. */
  confidence: number;
  /** The calibrated chance of each class. */
  scores: Record<string, number>;
}

export interface Prediction extends NamedDecision {
  /** The class to act on, or null when the model abstains. */
  answer: string | null;
  abstainReason: 'empty' | 'unfamiliar' | 'doubtful' | null;
  /** For a text that the model was trained on: what it said before it had seen it. Judge it by this. */
  heldOut?: NamedDecision;
}

export interface PredictOptions {
  /** From 0 to 1; 0.7 by default. */
  minConfidence?: number;
  /** The text's other columns, for a model that was trained with numeric features. */
  metadata?: Record<string, unknown>;
}

export const rounded = (share: number) => Math.round(share * 1e6) / 1e6;

/** Returns the function that puts class names to a model's numbers and decides whether to answer. */
export function predictionWriter({ classes, summary }: ModelData) {
  const listed = summary.classes.map(({ name }) => [name, classes.indexOf(name)] as const);
  const named = ({ predicted, confidence, scores }: Decision): NamedDecision => ({
    prediction: classes[predicted],
    confidence: rounded(confidence),
    scores: Object.fromEntries(listed.map(([name, index]) => [name, rounded(scores[index])])),
  });
  return (scored: Scored, { minConfidence = MIN_CONFIDENCE }: PredictOptions = {}): Prediction => {
    const decision = named(scored);
    const abstainReason = scored.unfit ?? (decision.confidence < minConfidence ? 'doubtful' : null);
    const prediction: Prediction = {
      answer: abstainReason ? null : decision.prediction,
      abstainReason,
      ...decision,
    };
    return scored.heldOut ? { ...prediction, heldOut: named(scored.heldOut) } : prediction;
  };
}

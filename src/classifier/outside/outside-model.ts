import type { OnProgress } from '../../base/progress.js';
import type { SequenceClassifier } from '../../encoder/sequence-classifier.js';
import { rowOf } from '../../stats/matrix.js';
import { softmax } from '../../stats/vector.js';

export const SHAPES = ['tei', 'hugging-face'] as const;
export type Shape = (typeof SHAPES)[number];

/** Under the model's own names, in any order. An endpoint may give only its top class. */
export type LabelScores = { label: string; score: number }[];

/** A team's own model that we can ask. */
export interface OutsideModel {
  score(texts: readonly string[], onProgress?: OnProgress): Promise<LabelScores[]>;
}

export type OutsideSource =
  | { kind: 'checkpoint'; address: string; fingerprint: string }
  | { kind: 'endpoint'; address: string; shape: Shape };

/** What a workspace keeps of an outside model. */
export type OutsideRecord = OutsideSource & {
  /** Its own labels, each with the class that it means, where the two differ. */
  rename: [label: string, name: string][];
  temperature: number;
};

export function checkpointModel({ labels, logits }: SequenceClassifier): OutsideModel {
  return {
    async score(texts, onProgress) {
      const found = await logits(texts, onProgress);
      return texts.map((_, row) =>
        Array.from(softmax(rowOf(found, row)), (score, at) => ({ label: labels[at], score })),
      );
    },
  };
}

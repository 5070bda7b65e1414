import { type Matrix, rowOf } from '../stats/matrix.js';
import { Tokens } from '../text/tokens.js';
import { type Decisions, decide } from './decider.js';
import type { ModelData } from './model-data.js';
import { ngramLogits } from './ngram-logits.js';
import { Vocabulary } from './vocabulary.js';

export interface Decision {
  predicted: number;
  confidence: number;
  scores: Float32Array;
}

/** All that a built-in model has to say about a text. */
export interface Scored extends Decision {
  /** What the n-grams alone predict. */
  baseline: number;
  /** Why the text can't be judged at all. */
  unfit?: 'empty' | 'unfamiliar';
  /** For a training text: the same, from while it was held out. */
  heldOut?: Decision & { baseline: number };
}

/** What the encoder's side of a model makes of the same texts. */
export interface VectorEvidence {
  logits: Matrix[];
  nearestCosines: Float32Array;
}

/** The arithmetic of a built-in model. It needs no disk, network or native code. */
export class Scorer {
  readonly #vocabulary: Vocabulary;
  readonly #remembered = new Map<number, number>();
  readonly #tokens = new Tokens();

  constructor(readonly data: ModelData) {
    this.#vocabulary = new Vocabulary(data.ngrams.vocabulary);
    const { keys } = data.memory;
    for (let row = keys.length - 1; row >= 0; row--) this.#remembered.set(keys[row], row);
  }

  /** For a training text, what was said of it while it was held out. */
  recall(text: string): Scored['heldOut'] {
    const { memory } = this.data;
    const row = this.#remembered.get(this.#tokens.read(text).key());
    return row === undefined
      ? undefined
      : { ...decisionAt(memory, row), baseline: memory.ngramPredicted[row] };
  }

  score(texts: readonly string[], evidence?: VectorEvidence): Scored[] {
    const { ngrams, vectors } = this.data;
    const features = this.#vocabulary.features(texts);
    const logits = ngramLogits(features, ngrams.weights);
    const baseline = decide(ngrams.decider, [logits]);
    const decisions = vectors && evidence ? decide(vectors.decider, [logits, ...evidence.logits]) : baseline;
    const isStrange = (row: number) =>
      features.coverage[row] === 0 ||
      features.coverage[row] < ngrams.coverageBar ||
      (vectors && evidence && evidence.nearestCosines[row] < vectors.cosineBar);
    return texts.map((text, row) => {
      const scored: Scored = {
        ...decisionAt(decisions, row),
        baseline: baseline.predicted[row],
        heldOut: this.recall(text),
      };
      // Recalling has just read the text.
      if (this.#tokens.words === 0) scored.unfit = 'empty';
      else if (!scored.heldOut && isStrange(row)) scored.unfit = 'unfamiliar';
      return scored;
    });
  }
}

function decisionAt({ scores, predicted }: Decisions, row: number): Decision {
  const own = rowOf(scores, row);
  return { predicted: predicted[row], confidence: own[predicted[row]], scores: own };
}

import type { OtherColumns } from '../formats/column-number.js';
import { type Matrix, pickRows, rowOf } from '../stats/matrix.js';
import { Tokens } from '../text/tokens.js';
import { type Decisions, decide } from './decider.js';
import type { ModelData } from './model-data.js';
import { ngramLogits } from './ngram-logits.js';
import { reviseByNumbers } from './numeric-features.js';
import { Vocabulary } from './vocabulary.js';

/** A text, with the columns that a model may have as features. */
export interface Unscored extends OtherColumns {
  text: string;
}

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
  readonly vocabulary: Vocabulary;
  readonly #remembered = new Map<number, number>();
  readonly #tokens = new Tokens();

  constructor(readonly data: ModelData) {
    this.vocabulary = new Vocabulary(data.ngrams.vocabulary);
    const { keys } = data.memory;
    for (let row = keys.length - 1; row >= 0; row--) this.#remembered.set(keys[row], row);
  }

  /** For a training text, what was said of it while it was held out. */
  recall(input: Unscored): Scored['heldOut'] {
    const { memory, numbers } = this.data;
    const row = this.#remembered.get(this.#tokens.read(input.text).key());
    if (row === undefined) return undefined;
    const own = { scores: pickRows(memory.scores, [row]), predicted: Int32Array.of(memory.predicted[row]) };
    if (numbers) reviseByNumbers(numbers, own, [input]);
    return { ...decisionAt(own, 0), baseline: memory.ngramPredicted[row] };
  }

  score(inputs: readonly Unscored[], evidence?: VectorEvidence): Scored[] {
    const { ngrams, vectors, numbers } = this.data;
    const features = this.vocabulary.features(inputs.map(({ text }) => text));
    const logits = ngramLogits(features, ngrams.weights);
    const baseline = decide(ngrams.decider, [logits]);
    const decisions = vectors && evidence ? decide(vectors.decider, [logits, ...evidence.logits]) : baseline;
    const ngramPredicted = baseline.predicted.slice();
    if (numbers) reviseByNumbers(numbers, decisions, inputs);
    const isStrange = (row: number) =>
      features.coverage[row] === 0 ||
      features.coverage[row] < ngrams.coverageBar ||
      (vectors && evidence && evidence.nearestCosines[row] < vectors.cosineBar);
    return inputs.map((input, row) => {
      const scored: Scored = {
        ...decisionAt(decisions, row),
        baseline: ngramPredicted[row],
        heldOut: this.recall(input),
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

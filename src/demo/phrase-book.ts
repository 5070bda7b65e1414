export type Sentiment = 'negative' | 'neutral' | 'positive';

/** Phrases by the opinion that they carry. `{a|b}` stands for one of `a` and `b`, and does not nest. */
export type Phrases = Record<Sentiment, readonly string[]>;

/** A way of writing reviews. No phrase has a capital at its start or a full stop at its end. */
export interface PhraseBook {
  /** Clauses on one side of a comic each, so that a review need not judge the same side twice. */
  aspects: readonly Phrases[];
  /** Sentences on the comic as a whole. */
  verdicts: Phrases;
}

/** What a model says about one text, with classes by their number. */
export interface Answer {
  predicted: number;
  /** Absent where only the class was logged. */
  confidence?: number;
  /** Absent where only the top class was logged. A class past its end has no score. */
  scores?: Float32Array;
}

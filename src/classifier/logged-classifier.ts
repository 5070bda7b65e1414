import type { Answer } from '../base/answer.js';
import type { LoggedPrediction, TextRow } from '../base/text-row.js';
import type { ClassList } from '../text/class-list.js';
import type { Classifier } from './classifier.js';

/** A team's own model, as far as the predictions logged beside each text tell. */
export class LoggedClassifier implements Classifier {
  constructor(readonly classes: ClassList) {}

  async answer(rows: readonly TextRow[]): Promise<(Answer | undefined)[]> {
    return rows.map(({ logged }) => logged && this.#read(logged));
  }

  #read({ prediction, confidence, scores: named }: LoggedPrediction): Answer {
    const predicted = this.classes.add(prediction);
    if (!named) return { predicted, confidence };
    const entries = Object.entries(named).map(([name, score]) => [this.classes.add(name), score]);
    const scores = new Float32Array(this.classes.size);
    for (const [index, score] of entries) scores[index] = score;
    return { predicted, confidence: confidence ?? scores[predicted], scores };
  }
}

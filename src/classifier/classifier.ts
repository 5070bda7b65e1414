import type { Answer } from '../base/answer.js';
import type { OnProgress } from '../base/progress.js';
import type { TextRow } from '../base/text-row.js';
import type { ClassList } from '../text/class-list.js';

/** Any model that can be judged: a built-in one, or one known only from its log. */
export interface Classifier {
  /** Labels that the model does not know are added at the end as they are met. */
  readonly classes: ClassList;
  /** Never from memory: a row that the model was trained on gets the answer given while it was held out. */
  answer(rows: readonly TextRow[], onProgress?: OnProgress): Promise<(Answer | undefined)[]>;
}

import type { Answer } from '../../base/answer.js';
import type { OnProgress } from '../../base/progress.js';
import type { ModelKind } from '../../base/tiers.js';
import type { Classifier } from '../../classifier/classifier.js';
import { type Model, startModel } from '../../classifier/model.js';
import { modelFromBytes } from '../../classifier/model-file.js';
import { rounded } from '../../classifier/prediction.js';
import type { Scored, Unscored } from '../../classifier/scorer.js';
import { insertAll } from '../../store/bulk.js';
import { modelFile, type Prediction, predictionsOf } from '../../store/models.js';
import type { Row } from '../../store/rows.js';
import { isEmpty } from '../../text/canonical.js';
import type { ClassList } from '../../text/class-list.js';
import { openOutsideModel, predictionReader, readOutsideRecord } from './outside-versions.js';
import type { Task } from './task.js';
import type { Text } from './texts.js';
import { findVersion, type Version } from './versions.js';

/** What a version says of a text, if anything, and why the text can't be judged, if it can't. */
export interface Guess {
  prediction?: Prediction;
  unfit?: Scored['unfit'];
}

type Guesser = (texts: readonly Unscored[], onProgress?: OnProgress) => Promise<Guess[]>;

/** A version of any kind, answering in the task's classes as they stand. */
export class VersionClassifier implements Classifier {
  readonly classes: ClassList;
  readonly version: number;
  readonly kind: ModelKind;
  readonly #task: Task;
  readonly #answers = new Map<number, Answer | undefined>();
  #model?: Promise<Model>;
  #guesser?: Promise<Guesser>;

  constructor(task: Task, { version, kind }: Pick<Version, 'version' | 'kind'>) {
    this.#task = task;
    this.version = version;
    this.kind = kind;
    this.classes = task.classes.list();
  }

  static async open(task: Task, version = task.live): Promise<VersionClassifier> {
    return new VersionClassifier(task, await findVersion(task, version));
  }

  /** The same open model, with no answers remembered. */
  afresh(): VersionClassifier {
    const copy = new VersionClassifier(this.#task, this);
    [copy.#model, copy.#guesser] = [this.#model, this.#guesser];
    return copy;
  }

  get isLogged(): boolean {
    return this.kind === 'logged';
  }

  /** Undefined for an outside model. */
  async model(): Promise<Model | undefined> {
    if (this.kind !== 'built-in') return undefined;
    const { workspace, onProgress } = this.#task;
    this.#model ??= modelFile(this.#task, this.version).then((file) =>
      startModel(modelFromBytes(file), { onProgress }, workspace.encoder),
    );
    return this.#model;
  }

  /** Runs the model, as in production: a training text is answered like any other. Nothing is stored. */
  async guess(texts: readonly Unscored[], onProgress?: OnProgress): Promise<Guess[]> {
    if (this.isLogged) return texts.map(() => ({}));
    this.#guesser ??= this.#openGuesser().catch((error: unknown) => {
      // A server holds on to this, and the cause may pass.
      [this.#model, this.#guesser] = [undefined, undefined];
      throw error;
    });
    return (await this.#guesser)(texts, onProgress);
  }

  /** With `keep`, what had to be worked out is stored, so that the model need not be asked about these texts again. */
  async answer(
    texts: readonly Text[],
    onProgress?: OnProgress,
    keep = this.kind === 'checkpoint' || this.kind === 'endpoint',
  ): Promise<(Answer | undefined)[]> {
    const unknown = () => texts.filter(({ stored }) => !this.#answers.has(stored.number));
    const numbers = (keep ? texts : unknown()).map(({ stored }) => stored.number);
    const found = await predictionsOf(this.#task, this.version, numbers);
    for (const prediction of found) this.#answers.set(prediction.text, this.merged(prediction));
    const isStored = new Set(found.map(({ text }) => text));
    const missing = keep ? texts.filter(({ stored }) => !isStored.has(stored.number)) : unknown();
    const fresh = missing.length > 0 ? await this.#predict(missing, onProgress) : [];
    if (keep) await insertAll(this.#task, 'predictions', fresh);
    for (const { stored } of missing) this.#answers.set(stored.number, undefined);
    for (const prediction of fresh) this.#answers.set(prediction.text, this.merged(prediction));
    return texts.map(({ stored }) => this.#answers.get(stored.number));
  }

  merged(prediction: Prediction): Answer {
    const { classes } = this.#task;
    const predicted = classes.indexOf(prediction.class);
    if (!prediction.scores) return { predicted, confidence: prediction.confidence ?? undefined };
    const scores = new Float32Array(classes.size);
    for (const [number, score] of prediction.scores.entries()) scores[classes.indexOf(number)] += score;
    const own = prediction.scores[prediction.class] ?? 0;
    return {
      predicted,
      confidence: Math.min(1, (prediction.confidence ?? own) + scores[predicted] - own),
      scores,
    };
  }

  async #predict(texts: readonly Text[], onProgress?: OnProgress): Promise<Row<'predictions'>[]> {
    const classifier = (await this.model())?.asClassifier();
    const numbered = classifier && this.#numbering(classifier);
    const predictions = numbered
      ? (await classifier.answer(texts, onProgress)).map((answer) => answer && numbered(answer))
      : (await this.guess(texts, onProgress)).map(({ prediction }) => prediction);
    return predictions.flatMap((prediction, at) =>
      prediction ? { version: this.version, text: texts[at].stored.number, ...prediction } : [],
    );
  }

  async #openGuesser(): Promise<Guesser> {
    const model = await this.model();
    if (model) {
      const numbered = this.#numbering(model.asClassifier());
      return async (texts, onProgress) =>
        (await model.score(texts, onProgress)).map((scored) => ({
          prediction: numbered(scored),
          unfit: scored.unfit,
        }));
    }
    const record = await readOutsideRecord(this.#task, this.version);
    const [outside, read] = [
      await openOutsideModel(this.#task, record),
      predictionReader(this.#task, record),
    ];
    return async (texts, onProgress) => {
      const scores = await outside.score(
        texts.flatMap(({ text }) => (isEmpty(text) ? [] : text)),
        onProgress,
      );
      let next = 0;
      return texts.map(({ text }) =>
        isEmpty(text) ? { unfit: 'empty' } : { prediction: read(scores[next++]) },
      );
    };
  }

  /** From a built-in model's own order of classes to the task's numbers. */
  #numbering(model: Classifier): (answer: Answer) => Prediction {
    const { classes } = this.#task;
    const numbers = model.classes.names.map((name) => classes.numberOf(name) ?? 0);
    return (answer) => {
      const scores = new Array<number>(classes.records.length).fill(0);
      for (const [own, number] of numbers.entries()) scores[number] += rounded(answer.scores?.[own] ?? 0);
      const predicted = numbers[answer.predicted];
      return { class: predicted, confidence: scores[predicted], scores };
    };
  }
}

import { readFile } from 'node:fs/promises';
import { InputError } from '../base/errors.js';
import type { OnProgress } from '../base/progress.js';
import { printable, reasonOf } from '../base/shown.js';
import type { TextRow } from '../base/text-row.js';
import type { Encoder } from '../encoder/encoder.js';
import { openEncoder } from '../encoder/open-encoder.js';
import { writeFileSafely } from '../formats/write-file.js';
import { ClassList } from '../text/class-list.js';
import type { Classifier } from './classifier.js';
import { nearestCosines } from './familiarity.js';
import type { ModelData } from './model-data.js';
import { modelFromBytes, modelToBytes } from './model-file.js';
import { type Prediction, type PredictOptions, predictionWriter } from './prediction.js';
import { type Scored, Scorer, type Unscored, type VectorEvidence } from './scorer.js';
import type { TrainingSummary } from './training-summary.js';
import { vectorLogits } from './vector-experts.js';
import { VectorViews } from './vector-views.js';
import type { Vocabulary } from './vocabulary.js';

const BATCH = 1024;

/** A built-in classifier: n-grams, blended with a frozen encoder if it was trained with one. */
export class Model {
  readonly #data: ModelData;
  readonly #scorer: Scorer;
  readonly #write: ReturnType<typeof predictionWriter>;
  readonly #viewer?: VectorViews;

  constructor(
    data: ModelData,
    readonly encoder?: Encoder,
    /** What training left out or assumed. They are not saved with the model. */
    readonly notes: readonly string[] = [],
  ) {
    this.#data = data;
    this.#scorer = new Scorer(data);
    this.#write = predictionWriter(data);
    this.#viewer = encoder && data.vectors && new VectorViews(data.vectors.space, encoder.multiply);
  }

  /** What it was trained on, and how it scored on rows that were held out. */
  get summary(): TrainingSummary {
    return this.#data.summary;
  }

  get classes(): string[] {
    return this.summary.classes.map(({ name }) => name);
  }

  predict(text: string, options?: PredictOptions): Promise<Prediction>;
  predict(texts: readonly string[], options?: PredictOptions): Promise<Prediction[]>;
  async predict(input: string | readonly string[], options?: PredictOptions) {
    const texts = [input].flat();
    if (texts.some((text) => typeof text !== 'string')) {
      throw new InputError(
        'usage',
        'model.predict takes a text or an array of texts.',
        'For records, use predict(model, rows).',
      );
    }
    const inputs = texts.map((text) => ({ text, metadata: options?.metadata }));
    const predictions = (await this.score(inputs)).map((scored) => this.describe(scored, options));
    return typeof input === 'string' ? predictions[0] : predictions;
  }

  /** @internal */
  get vocabulary(): Vocabulary {
    return this.#scorer.vocabulary;
  }

  /** @internal */
  async score(texts: readonly Unscored[], onProgress?: OnProgress): Promise<Scored[]> {
    const scored: Scored[] = [];
    for (let done = 0; done < texts.length; done += BATCH) {
      const batch = texts.slice(done, done + BATCH);
      onProgress?.({ step: 'Classifying', done, total: texts.length, unit: 'texts' });
      scored.push(...this.#scorer.score(batch, await this.#vectorEvidence(batch)));
    }
    return scored;
  }

  /** @internal */
  describe(scored: Scored, options?: PredictOptions): Prediction {
    return this.#write(scored, options);
  }

  /** @internal */
  wasTrainedOn(text: string): boolean {
    return this.#scorer.recall({ text }) !== undefined;
  }

  /** @internal */
  asClassifier(): Classifier {
    const answer = async (rows: readonly TextRow[], onProgress?: OnProgress) => {
      const recalled = rows.map((row) => this.#scorer.recall(row));
      const unseen = rows.filter((_, row) => !recalled[row]);
      const scored = (await this.score(unseen, onProgress)).reverse();
      return recalled.map((heldOut) => heldOut ?? scored.pop());
    };
    return { classes: ClassList.of(this.#data.classes), answer };
  }

  toBytes(): Uint8Array {
    return modelToBytes(this.#data);
  }

  save(path: string): Promise<void> {
    return writeFileSafely(path, this.toBytes());
  }

  /** Frees the encoder's memory. A process can end without it. */
  async close(): Promise<void> {
    await this.encoder?.close();
  }

  async #vectorEvidence(texts: readonly Unscored[]): Promise<VectorEvidence | undefined> {
    if (!this.encoder || !this.#viewer || !this.#data.vectors) return undefined;
    const views = await this.#viewer.of(await this.encoder.encode(texts.map(({ text }) => text)));
    const logits = await vectorLogits(views, this.#data.vectors.heads, this.encoder.multiply);
    return { logits, nearestCosines: nearestCosines(views.nearness) };
  }
}

export interface LoadOptions {
  /** Where the model's encoder is now, if it has moved: a Hugging Face id or a folder. */
  encoder?: string;
  onProgress?: OnProgress;
}

/** Opens a model file, and the encoder that it was trained with. */
export async function loadModel(file: string | Uint8Array, options: LoadOptions = {}): Promise<Model> {
  const data =
    typeof file === 'string'
      ? modelFromBytes(await readModelFile(file), printable(file))
      : modelFromBytes(file);
  return startModel(data, options);
}

/** `open` may hand out an encoder that others use too. */
export async function startModel(data: ModelData, options: LoadOptions, open = openEncoder): Promise<Model> {
  if (!data.vectors) return new Model(data);
  const { source, fingerprint } = data.vectors.encoder;
  const nextStep = 'Give the folder or id of that encoder with --encoder, or train the model again.';
  if (options.encoder === 'none')
    throw new InputError('bad-encoder', `The model can't run without ${source}.`, nextStep);
  const encoder = await open(options.encoder ?? source, options);
  if (encoder.fingerprint === fingerprint) return new Model(data, encoder);
  await encoder.close();
  const problem = `The encoder at ${encoder.source} is not the ${source} that the model was trained with.`;
  throw new InputError('bad-encoder', problem, nextStep);
}

export function readModelFile(path: string): Promise<Uint8Array> {
  return readFile(path).catch((cause: unknown) => {
    const problem = `The model ${printable(path)} can't be read: ${reasonOf(cause)}.`;
    throw new InputError('bad-model', problem, 'Check the path, or make one with "stilltrue train".', {
      cause,
    });
  });
}

import type { z } from 'zod';
import type { LoadOptions, Model } from './classifier/model.js';
import type { CheckResult } from './drift/check-result.js';
import type { RowInput } from './formats/open-rows.js';
import type { RunningServer } from './http/serve.js';
import { type ServeOptions, serveOptions } from './http/serve-options.js';
import { checkOperation } from './operations/check.js';
import { type CheckLabelsResult, checkLabelsOperation } from './operations/check-labels.js';
import { type EvaluateResult as Evaluation, evaluateOperation } from './operations/evaluate.js';
import { type Context, parseInput } from './operations/operation.js';
import type { PredictedRow } from './operations/predict/run-predict.js';
import { predictOperation } from './operations/predict.js';
import { trainInput } from './operations/train.js';

export { InputError, type InputErrorCode } from './base/errors.js';
export type { Estimate } from './base/estimate.js';
export type { Progress } from './base/progress.js';
export type { Prediction } from './classifier/prediction.js';
export type { TrainingSummary } from './classifier/training-summary.js';
export type { CascadeAnswer } from './operations/classify.js';
export type { GateResult } from './operations/gate.js';
export type { ImportResult } from './operations/import.js';
export type { ItemSummary } from './operations/items.js';
export type { ModelList } from './operations/model.js';
export type { RetrainResult } from './operations/retrain.js';
export type { SampleResult } from './operations/sample.js';
export type { TaskStatus } from './operations/status/status-result.js';
export type { ReplayResult, TasteEvaluation, TasteStatus } from './operations/taste/evidence.js';
export type { TasteProfile } from './operations/taste/serving.js';
export type { ServedSlate } from './operations/taste/taste-fields.js';
export { taste } from './taste.js';
export { openWorkspace, type Workspace, type WorkspaceOptions } from './workspace.js';
export type {
  CheckResult,
  Evaluation,
  LoadOptions,
  Model,
  PredictedRow,
  RowInput,
  RunningServer,
  ServeOptions,
};

/** A command's flags in camel case, and a listener for progress. */
type Options<Schema extends z.ZodType, Positional extends string> = Omit<z.input<Schema>, Positional> &
  Context;
export type CheckOptions = Options<typeof checkOperation.input, 'old' | 'new'>;
export type TrainOptions = Options<typeof trainInput, 'file'>;
export type PredictOptions = Options<typeof predictOperation.input, 'model' | 'file' | 'out'>;
export type EvaluateOptions = Options<typeof evaluateOperation.input, 'model' | 'file'>;

export type CheckLabelsOptions = Options<typeof checkLabelsOperation.input, 'file'>;
export type { CheckLabelsResult };

/** A model, its file's path or its file's bytes. */
export type ModelInput = Model | string | Uint8Array;

/** Whether a classifier is still right on `current`, what changed since `reference`, and what to label. */
export async function check(
  reference: RowInput,
  current: RowInput,
  { onProgress, ...options }: CheckOptions = {},
): Promise<CheckResult> {
  return checkOperation.run(parseInput(checkOperation.input, { ...options, old: reference, new: current }), {
    onProgress,
  });
}

/** Trains a calibrated classifier on labelled texts. */
export async function train(file: RowInput, { onProgress, ...options }: TrainOptions = {}): Promise<Model> {
  const { runTrain } = await import('./operations/train/run-train.js');
  return runTrain(parseInput(trainInput, { ...options, file }), { onProgress });
}

/** Opens a model file, and the encoder that it was trained with. */
export async function loadModel(file: string | Uint8Array, options?: LoadOptions): Promise<Model> {
  return (await import('./classifier/model.js')).loadModel(file, options);
}

/** Each record with its prediction, in order. The result is valid input for `check`. */
export async function predict(
  model: ModelInput,
  file: RowInput,
  { onProgress, ...options }: PredictOptions = {},
): Promise<PredictedRow[]> {
  const { runPredict } = await import('./operations/predict/run-predict.js');
  const input = parseInput(predictOperation.input.omit({ out: true }), { ...options, model, file });
  const predicted: PredictedRow[] = [];
  await runPredict(input, { onProgress }, async (rows) => {
    for await (const row of rows) predicted.push(row);
  });
  return predicted;
}

/** Scores a model on labelled texts, by class and language, beside two baselines. */
export async function evaluate(
  model: ModelInput,
  file: RowInput,
  { onProgress, ...options }: EvaluateOptions = {},
): Promise<Evaluation> {
  return evaluateOperation.run(parseInput(evaluateOperation.input, { ...options, model, file }), {
    onProgress,
  });
}

/** How far labellers agree, and which labels are likely wrong. */
export async function checkLabels(
  file: RowInput,
  { onProgress, ...options }: CheckLabelsOptions = {},
): Promise<CheckLabelsResult> {
  return checkLabelsOperation.run(parseInput(checkLabelsOperation.input, { ...options, file }), {
    onProgress,
  });
}

/** Serves a workspace over HTTP and MCP, as `stilltrue serve` does. */
export async function serve(options: ServeOptions = {}): Promise<RunningServer> {
  return (await import('./http/serve.js')).startServer(parseInput(serveOptions, options));
}

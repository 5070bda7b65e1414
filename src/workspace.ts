import type { z } from 'zod';
import { InputError } from './base/errors.js';
import { shown } from './base/shown.js';
import { list } from './base/words.js';
import type { Model } from './classifier/model.js';
import type { RowInput } from './formats/open-rows.js';
import {
  addClassOperation,
  listClassesOperation,
  mergeClassOperation,
  renameClassOperation,
} from './operations/classes.js';
import { classifyOperation } from './operations/classify.js';
import { exportOperation } from './operations/export.js';
import { gateOperation } from './operations/gate.js';
import { jobsOperation, logOperation } from './operations/history.js';
import { importOperation } from './operations/import.js';
import { initOperation } from './operations/init.js';
import { addModelOperation, listModelsOperation, saveModelOperation } from './operations/model.js';
import { type Context, type Operation, parseInput, type WorkspaceContext } from './operations/operation.js';
import { promoteOperation, rollbackOperation } from './operations/promote.js';
import { retireOperation } from './operations/retire.js';
import { retrainOperation } from './operations/retrain.js';
import { sampleOperation } from './operations/sample.js';
import {
  type InputOf,
  type OutputOf,
  SERVED,
  type ServedName,
  servedOperation,
} from './operations/served.js';
import { settingsOperation } from './operations/settings.js';
import type { TaskStatus } from './operations/status/status-result.js';
import { statusOperation, type WorkspaceStatus } from './operations/status.js';
import type { OpenWorkspace, WorkspaceSettings } from './operations/workspace/open-workspace.js';

/** A command's flags in camel case, and a listener for progress. */
type Options<Of extends { input: z.ZodType }, Positional extends string = never> = Omit<
  z.input<Of['input']>,
  'task' | Positional
> &
  Context;

export type WorkspaceOptions = WorkspaceSettings & Context;

/**
 * Opens a folder or a PostgreSQL URL, creating what it lacks: by default `STILLTRUE_WORKSPACE`, or else
 * `.stilltrue`.
 */
export async function openWorkspace(location?: string, options: WorkspaceOptions = {}): Promise<Workspace> {
  const { OpenWorkspace } = await import('./operations/workspace/open-workspace.js');
  return new Workspace({
    workspace: await OpenWorkspace.open(location, options),
    onProgress: options.onProgress,
  });
}

/** The workspace commands. Each resolves with what the command's `--json` prints. */
export class Workspace {
  readonly #context: { workspace: OpenWorkspace } & Context;
  #closing?: Promise<void>;

  /** @internal */
  constructor(context: WorkspaceContext) {
    this.#context = context;
  }

  init(task: string, options: Options<typeof initOperation>) {
    return this.#run(initOperation, { ...options, task });
  }

  import(task: string, file: RowInput, options?: Options<typeof importOperation, 'file'>) {
    return this.#run(importOperation, { ...options, task, file });
  }

  status(task: string, options?: Context): Promise<TaskStatus>;
  status(): Promise<WorkspaceStatus>;
  status(task?: string, options?: Context) {
    return this.#run(statusOperation, { ...options, task });
  }

  sample(task: string, options: Options<typeof sampleOperation>) {
    return this.#run(sampleOperation, { ...options, task });
  }

  retrain(task: string, options?: Options<typeof retrainOperation>) {
    return this.#run(retrainOperation, { ...options, task });
  }

  addModel(
    task: string,
    source: RowInput | Model | Uint8Array,
    options?: Options<typeof addModelOperation, 'source'>,
  ) {
    return this.#run(addModelOperation, { ...options, task, source });
  }

  listModels(task: string, options?: Options<typeof listModelsOperation>) {
    return this.#run(listModelsOperation, { ...options, task });
  }

  saveModel(task: string, options: Options<typeof saveModelOperation>) {
    return this.#run(saveModelOperation, { ...options, task });
  }

  /** A built-in version, by default the live one. It outlives the workspace's `close`. */
  async loadModel(task: string, version?: number): Promise<Model> {
    return (await import('./operations/models/save-model.js')).loadVersion({ task, version }, this.#context);
  }

  gate(task: string, version?: number, options?: Context) {
    return this.#run(gateOperation, { ...options, task, version });
  }

  /** A version that has not passed is not an error: the result's `refused` says why. */
  promote(task: string, version?: number, options?: Options<typeof promoteOperation, 'version'>) {
    return this.#run(promoteOperation, { ...options, task, version });
  }

  rollback(task: string, options?: Options<typeof rollbackOperation>) {
    return this.#run(rollbackOperation, { ...options, task });
  }

  export(task: string, options: Options<typeof exportOperation>) {
    return this.#run(exportOperation, { ...options, task });
  }

  settings(task: string, options?: Options<typeof settingsOperation>) {
    return this.#run(settingsOperation, { ...options, task });
  }

  listClasses(task: string) {
    return this.#run(listClassesOperation, { task });
  }

  addClass(task: string, name: string) {
    return this.#run(addClassOperation, { task, name });
  }

  renameClass(task: string, name: string, to: string) {
    return this.#run(renameClassOperation, { task, name, to });
  }

  mergeClass(task: string, name: string, into: string) {
    return this.#run(mergeClassOperation, { task, name, into });
  }

  retire(task: string, batch?: number) {
    return this.#run(retireOperation, { task, batch });
  }

  log(task: string) {
    return this.#run(logOperation, { task });
  }

  jobs(options?: Options<typeof jobsOperation>) {
    return this.#run(jobsOperation, { ...options });
  }

  /** Concurrent calls are batched. The texts count as traffic, unless `record` is false. */
  classify(
    task: string,
    texts: z.input<typeof classifyOperation.input>['texts'],
    options?: Options<typeof classifyOperation, 'texts'>,
  ) {
    return this.#run(classifyOperation, { ...options, task, texts });
  }

  /** Any operation of the HTTP API, by the name and with the input that `stilltrue/client` has for it. */
  call<Name extends ServedName>(name: Name, input?: InputOf<Name> & Context): Promise<OutputOf<Name>> {
    if (Object.hasOwn(SERVED, name))
      return this.#run(servedOperation(name), input as Record<string, unknown>) as Promise<OutputOf<Name>>;
    return Promise.reject(
      new InputError(
        'usage',
        `There is no operation ${shown(name)}.`,
        `They are ${list(Object.keys(SERVED), 100)}.`,
      ),
    );
  }

  /** Frees the database and the encoders. */
  close(): Promise<void> {
    const { workspace } = this.#context;
    this.#closing ??= workspace.storeServed().finally(() => workspace.close());
    return this.#closing;
  }

  async #run<Input extends z.ZodObject, Output extends z.ZodType>(
    operation: Operation<Input, Output, WorkspaceContext>,
    { onProgress = this.#context.onProgress, ...input }: Record<string, unknown> & Context = {},
  ): Promise<z.output<Output>> {
    if (this.#closing) throw new InputError('usage', 'The workspace has been closed.', 'Open it again.');
    return operation.run(parseInput(operation.input, input), { ...this.#context, onProgress });
  }
}

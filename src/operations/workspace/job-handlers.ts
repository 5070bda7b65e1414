import type { OnProgress } from '../../base/progress.js';
import type { WorkspaceContext } from '../operation.js';
import type { Catalogue } from '../taste/catalogue.js';
import type { OpenWorkspace } from './open-workspace.js';
import { openTask, type Task } from './task.js';

/** The workspace's long work. Each kind is imported when it first runs. */
export function jobHandlers(workspace: OpenWorkspace) {
  const onTask =
    <Input, Result>(load: () => Promise<(task: Task, input: Input) => Promise<Result>>) =>
    async (input: Input & { task: string }, onProgress: OnProgress) =>
      (await load())(await openTask(input.task, { workspace, onProgress }), input);
  const making =
    <Input, Result>(load: () => Promise<(input: Input, context: WorkspaceContext) => Promise<Result>>) =>
    async (input: Input, onProgress: OnProgress) =>
      (await load())(input, { workspace, onProgress });
  const onCatalogue =
    <Input, Result>(load: () => Promise<(catalogue: Catalogue, input: Input) => Promise<Result>>) =>
    async (input: Input & { catalogue: string }, onProgress: OnProgress) => {
      const { openCatalogue } = await import('../taste/catalogue.js');
      return (await load())(await openCatalogue(input.catalogue, { workspace, onProgress }), input);
    };
  return {
    init: making(async () => (await import('../init/make-task.js')).makeTask),
    restore: making(async () => (await import('../export/restore-task.js')).restoreTask),
    monitor: onTask(async () => (await import('../status/monitor.js')).monitor),
    sample: onTask(async () => (await import('../sample/draw-batch.js')).drawBatch),
    retrain: onTask(async () => (await import('../retrain/make-candidate.js')).makeCandidate),
    gate: onTask(async () => (await import('../gate/gate-version.js')).gateVersion),
    refreshCatalogue: onCatalogue(async () => (await import('../taste/catalogue-jobs.js')).refreshCatalogue),
    trainRanker: onCatalogue(async () => (await import('../taste/catalogue-jobs.js')).trainRanker),
    gateRanker: onCatalogue(async () => (await import('../taste/gate-ranker.js')).gateRanker),
  };
}

export type JobKinds = ReturnType<typeof jobHandlers>;

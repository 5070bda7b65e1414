import { listBatches } from '../../store/batches.js';
import { runGate } from '../gate/run-gate.js';
import { promoteVersion } from '../models/promotion.js';
import type { WorkspaceContext } from '../operation.js';
import type { RetrainInput, RetrainResult } from '../retrain.js';
import { monitorNow } from '../status/keep-status.js';
import { statusOf } from '../status/run-status.js';
import { draw } from '../workspace/steps.js';
import { nextOn, openTask, resultOn } from '../workspace/task.js';
import { findVersion, isOurOwn } from '../workspace/versions.js';

export async function runRetrain(input: RetrainInput, context: WorkspaceContext): Promise<RetrainResult> {
  const task = await openTask(input.task, context);
  // The decision must take in what has been served.
  await statusOf(task);
  const { did, version, decision, notes } = await task.workspace.jobs.run(
    { task: task.name, kind: 'retrain', input },
    task.onProgress,
  );
  const result = { ...resultOn(task, notes), did, decision };
  if (version === null) {
    const step =
      input.ifNeeded && decision.decision !== 'label'
        ? ({ action: 'none', message: 'No retraining is due.', command: null } as const)
        : draw(
            { ...task, batches: await listBatches(task) },
            'train',
            'There are no new labels to learn from. Label a training batch first.',
          );
    return {
      ...result,
      version,
      source: null,
      verdict: null,
      gate: null,
      promoted: false,
      next: nextOn(task, step),
    };
  }
  const gate = await runGate({ task: task.name, version }, context);
  const found = {
    ...result,
    version,
    source: (await findVersion(task, version)).provenance.source,
    verdict: gate.verdict,
    gate,
  };
  if (!input.promote || gate.verdict !== 'pass') {
    await monitorNow(task);
    return { ...found, promoted: false, next: gate.next };
  }
  if (!isOurOwn(await findVersion(task, task.live))) {
    const why = `Version ${task.live} is an outside model, so only "stilltrue promote" replaces it.`;
    return { ...found, notes: [...notes, why], promoted: false, next: gate.next };
  }
  return {
    ...found,
    promoted: true,
    next: (await promoteVersion({ task: task.name, version }, context)).next,
  };
}

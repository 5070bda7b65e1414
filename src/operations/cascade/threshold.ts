import { readLog } from '../workspace/log.js';
import type { Certificate } from '../workspace/log-entries.js';
import type { Task } from '../workspace/task.js';

export interface Threshold {
  value: number;
  /** The error rate that the user named, if any. */
  maxError: number | null;
  /** The live version's latest, at that rate. */
  certificate?: Certificate;
}

/** A version that has not been tried at the named rate is held to the last threshold, or the usual one if that is higher. */
export async function thresholdOf(task: Task, version = task.live): Promise<Threshold> {
  const { minConfidence, maxError } = task.settings;
  if (maxError === undefined) return { value: minConfidence, maxError: null };
  const tried = (await readLog(task, 'certified'))
    .map(({ detail }) => detail)
    .filter((own) => own.maxError === maxError);
  const certificate = tried.findLast((own) => own.version === version);
  return {
    value: certificate?.threshold ?? Math.max(minConfidence, tried.at(-1)?.threshold ?? 0),
    maxError,
    certificate,
  };
}

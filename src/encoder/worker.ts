import { parentPort, workerData } from 'node:worker_threads';
import type { Multiply } from '../stats/matrix.js';
import type { Checkpoint } from './checkpoint.js';
import { type ExitGate, throughGate } from './exit-gate.js';
import { type ForwardPass, loadForwardPass } from './forward-pass.js';
import type { Head } from './head.js';
import { loadMatrixProduct } from './matrix-product.js';
import { loadRuntime, type RuntimeName, type RuntimeSettings } from './runtime.js';

export interface WorkerSettings extends RuntimeSettings {
  checkpoint: Checkpoint;
  graphFolder: string;
  head?: Head;
  gate: ExitGate;
}

export interface Jobs {
  runtimeName(): Promise<RuntimeName>;
  forward: ForwardPass;
  multiply: Multiply;
}

export type Request = { job: keyof Jobs; args: unknown[] };
export type Reply = { result: unknown } | { error: unknown };

const settings: WorkerSettings = workerData;
const jobs = await throughGate(settings.gate, async (): Promise<Jobs> => {
  const runtime = await loadRuntime(settings);
  return {
    runtimeName: async () => runtime.name,
    forward: await loadForwardPass(runtime, settings.checkpoint, settings.graphFolder, settings.head),
    multiply: await loadMatrixProduct(runtime),
  };
});

parentPort?.on('message', async ({ job, args }: Request) => {
  let reply: Reply;
  try {
    reply = { result: await throughGate(settings.gate, () => Reflect.apply(jobs[job], undefined, args)) };
  } catch (error) {
    reply = { error };
  }
  parentPort?.postMessage(reply);
});

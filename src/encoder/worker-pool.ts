import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { type ExitGate, exitGate, shutGate } from './exit-gate.js';
import { mayRunNative } from './runtime.js';
import type { Jobs, Reply, Request, WorkerSettings } from './worker.js';

/** Two batches side by side use two cores better than two threads on one, but each worker holds the weights. */
const MAX_WORKERS = 2;
const MAX_THREADS_PER_WORKER = 4;
/** A small nursery is swept often, which frees the large arrays of finished batches before they pile up. */
const WORKER_LIMITS = { maxYoungGenerationSizeMb: 1 };

const gates = new Set<ExitGate>();
process.on('exit', () => gates.forEach(shutGate));

interface Waiting {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Runs jobs on worker threads, first come first served. Only a busy worker keeps the process alive. */
export class WorkerPool {
  readonly #workers: Worker[];
  readonly #running = new Map<Worker, Waiting>();
  readonly #queue: (Waiting & { request: Request })[] = [];
  readonly #unsettled = new Set<Promise<unknown>>();
  #refusal: unknown;

  constructor(model: Pick<WorkerSettings, 'checkpoint' | 'graphFolder' | 'head'>) {
    const cores = Math.max(1, Math.floor(Number(process.env.STILLTRUE_CORES)) || availableParallelism());
    const count = Math.min(cores, MAX_WORKERS);
    const threads = Math.min(Math.floor(cores / count), MAX_THREADS_PER_WORKER);
    const allowNative = mayRunNative();
    this.#workers = Array.from({ length: count }, () =>
      this.#start({ ...model, threads, allowNative, gate: exitGate() }),
    );
  }

  run<Job extends keyof Jobs>(job: Job, ...args: Parameters<Jobs[Job]>): ReturnType<Jobs[Job]> {
    const result = new Promise((resolve, reject) => {
      if (this.#refusal) throw this.#refusal;
      this.#queue.push({ request: { job, args }, resolve, reject });
      this.#dispatch();
    });
    const forget = () => this.#unsettled.delete(result);
    this.#unsettled.add(result);
    result.then(forget, forget);
    return result as ReturnType<Jobs[Job]>;
  }

  /** Waits until every worker has loaded the model, and tells on which runtime. */
  async ready(): ReturnType<Jobs['runtimeName']> {
    const [name] = await Promise.all(this.#workers.map(() => this.run('runtimeName')));
    return name;
  }

  async close(): Promise<void> {
    this.#refusal ??= new Error('The encoder is closed.');
    // Ending a worker in the middle of native code would abort the process.
    await Promise.allSettled(this.#unsettled);
    await Promise.all(this.#workers.map((worker) => worker.terminate()));
  }

  #start(workerData: WorkerSettings): Worker {
    const script = createRequire(import.meta.url).resolve('#encoder-worker');
    // Flags meant for the parent, such as --input-type, can stop a worker from starting.
    const worker = new Worker(script, { workerData, execArgv: [], resourceLimits: WORKER_LIMITS });
    gates.add(workerData.gate);
    worker.on('exit', () => gates.delete(workerData.gate));
    worker.on('message', (reply: Reply) => {
      const waiting = this.#release(worker);
      if ('error' in reply) waiting?.reject(reply.error);
      else waiting?.resolve(reply.result);
      this.#dispatch();
    });
    worker.on('error', (error) => {
      this.#refusal = error;
      for (const waiting of [this.#release(worker), ...this.#queue.splice(0)]) waiting?.reject(error);
    });
    return worker;
  }

  #release(worker: Worker): Waiting | undefined {
    const waiting = this.#running.get(worker);
    this.#running.delete(worker);
    worker.unref();
    return waiting;
  }

  #dispatch(): void {
    for (const worker of this.#workers) {
      const next = this.#running.has(worker) ? undefined : this.#queue.shift();
      if (!next) continue;
      this.#running.set(worker, next);
      worker.ref();
      worker.postMessage(next.request);
    }
  }
}

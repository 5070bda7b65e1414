import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { availableParallelism, constants, setPriority } from 'node:os';
import pLimit, { type LimitFunction } from 'p-limit';
import { InputError } from '../base/errors.js';
import type { OnProgress } from '../base/progress.js';
import type { Order, Report } from './helper.js';
import { HelperFailure } from './trace.js';

export interface HelperSettings {
  workspace?: string;
  /** Whether suggested commands may name the workspace's folder. */
  namesWorkspace?: boolean;
}

export const MOST_WAITING = 64;
const LONG_AT_ONCE = 3;
const QUICK_AT_ONCE = 16;
const IDLE_MS = 120_000;

export const overloaded = (what: string) =>
  new InputError('overloaded', `The server has too many ${what} waiting.`, 'Try again in a moment.');

class Helper {
  readonly #child: ChildProcess;
  readonly #calls = new Map<
    number,
    { resolve(result: unknown): void; reject(error: unknown): void; onProgress?: OnProgress }
  >();
  #nextId = 0;
  isAlive = true;

  constructor({ workspace, namesWorkspace }: HelperSettings, isLowly: boolean) {
    // A URL may hold a password, which other users could read in a command line.
    const words = namesWorkspace && workspace && !workspace.includes('://') ? [workspace] : [];
    this.#child = fork(createRequire(import.meta.url).resolve('#helper'), words, {
      env: {
        ...(isLowly && { STILLTRUE_CORES: String(Math.max(1, availableParallelism() - 1)) }),
        ...process.env,
        ...(workspace && { STILLTRUE_WORKSPACE: workspace }),
      },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    if (isLowly && this.#child.pid) setPriority(this.#child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    this.#child.on('message', (report: Report) => this.#hear(report));
    this.#child.on('error', () => this.#end('The helper process could not be reached.'));
    this.#child.on('exit', (code, signal) => this.#end(`The helper process ended (${signal ?? code}).`));
  }

  call(order: Omit<Order, 'id'>, onProgress?: OnProgress): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const id = this.#nextId++;
      this.#child.send({ ...order, id });
      this.#calls.set(id, { resolve, reject, onProgress });
    });
  }

  /** Work in hand is cut short, which leaves nothing half done. */
  async stop(): Promise<void> {
    if (!this.isAlive) return;
    this.isAlive = false;
    const ended = once(this.#child, 'exit');
    if (this.#calls.size > 0 || !this.#child.connected) this.#child.kill('SIGKILL');
    else this.#child.disconnect();
    await ended;
  }

  #hear(report: Report): void {
    const call = this.#calls.get(report.id);
    if ('progress' in report) {
      call?.onProgress?.(report.progress);
      return;
    }
    this.#calls.delete(report.id);
    if ('result' in report) call?.resolve(report.result);
    else
      call?.reject(
        'refusal' in report ? new InputError(...report.refusal) : new HelperFailure(report.failure),
      );
  }

  #end(why: string): void {
    const error = this.isAlive ? new HelperFailure(why) : stopping();
    this.isAlive = false;
    for (const { reject } of this.#calls.values()) reject(error);
    this.#calls.clear();
  }
}

const stopping = () => new InputError('unavailable', 'The server is stopping.', 'Try again once it is back.');

/** Quick operations share one process. Each long one has a process to itself, at low priority, and leaves a core to requests. */
export class Helpers {
  readonly #limits: Record<'quick' | 'long', LimitFunction> = {
    quick: pLimit(QUICK_AT_ONCE),
    long: pLimit(LONG_AT_ONCE),
  };
  readonly #all = new Set<Helper>();
  readonly #idle = new Map<Helper, NodeJS.Timeout>();
  #quick?: Helper;
  #isStopped = false;

  constructor(readonly settings: HelperSettings) {}

  async call(pace: 'quick' | 'long', order: Omit<Order, 'id'>, onProgress?: OnProgress): Promise<unknown> {
    if (this.#limits[pace].pendingCount >= MOST_WAITING) throw overloaded('operations');
    return this.#limits[pace](async () => {
      if (this.#isStopped) throw stopping();
      if (pace === 'quick') {
        if (!this.#quick?.isAlive) this.#quick = this.#start(false);
        return this.#quick.call(order, onProgress);
      }
      const helper = [...this.#idle.keys()].find(({ isAlive }) => isAlive) ?? this.#start(true);
      clearTimeout(this.#idle.get(helper));
      this.#idle.delete(helper);
      return helper
        .call(order, onProgress)
        .finally(() => this.#idle.set(helper, setTimeout(() => this.#retire(helper), IDLE_MS).unref()));
    });
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all([...this.#all].map((helper) => this.#retire(helper)));
  }

  #start(isLowly: boolean): Helper {
    const helper = new Helper(this.settings, isLowly);
    this.#all.add(helper);
    return helper;
  }

  /** Training leaves a process large. */
  #retire(helper: Helper): Promise<void> {
    this.#idle.delete(helper);
    this.#all.delete(helper);
    return helper.stop();
  }
}

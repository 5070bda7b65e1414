import { EventEmitter } from 'node:events';
import type { OnProgress } from '../base/progress.js';
import type { CheckResult } from '../drift/check-result.js';
import type { CheckInput } from '../operations/check/check-input.js';
import type { ClassifyInput, ClassifyResult } from '../operations/classify.js';
import { type OutputOf, SERVED, type ServedName, servedOperation } from '../operations/served.js';
import { OpenWorkspace } from '../operations/workspace/open-workspace.js';
import { type Caller, checkReach, checkRole } from './access.js';
import { type HelperSettings, Helpers, overloaded } from './helpers.js';

export const MOST_TEXTS_WAITING = 20_000;
const STORE_MS = 1000;

interface Events {
  answered: [result: ClassifyResult];
  /** Of work that no request waits for. */
  failed: [what: string, error: unknown];
}

/** Runs the operations for a server. This thread only classifies; helper processes do all the rest. */
export class Service extends EventEmitter<Events> {
  readonly #helpers: Helpers;
  #opening?: Promise<OpenWorkspace>;
  #storing?: NodeJS.Timeout;
  #textsWaiting = 0;

  constructor(readonly settings: HelperSettings & { mustExist?: boolean }) {
    super();
    this.#helpers = new Helpers(settings);
  }

  workspace(): Promise<OpenWorkspace> {
    this.#opening ??= OpenWorkspace.open(this.settings.workspace, {
      onThread: true,
      mustExist: this.settings.mustExist,
    }).catch((error: unknown) => {
      this.#opening = undefined;
      throw error;
    });
    return this.#opening;
  }

  /** `input` has been parsed. */
  async call<Name extends ServedName>(
    name: Name,
    input: Record<string, unknown>,
    caller: Caller,
    onProgress?: OnProgress,
  ): Promise<OutputOf<Name>> {
    checkRole(name, caller);
    await checkReach(name, input, caller);
    const workspace = await this.workspace();
    const { pace = 'quick', run, redact } = servedOperation(name);
    if (name === 'classify')
      return (await this.#classify(input as ClassifyInput, workspace)) as OutputOf<Name>;
    const result = await (pace === 'instant'
      ? run(input, { workspace })
      : this.#helpers.call(pace, { errand: name, input, caller }, onProgress));
    return (redact && caller.role !== 'admin' ? redact(result as never) : result) as OutputOf<Name>;
  }

  check(input: CheckInput, onProgress?: OnProgress): Promise<CheckResult> {
    return this.#helpers.call('long', { errand: 'check', input }, onProgress) as Promise<CheckResult>;
  }

  /** Moves answered texts into their tasks, a second's worth at a time. */
  storeSoon(): void {
    this.#storing ??= setTimeout(async () => {
      await this.#store();
      this.#storing = undefined;
      if (await this.#opening?.then((workspace) => workspace.hasServed()).catch(() => false))
        this.storeSoon();
    }, STORE_MS).unref();
  }

  async stop(): Promise<void> {
    clearTimeout(this.#storing);
    if (this.#storing) await this.#store();
    const opening = this.#opening;
    this.#opening = undefined;
    await this.#helpers.stop();
    await opening?.then((workspace) => workspace.close());
  }

  async #classify(input: ClassifyInput, workspace: OpenWorkspace): Promise<ClassifyResult> {
    const { length } = input.texts;
    if (this.#textsWaiting + length > MOST_TEXTS_WAITING) throw overloaded('texts');
    this.#textsWaiting += length;
    try {
      const result = await SERVED.classify.run(input, { workspace });
      if (input.record) this.storeSoon();
      this.emit('answered', result);
      return result;
    } finally {
      this.#textsWaiting -= length;
    }
  }

  async #store(): Promise<void> {
    // They are durable where they are, so a failure loses nothing.
    await this.#helpers
      .call('quick', { errand: 'storeServed', input: {} })
      .catch((error: unknown) => this.emit('failed', 'storing answers', error));
  }
}

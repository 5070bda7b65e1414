import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../base/errors.js';
import type { OnProgress } from '../../base/progress.js';
import { printable } from '../../base/shown.js';
import type { Encoder } from '../../encoder/encoder.js';
import { openEncoder } from '../../encoder/open-encoder.js';
import type { SequenceClassifier } from '../../encoder/sequence-classifier.js';
import { EmbeddedRunner } from '../../jobs/embedded-runner.js';
import type { JobRunner } from '../../jobs/job-runner.js';
import { hasMail } from '../../store/inbox.js';
import { isUrl, openDatabase } from '../../store/open-database.js';
import type { Database } from '../../store/schema.js';
import type { ServingDatabase, ServingTables } from '../../store/serving-schema.js';
import type { Desk } from '../cascade/desk.js';
import { type JobKinds, jobHandlers } from './job-handlers.js';

export interface WorkspaceSettings {
  /** The clock that dates imports, labels and promotions, in milliseconds since 1970. */
  now?: () => number;
  /** @internal Runs SQLite on threads of its own, for a process that must never wait. */
  onThread?: boolean;
  /** @internal Refuses a folder that holds no workspace yet. */
  mustExist?: boolean;
}

/** What the operations on one workspace share. */
export class OpenWorkspace {
  readonly jobs: JobRunner<JobKinds>;
  readonly #opened = new Map<string, Promise<{ close(): Promise<void> }>>();
  #desk?: Promise<Desk>;

  private constructor(
    readonly db: Database,
    readonly serving: ServingDatabase,
    readonly now: () => number,
    /** What a suggested command needs after `--workspace`. Never a URL, which may hold a password. */
    readonly flag: string | undefined,
  ) {
    this.jobs = new EmbeddedRunner(db, jobHandlers(this));
  }

  /** `location` is a folder or a PostgreSQL URL: by default `STILLTRUE_WORKSPACE`, or else `.stilltrue`. */
  static async open(
    location?: string,
    { now = Date.now, onThread, mustExist }: WorkspaceSettings = {},
  ): Promise<OpenWorkspace> {
    if (location === '')
      throw new InputError('usage', "The workspace's name is empty.", 'Give a folder or a PostgreSQL URL.');
    const place = location ?? (process.env.STILLTRUE_WORKSPACE || '.stilltrue');
    if (mustExist && !isUrl(place) && !existsSync(join(place, 'workspace.sqlite')))
      throw new InputError(
        'not-found',
        `There is no workspace at ${printable(resolve(place))}.`,
        'Give its full path with --workspace, or make one with "stilltrue init".',
      );
    const db = await openDatabase(place, { onThread });
    const serving = await openDatabase<ServingTables>(place, { part: 'serving', onThread }).catch(
      async (error: unknown) => {
        await db.destroy();
        throw error;
      },
    );
    return new OpenWorkspace(db, serving, now, location && !isUrl(location) ? location : undefined);
  }

  /** Opens an encoder once, for every model and task that uses it. */
  readonly encoder = (source: string, options: { onProgress?: OnProgress } = {}): Promise<Encoder> =>
    this.#once(`encoder ${source}`, () => openEncoder(source, options));

  /** A folder's files may have been replaced, so it is read afresh unless its fingerprint is `known`. */
  async checkpoint(source: string, onProgress?: OnProgress, known?: string): Promise<SequenceClassifier> {
    const { openSequenceClassifier } = await import('../../encoder/sequence-classifier.js');
    if (known)
      return this.#once(`checkpoint ${source} ${known}`, () => openSequenceClassifier(source, onProgress));
    const fresh = await openSequenceClassifier(source, onProgress);
    const kept = await this.#once(`checkpoint ${fresh.source} ${fresh.fingerprint}`, async () => fresh);
    if (kept !== fresh) await fresh.close();
    return kept;
  }

  desk(): Promise<Desk> {
    this.#desk ??= import('../cascade/desk.js').then(({ Desk }) => new Desk(this));
    return this.#desk;
  }

  hasServed(): Promise<boolean> {
    return hasMail(this.serving);
  }

  /** Moves the texts that have been answered into their tasks. */
  async storeServed(): Promise<void> {
    if (await this.hasServed()) await (await import('../cascade/store-served.js')).storeServed(this);
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#opened.values()].map(async (opening) => (await opening).close()));
    await Promise.all([this.db.destroy(), this.serving.destroy()]);
  }

  #once<Opened extends { close(): Promise<void> }>(
    key: string,
    open: () => Promise<Opened>,
  ): Promise<Opened> {
    const opening = this.#opened.get(key) ?? open();
    this.#opened.set(key, opening);
    opening.catch(() => this.#opened.delete(key));
    return opening as Promise<Opened>;
  }
}

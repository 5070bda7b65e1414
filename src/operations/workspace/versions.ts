import { InputError } from '../../base/errors.js';
import { printable } from '../../base/shown.js';
import type { ModelKind } from '../../base/tiers.js';
import { addModel, listModels, type StoredModel } from '../../store/models.js';
import { readLog, record } from './log.js';
import type { GateEntry, Provenance } from './log-entries.js';
import type { Task } from './task.js';

export interface Version extends Omit<StoredModel, 'provenance'> {
  provenance: Provenance;
  state: 'candidate' | 'live' | 'retired';
  /** Its latest gate, against whichever version was live then. */
  gate?: GateEntry;
}

/** Oldest first. A version stays a candidate until it, or a later one, has been live. */
export async function listVersions(task: Task): Promise<Version[]> {
  const log = await readLog(task, 'promoted', 'gated');
  const promoted = Math.max(...log.map(({ kind, detail }) => (kind === 'promoted' ? detail.version : 0)));
  const gates = new Map(
    log.flatMap((entry) => (entry.kind === 'gated' ? [[entry.detail.version, entry.detail]] : [])),
  );
  return (await listModels(task)).map((model) => ({
    ...model,
    provenance: model.provenance as Provenance,
    state: model.version === task.live ? 'live' : model.version > promoted ? 'candidate' : 'retired',
    gate: gates.get(model.version),
  }));
}

export async function findVersion(task: Task, wanted: number): Promise<Version> {
  const versions = await listVersions(task);
  const found = versions.find(({ version }) => version === wanted);
  if (found) return found;
  throw new InputError(
    'not-found',
    `${printable(task.name)} has no version ${wanted}.`,
    `Its newest is ${versions.length}; see "stilltrue model list".`,
  );
}

/** Whether it was trained here, so that our next one may replace it unasked. */
export const isOurOwn = ({ kind, provenance }: Version) =>
  kind === 'built-in' && provenance.origin !== 'file';

export const newestCandidate = (versions: readonly Version[]) =>
  versions.findLast(({ state }) => state === 'candidate');

/** The version that is to take the live one's place: the one named, or the newest candidate. */
export async function findChallenger(task: Task, named?: number): Promise<Version> {
  const found = named ? await findVersion(task, named) : newestCandidate(await listVersions(task));
  if (!found)
    throw new InputError(
      'not-found',
      `${printable(task.name)} has no candidate.`,
      'Make one with "stilltrue retrain" or "stilltrue model add", or name a version.',
    );
  if (found.state === 'live')
    throw new InputError(
      'conflict',
      `Version ${found.version} is the live one.`,
      'Name another; see "stilltrue model list".',
    );
  return found;
}

export interface NewVersion {
  provenance: Pick<Provenance, 'origin' | 'source'> & Partial<Provenance>;
  trained: number[];
  tuned?: number[];
  /** By default built in if it has a file, and otherwise known by its predictions. */
  kind?: ModelKind;
  file?: Uint8Array;
}

/** To be called inside `changeTask`. */
export async function addVersion(
  task: Task,
  { provenance, trained, tuned = [], file, kind = file ? 'built-in' : 'logged' }: NewVersion,
): Promise<number> {
  const unknown = {
    encoder: null,
    corpusHash: null,
    corpusRows: null,
    batches: [],
    drift: null,
    trafficUntil: null,
    digest: null,
  };
  const time = task.workspace.now();
  const version = await addModel(
    task,
    { kind, time, provenance: { ...unknown, ...provenance } satisfies Provenance, trained, tuned },
    file,
  );
  await record(task, 'added', { version, source: provenance.source });
  return version;
}

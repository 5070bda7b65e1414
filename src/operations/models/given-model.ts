import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { checkedAddress, isWebAddress } from '../../base/address.js';
import { InputError } from '../../base/errors.js';
import { printable, shown, shownList } from '../../base/shown.js';
import type { ModelKind } from '../../base/tiers.js';
import { type Model, readModelFile } from '../../classifier/model.js';
import { hasModelMark, modelFromBytes } from '../../classifier/model-file.js';
import { Endpoint } from '../../classifier/outside/endpoint.js';
import type { OutsideRecord, OutsideSource } from '../../classifier/outside/outside-model.js';
import { writeConnection } from '../../store/connections.js';
import { writeClasses } from '../../store/tasks.js';
import { classKey } from '../../text/class-key.js';
import type { OutsideOptions } from '../model.js';
import type { WorkspaceContext } from '../operation.js';
import { corpusOf } from '../workspace/corpus.js';
import { record } from '../workspace/log.js';
import { classNameOf, recordToBytes } from '../workspace/outside-versions.js';
import type { Task } from '../workspace/task.js';
import type { NewVersion } from '../workspace/versions.js';

export type ModelSource = string | Uint8Array | Model;

/** A model that was made elsewhere, looked at but not yet stored. */
export interface GivenModel extends Omit<NewVersion, 'trained'> {
  kind: ModelKind;
  classes: string[];
  /** An endpoint that the task may then call. */
  connection?: { address: string; keyVariable?: string };
}

// A name with a file's ending is a path, even one that does not exist.
const HUB_ID = /^\w[\w.-]*\/(?!.*\.(csv|tsv|txt|jsonl?|ndjson|xlsx|parquet|gz|stilltrue)$)\w[\w.-]*$/i;
const PROBE = 'This text only asks which classes there are.';

/** Undefined where the source is not a model, and so should be a file of predictions. */
export async function readGivenModel(
  source: ModelSource | readonly unknown[],
  options: OutsideOptions,
  context: WorkspaceContext,
): Promise<GivenModel | undefined> {
  if (source instanceof Uint8Array) return fromFile(source, 'a model file');
  if (typeof source !== 'string')
    return 'toBytes' in source ? fromFile(source.toBytes(), 'a model file') : undefined;
  if (isWebAddress(source)) return fromEndpoint(checkedAddress(source), options);
  const found = await stat(source).catch(() => undefined);
  if (found ? found.isDirectory() : HUB_ID.test(source)) {
    const {
      source: address,
      fingerprint,
      labels,
    } = await context.workspace.checkpoint(source, context.onProgress);
    return fromOutside({ kind: 'checkpoint', address, fingerprint }, labels, options);
  }
  const isFile =
    source.endsWith('.stilltrue') ||
    (found?.isFile() && hasModelMark(await buffer(createReadStream(source, { end: 63 }))));
  return isFile ? fromFile(await readModelFile(source), printable(source)) : undefined;
}

const digestOf = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');

function fromFile(file: Uint8Array, source: string): GivenModel {
  const { classes, summary } = modelFromBytes(file, source);
  const { encoder, features, rows: corpusRows } = summary;
  return {
    kind: 'built-in',
    file,
    classes,
    provenance: { origin: 'file', source, encoder, features, corpusRows, digest: digestOf(file) },
  };
}

async function fromEndpoint(address: string, options: OutsideOptions): Promise<GivenModel> {
  const { shape = /\/predict\/?$/.test(address) ? 'tei' : 'hugging-face', keyVariable } = options;
  const [scores] = await new Endpoint(address, shape, keyVariable).score([PROBE]);
  const given = fromOutside(
    { kind: 'endpoint', address, shape },
    scores.map(({ label }) => label),
    options,
  );
  return { ...given, connection: { address, keyVariable } };
}

function fromOutside(source: OutsideSource, labels: readonly string[], options: OutsideOptions): GivenModel {
  const rename = (options.rename ?? []).map((pair): [string, string] => {
    const [, label, name] = /^(.+?)\s*=\s*(.+)$/.exec(pair) ?? [];
    // An endpoint that gives only its top class has labels that we have not seen.
    if (name && (labels.length === 1 || labels.some((own) => classKey(own) === classKey(label))))
      return [label, name];
    throw new InputError(
      'usage',
      `${shown(pair)} does not rename one of the model's labels, which are ${shownList(labels)}.`,
      'Write it as in --rename LABEL_0=negative,LABEL_1=positive.',
    );
  });
  const stored: OutsideRecord = { ...source, rename, temperature: 1 };
  const file = recordToBytes(stored);
  // A new model can be deployed at an old address, and then only its name tells it apart.
  const digest = digestOf(Buffer.concat([file, Buffer.from(options.name ?? '')]));
  return {
    kind: source.kind,
    file,
    classes: [...new Set(labels.map((label) => classNameOf(stored, label)))],
    provenance: { origin: source.kind, source: source.address, digest },
  };
}

/** To be called inside `changeTask`, as it may add classes and a connection. */
export async function versionOf(
  task: Task,
  { classes, connection, ...given }: GivenModel,
  options: { name?: string; addClasses?: boolean },
): Promise<NewVersion> {
  const unknown = classes.filter((own) => task.classes.numberOf(own) === undefined);
  if (unknown.length === classes.length || (unknown.length > 0 && !options.addClasses))
    throw new InputError(
      'bad-model',
      `The model predicts ${shownList(unknown)}, but the task's classes are ${shownList(task.classes.names)}.`,
      given.kind === 'built-in'
        ? 'Use the same names for both. "stilltrue class" adds and renames classes.'
        : 'Match them with --rename, as in LABEL_0=negative,LABEL_1=positive.',
    );
  await writeClasses(task, unknown.reduce((grown, own) => grown.adding(own), task.classes).records);
  for (const own of unknown) await record(task, 'class-added', { name: own });
  if (connection) await writeConnection(task, connection.address, { keyVariable: connection.keyVariable });
  // It is taken to have learned from the training set, so that gates leave out near-duplicates of that.
  const { texts: trained } = await corpusOf(task);
  return {
    ...given,
    trained,
    provenance: { ...given.provenance, source: options.name ?? given.provenance.source },
  };
}

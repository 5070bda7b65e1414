import { InputError } from '../../base/errors.js';
import { printable, shown, shownList } from '../../base/shown.js';
import { Endpoint } from '../../classifier/outside/endpoint.js';
import {
  checkpointModel,
  type LabelScores,
  type OutsideModel,
  type OutsideRecord,
} from '../../classifier/outside/outside-model.js';
import { rounded } from '../../classifier/prediction.js';
import { tempered } from '../../classifier/recalibrate.js';
import { argmax } from '../../stats/vector.js';
import { readConnection } from '../../store/connections.js';
import { modelFile, type Prediction } from '../../store/models.js';
import { classKey } from '../../text/class-key.js';
import { commandOn, type Task } from './task.js';

export const recordToBytes = (record: OutsideRecord) => Buffer.from(JSON.stringify(record));

export async function readOutsideRecord(task: Task, version: number): Promise<OutsideRecord> {
  return JSON.parse(Buffer.from(await modelFile(task, version)).toString());
}

export async function openOutsideModel(task: Task, record: OutsideRecord): Promise<OutsideModel> {
  const { address } = record;
  if (record.kind === 'checkpoint') {
    const checkpoint = await task.workspace.checkpoint(address, task.onProgress, record.fingerprint);
    if (checkpoint.fingerprint === record.fingerprint) return checkpointModel(checkpoint);
    throw new InputError(
      'bad-model',
      `The checkpoint at ${printable(address)} has changed since it was added.`,
      'Put the old one back, and add the new one from another folder with "stilltrue model add".',
    );
  }
  const connection = await readConnection<{ keyVariable?: string }>(task, address);
  if (connection) return new Endpoint(address, record.shape, connection.keyVariable);
  throw new InputError(
    'conflict',
    `The endpoint ${printable(address)} came with an export, so no text is sent to it yet.`,
    `Allow it with "${commandOn(task, 'model add', [address])}", and the options that it was added with.`,
  );
}

export function classNameOf({ rename }: Pick<OutsideRecord, 'rename'>, label: string): string {
  return rename.find(([own]) => classKey(own) === classKey(label))?.[1] ?? label;
}

/** Matches an outside model's labels to the task's classes, by name. */
export function predictionReader(
  { classes }: Task,
  record: OutsideRecord,
): (given: LabelScores) => Prediction {
  const numbers = new Map<string, number>();
  const numberOf = (label: string) => {
    const number = numbers.get(label) ?? classes.numberOf(classNameOf(record, label));
    if (number === undefined)
      throw new InputError(
        'bad-model',
        `The model predicts ${shown(label)}, but the task's classes are ${shownList(classes.names)}.`,
        'Add it again with --rename, as in LABEL_0=negative,LABEL_1=positive.',
      );
    numbers.set(label, number);
    return number;
  };
  return (given) => {
    if (given.length === 1)
      return { class: numberOf(given[0].label), confidence: Math.min(1, given[0].score), scores: null };
    const own = new Float32Array(classes.records.length);
    for (const { label, score } of given) own[numberOf(label)] += score;
    const scores = Array.from(record.temperature === 1 ? own : tempered(own, record.temperature), rounded);
    return { class: argmax(own), confidence: Math.min(1, scores[argmax(own)]), scores };
  };
}

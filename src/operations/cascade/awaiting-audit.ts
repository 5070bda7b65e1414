import { membershipsOf } from '../../store/batches.js';
import { findTexts } from '../../store/texts.js';
import { storable } from '../import/arrival.js';
import { hashOfText } from '../import/join-texts.js';
import type { Task } from '../workspace/task.js';

/** For each text, whether an audit waits for its label, which must be given with no sight of the model's guess. */
export async function awaitingAudit(task: Task, texts: readonly string[]): Promise<boolean[]> {
  const hashes = texts.map((text) => hashOfText(storable(text)));
  const audited = (await findTexts(task, 'hash', hashes)).filter(({ role }) => role === 'audit');
  const places = await membershipsOf(
    task,
    audited.map(({ number }) => number),
  );
  const waiting = new Set(places.flatMap(({ text, answered }) => (answered ? [] : text)));
  const blind = new Set(audited.flatMap(({ number, hash }) => (waiting.has(number) ? hash : [])));
  return hashes.map((hash) => blind.has(hash));
}

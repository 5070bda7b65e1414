import { InputError } from '../../base/errors.js';
import { modelFromBytes, modelToBytes } from '../../classifier/model-file.js';
import { fitTemperature, withTemperature } from '../../classifier/recalibrate.js';
import { listBatches } from '../../store/batches.js';
import { modelFile, textsUsedBy } from '../../store/models.js';
import { answersOn, readAudit } from '../workspace/audits.js';
import { freshAudit } from '../workspace/fresh-audit.js';
import { readOutsideRecord, recordToBytes } from '../workspace/outside-versions.js';
import { commandOn, type Task } from '../workspace/task.js';
import { randomKey } from '../workspace/texts.js';
import { VersionClassifier } from '../workspace/version-classifier.js';
import { findVersion, type NewVersion, type Version } from '../workspace/versions.js';

const FEWEST_LABELS = 30;

/** The live model with its confidence refitted on half of the newest audit, which leaves the other half to gate it. */
export async function recalibrateLive(task: Task): Promise<NewVersion> {
  const version = await findVersion(task, task.live);
  if (version.kind === 'logged')
    throw new InputError(
      'usage',
      `Version ${task.live} is known only by its predictions, so it can't be recalibrated here.`,
      'Recalibrate it yourself, and add it with "stilltrue model add".',
    );
  const batch = await freshAudit(task, await listBatches(task));
  const sample = batch && (await readAudit(task, batch));
  const answers = sample ? await answersOn(task, sample, new VersionClassifier(task, version)) : [];
  const half = (sample?.rows ?? []).flatMap(({ text, label, probability }, at) => {
    const { predicted = 0, scores } = answers[at] ?? {};
    return label === undefined || !scores || randomKey(text.id, task.stored.seed, 3) < 0.5
      ? []
      : { predicted, scores, label, weight: 1 / probability, text };
  });
  if (half.length < FEWEST_LABELS)
    throw new InputError(
      'too-little-data',
      `Recalibrating takes a fresh audit with about ${2 * FEWEST_LABELS} labels or more.`,
      `Draw one with "${commandOn(task, 'sample', [], { for: 'audit' })}".`,
    );
  const temperature = fitTemperature(half);
  const { trained, tuned } = await textsUsedBy(task, task.live);
  return {
    kind: version.kind,
    file: await temperedFile(task, version, temperature),
    trained,
    tuned: [...new Set([...tuned, ...half.map(({ text }) => text.stored.number)])],
    provenance: {
      ...version.provenance,
      origin: 'recalibrated',
      source: `version ${task.live} at temperature ${temperature.toFixed(2)}`,
      digest: null,
    },
  };
}

async function temperedFile(
  task: Task,
  { version, kind }: Version,
  temperature: number,
): Promise<Uint8Array> {
  if (kind === 'built-in')
    return modelToBytes(withTemperature(modelFromBytes(await modelFile(task, version)), temperature));
  const record = await readOutsideRecord(task, version);
  return recordToBytes({ ...record, temperature: record.temperature * temperature });
}

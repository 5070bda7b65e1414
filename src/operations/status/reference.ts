import { type AuditFigures, estimateAudit, ongoing } from '../../evaluation/weighted-audit.js';
import type { Batch } from '../../store/batches.js';
import type { Selection } from '../../store/texts.js';
import { answersOn, plainSample, readAudit, type Sample, withAnswers } from '../workspace/audits.js';
import { auditsAmong, isFinished } from '../workspace/batches.js';
import { standingPromotions } from '../workspace/log.js';
import type { Task } from '../workspace/task.js';
import { examplesOf } from '../workspace/texts.js';
import type { VersionClassifier } from '../workspace/version-classifier.js';

const MOST_HISTORY = 5000;

/** What the live model is held to: the texts on which it was last shown to be right, and how right it was. */
export interface Reference {
  name: string;
  texts: Selection;
  figures?: AuditFigures;
  /** The audit that the figures come from. */
  audit?: Batch;
}

/**
 * The audit that it was promoted on; or else the test set, the history, or the first audit that can score it.
 * Training batches never serve, as they hold the hard texts.
 */
export async function referenceOf(
  task: Task,
  live: VersionClassifier,
  batches: readonly Batch[],
  isHistoryMemorised: () => Promise<boolean>,
): Promise<Reference> {
  const score = async (sample: Sample) =>
    estimateAudit(
      ongoing(sample.design),
      withAnswers(sample, await answersOn(task, sample, live)),
      task.classes.size,
    );
  const fromBatch = async (batch?: Batch): Promise<Reference | undefined> => {
    const sample = batch && (await readAudit(task, batch));
    const figures = sample && (await score(sample));
    if (!figures) return undefined;
    if (batch.purpose === 'test')
      return { name: sample.name, texts: { origin: 'history' }, figures: onAllRows(figures) };
    return {
      name: sample.name,
      texts: { origin: 'traffic', since: batch.since, until: batch.until },
      figures,
      audit: batch,
    };
  };
  const history: Reference = { name: 'the history', texts: { origin: 'history' } };
  const fromHistory = async () => {
    const examples = await examplesOf(task, history.texts, MOST_HISTORY);
    const figures = await score(await plainSample(task, history.name, examples));
    if (!figures || (live.kind !== 'built-in' && (await isHistoryMemorised()))) return undefined;
    return { ...history, figures: examples.length < MOST_HISTORY ? onAllRows(figures) : figures };
  };

  const promotedOn = (await standingPromotions(task)).at(-1)?.audit;
  let found =
    (await fromBatch(batches.find(({ number }) => number === promotedOn))) ??
    (await fromBatch(batches.find(({ purpose }) => purpose === 'test'))) ??
    (await fromHistory());
  for (const audit of auditsAmong(batches).filter(isFinished)) found ??= await fromBatch(audit);
  return found ?? history;
}

function onAllRows({ accuracy, macroF1, ...figures }: AuditFigures): AuditFigures {
  const basis = 'all-rows';
  return { ...figures, accuracy: { ...accuracy, basis }, macroF1: macroF1 && { ...macroF1, basis } };
}

import type { TextRow } from '../../base/text-row.js';
import type { Classifier } from '../../classifier/classifier.js';
import { isSaturated } from '../../drift/atc.js';
import { MOST_COMPARED } from '../../drift/compare-sides.js';
import { type Answered, estimateChange, type LabelFree } from '../../drift/label-free.js';
import { isEmpty } from '../../text/canonical.js';
import { answered } from './measure-labelled.js';
import type { Case, Subject } from './subject.js';

const FEWEST_ROWS = 20;

export interface CurrentEstimate extends LabelFree {
  /** The rows that `chances` are for. */
  rows: TextRow[];
}

/** The label-free estimate, where both sides have enough answers for one. */
export async function estimateCurrent(check: Case, subject: Subject): Promise<CurrentEstimate | undefined> {
  const { samples, encoder, notes, onProgress } = check;
  const before = await answered(subject, samples.examples.slice(0, 2 * MOST_COMPARED), check);
  const after = await answered(
    subject,
    samples.current.slice(0, MOST_COMPARED).filter(({ text }) => !isEmpty(text)),
    check,
  );
  if (Math.min(before.length, after.length) < FEWEST_ROWS) return undefined;

  const { classes } = subject.classifier;
  const labels = Int32Array.from(before, ({ row }) => classes.add(row.label));
  const saturated = [before, after].some((side) => isSaturated(side.map(({ answer }) => answer.confidence)));
  if (saturated && subject.model.kind === 'logged') {
    notes.push(
      'The logged confidence is missing or nearly always the same, so it says little about which predictions are right.',
    );
  }
  const estimateWith = async (witness?: Classifier) => {
    const columns = classes.names.map((name) => witness?.classes.find(name) ?? -1);
    const side = async (judged: typeof after): Promise<Answered> => {
      const opinions = await witness?.answer(
        judged.map(({ row }) => row),
        onProgress,
      );
      return {
        answers: judged.map(({ answer }) => answer),
        witness: opinions?.map((opinion) =>
          Float32Array.from(columns, (column) => opinion?.scores?.[column] ?? 0),
        ),
      };
    };
    return estimateChange(await side(before), labels, await side(after), classes.size);
  };

  const estimates = subject.rival ? [await estimateWith(subject.rival)] : [];
  // A witness of n-grams alone misses what most models miss, and ATC misses a model that is confidently
  // broken. Both err towards hope, so the lower is taken.
  const isConfident = [...before, ...after].every(({ answer }) => answer.confidence !== undefined);
  if (subject.rival ? !encoder && !saturated : isConfident || !saturated)
    estimates.push(await estimateWith());
  const [lowest] = estimates.sort((a, b) => a.change.accuracy - b.change.accuracy);
  return lowest && { ...lowest, rows: after.map(({ row }) => row) };
}

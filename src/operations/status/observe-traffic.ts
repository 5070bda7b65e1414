import { iso } from '../../base/calendar.js';
import { MOST_COMPARED } from '../../drift/compare-sides.js';
import type { Drift } from '../../drift/drift-result.js';
import { columnValue, strataOf } from '../../labelling/strata.js';
import { difference } from '../../stats/proportion.js';
import { lastNumber } from '../../store/bulk.js';
import { countTexts, type Selection } from '../../store/texts.js';
import { isEmpty } from '../../text/canonical.js';
import { ENCODE_TOKENS, withinBudget } from '../watch/encoded-rows.js';
import type { Task } from '../workspace/task.js';
import { strataColumns } from '../workspace/task-settings.js';
import { sampleOf, type Text, windowOf } from '../workspace/texts.js';
import type { LiveWatch } from '../workspace/watch-live.js';
import { type Look, Lookout } from './lookout.js';
import { observeStrata, type StratumTraffic } from './observe-strata.js';
import { observeWeeks, type WeekTraffic } from './observe-weeks.js';
import type { Reference } from './reference.js';
import type { TaskStatus } from './status-result.js';

// More texts than this would move no word statistic.
const SAMPLED = 20_000;

/** All that status knows without today's labels. It takes seconds to minutes, so it is stored. */
export interface Traffic extends Pick<TaskStatus, 'labelFree' | 'ratings' | 'versionChanges'> {
  sides: Record<'reference' | 'current', { rows: number; emptyTexts: number }>;
  /** The newest text that there was, and when. */
  seen: { text: number; time: number };
  drift: Drift;
  estimator: TaskStatus['current']['estimator'];
  estimatedOn: number;
  /** The share of the window's texts that the live model has no answer for. */
  unanswered: number;
  strata: StratumTraffic[];
  weeks: WeekTraffic[];
}

export async function observeTraffic(task: Task, watch: LiveWatch, reference: Reference): Promise<Traffic> {
  const { settings } = task;
  const seen = { text: await lastNumber(task, 'texts'), time: task.workspace.now() };
  const window = await windowOf(task);
  const old = await readSide(task, reference.texts);
  const fresh = await readSide(task, window ?? { origin: 'traffic' });
  // A stratum with a drift tolerance of its own is judged by that alone.
  const isGeneral = (strata: readonly string[]) =>
    strata.every((name) => settings.byStratum[name]?.minEffect === undefined);
  const [before, after] = [old, fresh].map(({ sample, strata }) =>
    sample.filter((_, at) => isGeneral(strata[at])),
  );
  const whole = {
    reference: before.slice(0, MOST_COMPARED),
    examples: [],
    current: after.slice(0, MOST_COMPARED),
  };
  const read = watch.encoder ? withinBudget(watch.encoder, whole, ENCODE_TOKENS) : whole;
  const oldLook: Look = { sample: old.sample, read: read.reference.length || MOST_COMPARED };
  const freshLook: Look = { sample: fresh.sample, read: read.current.length || MOST_COMPARED };
  const lookout = new Lookout(task, watch, reference, oldLook);

  // With nothing to compare, the reference need not be encoded.
  const drift = await lookout.compare(
    { ...oldLook, sample: after.length > 0 ? before : [] },
    { ...freshLook, sample: after },
  );
  const estimate = window && (await lookout.estimate(freshLook, drift));
  const rated = await lookout.contradictions(freshLook);
  const ratedBefore = rated && (await lookout.contradictions(oldLook));
  const looked = fresh.sample.slice(0, freshLook.read).filter(({ text }) => !isEmpty(text));
  const answers = await watch.classifier.answer(looked, task.onProgress);
  return {
    seen,
    sides: { reference: old.counts, current: fresh.counts },
    drift,
    labelFree: estimate ? { accuracy: estimate.accuracy, macroF1: estimate.macroF1 } : null,
    estimator: estimate?.estimator ?? null,
    estimatedOn: estimate?.rows.length ?? 0,
    unanswered: answers.filter((answer) => !answer).length / (answers.length || 1),
    ratings: rated
      ? {
          reference: ratedBefore?.rate ?? null,
          current: rated.rate,
          rated: rated.rated,
          rising: !!ratedBefore && difference(rated.rate, ratedBefore.rate).low > 0,
        }
      : null,
    versionChanges: settings.versionColumns.flatMap((column) => newValues(column, old.sample, fresh.sample)),
    strata: await observeStrata(lookout, old, fresh, drift),
    weeks: window ? await observeWeeks(lookout, window.until) : [],
  };
}

async function readSide(task: Task, selection: Selection) {
  const sample = await sampleOf(task, selection, SAMPLED);
  const rows = sample.length < SAMPLED ? sample.length : (await countTexts(task, selection)).texts;
  const emptyTexts = Math.round(
    (rows * sample.filter(({ text }) => isEmpty(text)).length) / (sample.length || 1),
  );
  return {
    sample,
    counts: { rows, emptyTexts },
    strata: await strataOf(sample, strataColumns(task.settings)),
  };
}

const MOST_FLAGGED = 10;

/** The values of a version column that the reference lacks. If it lacks the column, the first value is the old one. */
function newValues(
  column: string,
  before: readonly Text[],
  after: readonly Text[],
): Traffic['versionChanges'] {
  const known = new Set(before.flatMap((text) => columnValue(text, column) ?? []));
  const seen = new Map<string, { first: number; texts: number }>();
  for (const text of after.toSorted((a, b) => a.time - b.time || a.line - b.line)) {
    const value = columnValue(text, column);
    if (value === undefined) continue;
    if (known.size === 0) known.add(value);
    if (!known.has(value))
      seen.set(value, {
        first: seen.get(value)?.first ?? text.time,
        texts: (seen.get(value)?.texts ?? 0) + 1,
      });
  }
  return [...seen].slice(0, MOST_FLAGGED).map(([value, { first, texts }]) => ({
    column,
    value,
    firstSeen: iso(first),
    share: texts / after.length,
  }));
}

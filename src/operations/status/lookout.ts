import type { Estimate } from '../../base/estimate.js';
import { WEEKLY_SIGNIFICANCE } from '../../drift/change-test.js';
import type { Drift } from '../../drift/drift-result.js';
import { labelFreeFigures } from '../../drift/label-free.js';
import { contradictionRate, topOfScale } from '../../drift/ratings.js';
import type { Figures } from '../../evaluation/figures.js';
import { clamp, mean } from '../../stats/vector.js';
import { compareTexts, heldTexts } from '../watch/compare.js';
import type { Forecast } from '../watch/forecast.js';
import { answered } from '../watch/watched.js';
import type { Task } from '../workspace/task.js';
import type { Text } from '../workspace/texts.js';
import type { LiveWatch } from '../workspace/watch-live.js';
import type { Reference } from './reference.js';

/** A random sample in random order. The encoder and the model read the first `read` of it. */
export interface Look {
  sample: readonly Text[];
  read: number;
}

/** Looks at any part of the traffic as `check` looks at a file, against the live model's reference. */
export class Lookout {
  #start?: Promise<Forecast | undefined>;

  constructor(
    readonly task: Task,
    readonly watch: LiveWatch,
    readonly reference: Reference,
    readonly before: Look,
  ) {}

  compare(before: Look, after: Look, minimumEffect = this.task.settings.minEffect): Promise<Drift> {
    const { classifier, memorised } = this.watch;
    const untrusted = memorised && !this.reference.audit;
    return compareTexts(
      this.watch,
      { ...heldTexts(before.sample, before.read), untrusted },
      heldTexts(after.sample, after.read),
      {
        seed: this.task.stored.seed,
        minimumEffect,
        significance: WEEKLY_SIGNIFICANCE,
        sameScorer: classifier.kind !== 'built-in',
      },
    );
  }

  /** The reference's figures, moved by as much as the forecast differs between its texts and these. */
  async estimate(
    { sample, read }: Look,
    drift?: Drift,
  ): Promise<(Figures & Pick<Forecast, 'estimator' | 'rows'>) | undefined> {
    const { figures } = this.reference;
    if (!figures) return undefined;
    this.#start ??= this.watch.forecast(this.before.sample.slice(0, this.before.read));
    const [start, now] = [await this.#start, await this.watch.forecast(sample.slice(0, read))];
    if (!start || !now) return undefined;
    const fall = start.change.accuracy - now.change.accuracy;
    // On a new stratum ATC can reach nothing, but doubt alone is no evidence of doing worse than a guess.
    const room = Math.max(0, figures.accuracy.value - 1 / this.task.classes.size);
    const scale = now.estimator === 'atc' && fall > room ? room / fall : 1;
    const change = { accuracy: -fall * scale, macroF1: (now.change.macroF1 - start.change.macroF1) * scale };
    const shift = clamp(2 * (drift?.signals?.domainClassifier.value ?? 1) - 1);

    const moved = labelFreeFigures(
      { accuracy: figures.accuracy, macroF1: figures.macroF1 ?? figures.accuracy },
      figures.labelled,
      { ...now, change },
      shift,
    );
    return { ...moved, estimator: now.estimator, rows: now.rows };
  }

  async confidence({ sample, read }: Look): Promise<number | null> {
    const judged = await answered(this.watch, sample.slice(0, read), this.watch);
    const known = judged.flatMap(({ answer }) => answer.confidence ?? []);
    return known.length > 0 ? mean(known) : null;
  }

  async contradictions({ sample, read }: Look): Promise<{ rate: Estimate; rated: number } | undefined> {
    const scale = this.task.classes.scale(this.task.settings.order);
    const withRating = (texts: readonly Text[]) => texts.filter(({ stored }) => stored.rating !== null);
    if (!scale) return undefined;
    const top = topOfScale(
      withRating([...this.before.sample, ...sample]).map(({ stored }) => stored.rating ?? 0),
    );
    const judged = await answered(this.watch, withRating(sample).slice(0, read), this.watch);
    const found = contradictionRate(
      judged.map(({ row, answer }) => ({ rating: row.stored.rating ?? 0, predicted: answer.predicted })),
      scale,
      top,
    );
    return (
      found && {
        rate: { value: found.value, low: found.low, high: found.high, basis: 'label-free' },
        rated: found.rows,
      }
    );
  }
}

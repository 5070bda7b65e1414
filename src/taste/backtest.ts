import { DAY } from '../base/calendar.js';
import { InputError } from '../base/errors.js';
import type { OnProgress } from '../base/progress.js';
import { usualType } from '../base/taste-event.js';
import { count } from '../base/words.js';
import { hashString, salt } from '../stats/hash.js';
import { type Multiply, rowOf } from '../stats/matrix.js';
import { seededRandom } from '../stats/random.js';
import { topOf } from '../stats/top-list.js';
import { argmax } from '../stats/vector.js';
import { easeScores } from './ease.js';
import { eligibleFor } from './eligibility.js';
import type { EventLog } from './event-log.js';
import { cohortOf } from './history.js';
import { linksOf } from './links.js';
import { fitModel, PRIOR_MODEL, REFIT_GROWTH } from './model.js';
import { draw } from './odds.js';
import { casesAt, cutsOf, FEWEST_LIKES, marksOf, POPULAR_HALF_LIVES, RecentLikes, TOP } from './protocol.js';
import { type Manner, type Policy, Recommender } from './recommender.js';
import { Scene } from './scene.js';
import type { Shelf } from './shelf.js';

export const METHODS = ['ranker', 'slate', 'popular', 'ease', 'average'] as const;
export type Method = (typeof METHODS)[number];

/** How each method did for one user at one cut. */
export interface Outcome {
  user: string;
  cohort: number;
  confidence: number;
  marks: Record<Method, ReturnType<typeof marksOf>>;
}

export interface Backtest {
  manner: Manner;
  /** The end of the log. */
  last: number;
  window: number;
  seed: number;
  multiply: Multiply;
  onProgress?: OnProgress;
}

const LIMITS = { excludeSeen: true, knownOnly: true };

/**
 * Cuts the log at one moment for everyone, fits on the past, and ranks every unseen item against what each user
 * liked next. The first quarter of the cuts only chooses the half-life of "popular".
 */
export async function backtest(
  log: EventLog,
  shelf: Shelf,
  { manner, last, window, seed, multiply, onProgress }: Backtest,
) {
  const links = linksOf(log, last, shelf, manner, onProgress);
  const all = cutsOf(links, last, window);
  const folds = casesAt(all, window, log, shelf, manner).flatMap((cases, at) =>
    cases.length > 0 ? { cut: all[at], cases } : [],
  );
  const warmUp = Math.max(2, Math.floor(folds.length / 4));
  if (folds.length <= warmUp)
    throw new InputError(
      'too-little-data',
      `The log gives ${count(folds.length, 'cut')} at which a user with ${FEWEST_LIKES} likes goes on to like something new, and it takes 3.`,
      `Give a longer log, or a shorter --window than ${window / DAY} days.`,
    );
  const whole = new Recommender(new Scene(shelf, links), manner);
  // A refund rewrites the past, so such a log is linked anew at each cut.
  const hasRefunds = [...log.types.keys()].some((type) => usualType(type) === 'refund');
  const likes = new RecentLikes(shelf.size);
  let [record, model, fittedOn] = [POPULAR_HALF_LIVES.map(() => 0), PRIOR_MODEL, 0];
  const outcomes: Outcome[] = [];
  for (const [done, { cut, cases }] of folds.entries()) {
    const report = () => onProgress?.({ step: 'Scoring each cut', done, total: folds.length });
    const at = cut - 1;
    likes.advance(whole.scene.advance(at).graph, at);
    const recommender = hasRefunds
      ? new Recommender(new Scene(shelf, linksOf(log, at, shelf, manner)).advance(at), manner)
      : whole;
    const { scene } = recommender;
    const visitors = cases.map(({ user }) => recommender.visitor(user, log.eventsOf(user), at));
    if (done >= warmUp && scene.graph.size >= REFIT_GROWTH * fittedOn) {
      model = await fitModel(log, shelf, { at, rules: manner, excludeSeen: true, onProgress: report });
      fittedOn = scene.graph.size;
    }
    const liked = visitors.map(({ history }) =>
      history.responses.flatMap(({ item, liked }) => (liked ? item : [])),
    );
    const ease = done >= warmUp ? await easeScores(scene, liked, multiply) : undefined;
    const best = argmax(record);
    record = record.map((gain) => gain * 0.5 ** ((cut - (folds[done - 1]?.cut ?? cut)) / DAY / 730));
    const lists = likes.counts.map((counts) => topOf(counts, 3000));
    cases.forEach((own, row) => {
      report();
      const visitor = visitors[row];
      const eligible = eligibleFor(visitor, scene, LIMITS);
      const popular = lists.map((list) =>
        marksOf(
          list.filter((item) => eligible[item]),
          own,
        ),
      );
      record = record.map((gain, k) => gain + popular[k].ndcg);
      if (!ease) return;
      const random = seededRandom(salt(salt(hashString(own.user), seed), cut));
      const by = (policy: Policy) =>
        marksOf(
          draw(recommender.plan(visitor, model, { ...LIMITS, size: TOP, policy }).odds, random).items,
          own,
        );
      const byEase = topOf(rowOf(ease.scores, row), TOP, (column) => eligible[ease.items[column]] > 0);
      outcomes.push({
        user: own.user,
        cohort: cohortOf(at - visitor.history.joined),
        confidence: recommender.confidence(visitor, model),
        marks: {
          ranker: by('ranker'),
          slate: by('slate'),
          popular: popular[best],
          ease: marksOf(
            byEase.map((column) => ease.items[column]),
            own,
          ),
          average: by('average'),
        },
      });
    });
  }
  return { cuts: folds.slice(warmUp).map(({ cut }) => cut), outcomes };
}

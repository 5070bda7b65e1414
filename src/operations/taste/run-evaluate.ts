import { availableParallelism } from 'node:os';
import { DAY, iso } from '../../base/calendar.js';
import { loadMatrixProduct } from '../../encoder/matrix-product.js';
import { loadRuntime, mayRunNative } from '../../encoder/runtime.js';
import { Ratio } from '../../stats/ratio.js';
import { backtest, METHODS, type Method, type Outcome } from '../../taste/backtest.js';
import { COHORTS } from '../../taste/history.js';
import type { Context } from '../operation.js';
import { resultOn } from './catalogue.js';
import type { EvaluateInput, TasteEvaluation } from './evidence.js';
import { openPast } from './past.js';

type Mark = 'ndcg' | 'precision';

/** A method's mean mark, or with `over` its ratio to another's. */
function ratioOf(outcomes: readonly Outcome[], mark: Mark, method: Method, over?: Method): Ratio {
  const ratio = new Ratio();
  for (const { user, marks } of outcomes) ratio.add(user, marks[method][mark], over ? marks[over][mark] : 1);
  return ratio;
}

const meanOf = (outcomes: readonly Outcome[], mark: Mark, method: Method) => ({
  ...ratioOf(outcomes, mark, method).skewed(0),
  basis: 'all-rows' as const,
});

function against(outcomes: readonly Outcome[], mark: Mark, method: Method, over: Method) {
  const ratio = ratioOf(outcomes, mark, method, over);
  return ratio.bottom > 0 ? ratio.skewed(0) : null;
}

export async function runEvaluate(input: EvaluateInput, context: Context): Promise<TasteEvaluation> {
  const { log, shelf, manner, catalogue, last, notes, onProgress } = await openPast(input, context);
  const multiply = await loadMatrixProduct(
    await loadRuntime({ allowNative: mayRunNative(), threads: availableParallelism() }),
  );
  const { cuts, outcomes } = await backtest(log, shelf, {
    manner,
    last,
    window: input.window * DAY,
    seed: input.seed,
    multiply,
    onProgress,
  });
  const ndcg = (method: Method) => ratioOf(outcomes, 'ndcg', method).value;
  const bestBaseline = (['popular', 'ease', 'average'] as const).reduce((best, own) =>
    ndcg(own) > ndcg(best) ? own : best,
  );
  const marks = (method: Method) => ({
    ndcg: meanOf(outcomes, 'ndcg', method),
    precision: meanOf(outcomes, 'precision', method),
    ratio: against(outcomes, 'ndcg', method, bestBaseline),
  });
  const byConfidence = outcomes.toSorted((a, b) => a.confidence - b.confidence);
  return {
    ...resultOn(catalogue?.name ?? null, notes),
    cuts: cuts.map((cut) => iso(cut).slice(0, 10)),
    cases: outcomes.length,
    users: new Set(outcomes.map(({ user }) => user)).size,
    bestBaseline,
    methods: Object.fromEntries(
      METHODS.map((method) => [method, marks(method)]),
    ) as TasteEvaluation['methods'],
    cohorts: COHORTS.flatMap((cohort, at) => {
      const own = outcomes.filter((outcome) => outcome.cohort === at);
      return own.length === 0
        ? []
        : {
            cohort,
            cases: own.length,
            ranker: meanOf(own, 'ndcg', 'ranker'),
            popular: meanOf(own, 'ndcg', 'popular'),
          };
    }),
    confidence: (['bottom', 'middle', 'top'] as const).flatMap((third, at) => {
      const own = byConfidence.slice((at * outcomes.length) / 3, ((at + 1) * outcomes.length) / 3);
      if (own.length === 0) return [];
      return {
        third,
        from: own[0].confidence,
        precision: meanOf(own, 'precision', 'ranker'),
        lift: against(own, 'precision', 'ranker', 'popular'),
      };
    }),
  };
}

import { binomialAtMost } from '../stats/beta.js';
import { fisherAtLeast } from '../stats/fisher.js';

/** A label, on a text of a kind that is known without it: an anchor's class, or the model's prediction. */
export interface Marked {
  kind: number;
  label: number;
}

/** Texts of one kind get a label more often than they did. */
export interface Move {
  kind: number;
  label: number;
  before: number;
  after: number;
}

const FEWEST = 10;
const LEAST_MOVE = 0.1;

/** The clearest rise of a label within a kind, by Fisher's test, if it is beyond chance at `risk` over all of them. */
export function findMove(
  before: readonly Marked[],
  after: readonly Marked[],
  risk: number,
): Move | undefined {
  const tests = [...new Set(after.map(({ kind }) => kind))].flatMap((kind) => {
    const [old, fresh] = [before, after].map((side) => side.filter((own) => own.kind === kind));
    if (Math.min(old.length, fresh.length) < FEWEST) return [];
    return [...new Set([...old, ...fresh].map(({ label }) => label))]
      .filter((label) => label !== kind)
      .map((label) => {
        const [was, is] = [old, fresh].map((side) => side.filter((own) => own.label === label).length);
        return {
          move: { kind, label, before: was / old.length, after: is / fresh.length },
          chance: fisherAtLeast(is, fresh.length, was, old.length),
        };
      });
  });
  return clearest(tests, risk);
}

/** The same for texts that both sides labelled: `kind` is the old label. Labellers who are alike trade classes evenly. */
export function findTrade(pairs: readonly Marked[], risk: number): Move | undefined {
  const count = (kind: number, label?: number) =>
    pairs.filter((own) => own.kind === kind && (label ?? own.label) === own.label).length;
  const trades = new Map(
    pairs.filter(({ kind, label }) => kind !== label).map((own) => [`${own.kind} ${own.label}`, own]),
  );
  const tests = [...trades.values()].map(({ kind, label }) => {
    const [there, back] = [count(kind, label), count(label, kind)];
    return {
      move: { kind, label, before: 0, after: there / count(kind) },
      chance: binomialAtMost(back, there + back, 0.5),
    };
  });
  return clearest(tests, risk);
}

function clearest(tests: readonly { move: Move; chance: number }[], risk: number): Move | undefined {
  const found = tests.filter(
    ({ move, chance }) => chance <= risk / tests.length && move.after - move.before >= LEAST_MOVE,
  );
  return found.sort((a, b) => a.chance - b.chance)[0]?.move;
}

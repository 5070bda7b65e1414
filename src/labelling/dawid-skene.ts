import { softmax, sum } from '../stats/vector.js';

export interface Ballot {
  /** Absent where nobody knows who voted. All such votes are taken as one labeller's. */
  labeller?: string | null;
  label: number;
}

const [ROUNDS, TOLERANCE, FLOOR] = [100, 1e-5, 1e-10];

/**
 * The chance of each class for each text, learning each labeller's confusions along the way (Dawid and Skene 1979).
 * It starts from the shares of the votes, and stops where crowd-kit does. `known` classes are never revised.
 */
export function dawidSkene(
  texts: readonly (readonly Ballot[])[],
  classes: number,
  known: readonly (number | undefined)[] = [],
): Float64Array[] {
  // For each labeller and each answer that they have given, its chance under each true class.
  const tables = new Map<string, Map<number, Float64Array>>();
  const cells = texts.map((ballots) =>
    ballots.map(({ labeller, label }) => {
      const table = tables.get(labeller ?? '') ?? new Map<number, Float64Array>();
      const cell = table.get(label) ?? new Float64Array(classes);
      tables.set(labeller ?? '', table.set(label, cell));
      return cell;
    }),
  );
  const chances = texts.map((ballots, text) => {
    const own = new Float64Array(classes);
    if (known[text] === undefined) for (const { label } of ballots) own[label] += 1 / ballots.length;
    else own[known[text]] = 1;
    return own;
  });
  const votes = sum(texts.map(({ length }) => length));
  let priors = learn(chances, cells, tables);
  for (let [round, before] = [0, Number.NEGATIVE_INFINITY]; round < ROUNDS; round++) {
    for (const [text, own] of chances.entries()) {
      if (known[text] !== undefined) continue;
      own.set(priors);
      for (const cell of cells[text]) for (let k = 0; k < classes; k++) own[k] += cell[k];
      softmax(own);
    }
    priors = learn(chances, cells, tables);
    let bound = 0;
    for (const [text, own] of chances.entries())
      for (let k = 0; k < classes; k++) {
        for (const cell of cells[text]) bound += own[k] * (cell[k] + priors[k]);
        bound -= own[k] * Math.log(Math.max(own[k], FLOOR));
      }
    if (bound / votes - before < TOLERANCE) break;
    before = bound / votes;
  }
  return chances;
}

/** Fills the cells, and returns the classes' shares, all as logarithms. */
function learn(
  chances: readonly Float64Array[],
  cells: readonly Float64Array[][],
  tables: Map<string, Map<number, Float64Array>>,
): Float64Array {
  const priors = new Float64Array(chances[0]?.length ?? 0);
  for (const table of tables.values()) for (const cell of table.values()) cell.fill(0);
  for (const [text, own] of chances.entries())
    for (const total of [priors, ...cells[text]]) for (let k = 0; k < own.length; k++) total[k] += own[k];
  for (const table of tables.values())
    for (let k = 0; k < priors.length; k++) {
      let total = 0;
      for (const cell of table.values()) total += Math.max(cell[k], FLOOR);
      for (const cell of table.values()) cell[k] = Math.log(Math.max(cell[k], FLOOR) / total);
    }
  return priors.map((total) => Math.log(Math.max(total / chances.length, FLOOR)));
}

/** What each text's votes come to. It is always a class that somebody chose, and a tie goes to the later vote. */
export function combineVotes(
  texts: readonly (readonly Ballot[])[],
  classes: number,
  known?: readonly (number | undefined)[],
): number[] {
  return dawidSkene(texts, classes, known).map(
    (chances, text) =>
      texts[text].reduce((best, ballot) =>
        chances[ballot.label] >= chances[best.label] - 1e-9 ? ballot : best,
      ).label,
  );
}

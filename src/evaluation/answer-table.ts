import { logGamma } from '../stats/beta.js';
import { dirichlet } from '../stats/dirichlet.js';
import { pick, type Random } from '../stats/random.js';
import { softmax, sum } from '../stats/vector.js';

/** For each true class, how its texts were answered. The last column is abstaining. */
type Cells = number[][];

/** How an audit's texts were answered, overall and item by item. Plain JSON. */
export interface AnswerTable {
  cells: Cells;
  byItem: [item: string, cells: Cells][];
  /** Each class's share of the traffic. */
  shares: number[];
  /** The chance of each of `LIKENESSES`. */
  likeness: number[];
}

export interface AuditedAnswer {
  label: number;
  /** Undefined where it abstained. */
  answer?: number;
  weight: number;
  item?: string | null;
}

/** How alike items are answered: as if the overall table had been seen on so many of an item's own texts of a class. */
const LIKENESSES = [3, 6, 12, 24, 48, 96];
// Added to every cell, with one more for a right answer, so that what was never seen is not impossible.
const CELL_PRIOR = 0.25;

export function answerTable(rows: readonly AuditedAnswer[], classes: number): AnswerTable {
  const cells = cellsOf(rows, classes);
  const groups = new Map<string, AuditedAnswer[]>();
  for (const row of rows) if (row.item && !groups.get(row.item)?.push(row)) groups.set(row.item, [row]);
  const byItem = [...groups].map(([item, own]): [string, Cells] => [item, cellsOf(own, classes)]);
  const weightOf = (own: readonly AuditedAnswer[]) => sum(own.map(({ weight }) => weight));
  const chances = smoothed(cells).map((row) => row.map((cell) => cell / sum(row)));
  const evidence = LIKENESSES.map((likeness) =>
    sum(
      byItem.flatMap(([, own]) =>
        own.map((row, label) =>
          logChance(
            row,
            chances[label].map((chance) => chance * likeness),
          ),
        ),
      ),
    ),
  );
  return {
    cells,
    byItem,
    shares: cells.map((_, label) => weightOf(rows.filter((row) => row.label === label)) / weightOf(rows)),
    likeness: [...softmax(Float64Array.from(evidence))],
  };
}

/** One way in which an item's texts may be answered: near the overall table, and nearer its own audited texts. */
export function drawChances({ cells, byItem, likeness }: AnswerTable, item: string, random: Random): Cells {
  const [own, firmness] = [byItem.find(([name]) => name === item)?.[1], LIKENESSES[pick(likeness, random)]];
  return smoothed(cells).map((row, label) =>
    dirichlet(
      dirichlet(row, random).map((chance, answer) => firmness * chance + (own?.[label][answer] ?? 0)),
      random,
    ),
  );
}

/** Each row is scaled to what its weighted texts are worth as a simple random sample. */
function cellsOf(rows: readonly AuditedAnswer[], classes: number): Cells {
  return Array.from({ length: classes }, (_, label) => {
    const own = rows.filter((row) => row.label === label);
    const scale = sum(own.map(({ weight }) => weight)) / sum(own.map(({ weight }) => weight ** 2));
    const cells = new Array<number>(classes + 1).fill(0);
    for (const { answer = classes, weight } of own) cells[answer] += weight * scale;
    return cells;
  });
}

const smoothed = (cells: Cells) =>
  cells.map((row, label) => row.map((cell, answer) => cell + CELL_PRIOR + Number(answer === label)));

/** Of counts under a Dirichlet prior, less what does not depend on the prior. */
function logChance(counts: readonly number[], prior: readonly number[]): number {
  const rise = (from: number, by: number) => (by > 0 ? logGamma(from + by) - logGamma(from) : 0);
  return sum(counts.map((count, at) => rise(prior[at], count))) - rise(sum(prior), sum(counts));
}

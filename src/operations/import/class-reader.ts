import { InputError } from '../../base/errors.js';
import { shown, shownList } from '../../base/shown.js';
import type { LoggedPrediction } from '../../base/text-row.js';
import { count, list } from '../../base/words.js';
import { MOST_CLASSES } from '../../classifier/examples.js';
import { isSkip, nearestName } from '../../labelling/typed-labels.js';
import type { Prediction } from '../../store/models.js';
import type { TaskClasses } from '../../text/task-classes.js';
import { type Arrival, storable } from './arrival.js';

/** Looks up the classes that a file names. `grows` lets it add new ones, and `defines` takes even "skip" as one. */
export class ClassReader {
  readonly added: string[] = [];
  readonly #known = new Map<string, number>();

  constructor(
    public classes: TaskClasses,
    readonly file: string,
    readonly mode: 'fixed' | 'grows' | 'defines',
    readonly toAdd = 'pass --add-classes',
  ) {}

  /** Names several unknown labels at once, so that a vendor's file need not go back for each. */
  refuseUnknown(arrivals: readonly Arrival[]): void {
    if (this.mode !== 'fixed') return;
    const rows = new Map<string, number>();
    for (const { labels, line } of arrivals)
      for (const { name, kind } of labels)
        if (name !== null && kind !== 'aside' && !rows.has(name)) rows.set(name, line);
    const unknown = [...rows].filter(
      ([name]) => this.classes.numberOf(storable(name)) === undefined && !isSkip(name),
    );
    if (unknown.length < 2) return;
    throw new InputError(
      'bad-value',
      `${this.file} has labels that are not classes: ${list(
        unknown.map(([name, line]) => `${shown(name)} in row ${line}`),
        10,
      )}. The classes are ${shownList(this.classes.names)}.`,
      'Correct them, or pass --add-classes if they are new classes.',
    );
  }

  /** Null for a skip. */
  label(name: string | null, line: number): number | null {
    if (name === null) return null;
    const isKnown = this.#known.has(name) || this.classes.numberOf(name) !== undefined;
    return !isKnown && this.mode !== 'defines' && isSkip(name) ? null : this.#numberOf(name, line, 'label');
  }

  prediction({ prediction, confidence, scores }: LoggedPrediction, line: number): Prediction {
    const predicted = this.#numberOf(prediction, line, 'prediction');
    const entries = Object.entries(scores ?? {}).map(([name, score]) => [
      this.#numberOf(name, line, 'score for'),
      score,
    ]);
    const byNumber = new Array<number>(this.classes.records.length).fill(0);
    for (const [number, score] of entries) byNumber[number] += score;
    return { class: predicted, confidence: confidence ?? null, scores: scores ? byNumber : null };
  }

  #numberOf(name: string, line: number, what: string): number {
    const number =
      this.#known.get(name) ?? this.classes.numberOf(storable(name)) ?? this.#add(storable(name), line, what);
    this.#known.set(name, number);
    return number;
  }

  #add(name: string, line: number, what: string): number {
    const { names, records } = this.classes;
    if (this.mode === 'fixed') {
      const meant = nearestName(name, names);
      const hint =
        meant === undefined ? `The classes are ${shownList(names)}.` : `It is close to ${shown(meant)}.`;
      const problem = `Row ${line} of ${this.file} has the ${what} ${shown(name)}, which is not a class. ${hint}`;
      throw new InputError('bad-value', problem, `Correct it, or ${this.toAdd} if it is a new class.`);
    }
    if (records.length >= MOST_CLASSES) {
      const problem = `${this.file} makes over ${count(MOST_CLASSES, 'class', 'classes')}, such as ${shown(name)}.`;
      throw new InputError(
        'over-limit',
        problem,
        'Name the column of classes with --label-column, or merge some.',
      );
    }
    this.classes = this.classes.adding(name);
    this.added.push(name);
    return records.length;
  }
}

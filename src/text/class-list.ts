import { classKey } from './class-key.js';

const SENTIMENT_SCALE = [
  ['very negative', 'strongly negative'],
  ['negative', 'neg'],
  ['somewhat negative'],
  ['neutral', 'neu', 'mixed'],
  ['somewhat positive'],
  ['positive', 'pos'],
  ['very positive', 'strongly positive'],
];

/** A task's classes, numbered. A name is found however it is spelled. */
export class ClassList {
  readonly names: string[] = [];
  readonly #byKey = new Map<string, number>();
  readonly #bySpelling = new Map<string, number>();

  /** Numbers classes as they first appear, so that their names decide nothing. Each takes its commonest spelling. */
  static of(labels: Iterable<string>): ClassList {
    const uses = new Map<string, number>();
    for (const label of labels) uses.set(label, (uses.get(label) ?? 0) + 1);
    const classes = new ClassList();
    for (const [label, used] of uses) {
      const index = classes.add(label);
      if (used > (uses.get(classes.names[index]) ?? 0)) classes.names[index] = label;
    }
    return classes;
  }

  get size(): number {
    return this.names.length;
  }

  /** The class's number, or -1. */
  find(label: string): number {
    return this.#bySpelling.get(label) ?? this.#byKey.get(classKey(label)) ?? -1;
  }

  /** The class's number, which is the next one if the class is new. */
  add(label: string): number {
    let index = this.find(label);
    if (index < 0) {
      index = this.names.push(label) - 1;
      this.#byKey.set(classKey(label), index);
    }
    this.#bySpelling.set(label, index);
    return index;
  }
}

/** The names from lowest to highest, where they are numbers (`4`, `4 stars`) or the usual words for sentiment. */
export function naturalOrder(names: readonly string[]): string[] | undefined {
  // Many numbers are codes for topics or intents, not a scale.
  if (names.length > 11) return undefined;
  const ranks = new Map(names.map((name) => [name, rankOf(classKey(name).replaceAll('_', ' '))]));
  if (new Set(ranks.values()).size < names.length || [...ranks.values()].some(Number.isNaN)) return undefined;
  return [...ranks].sort((a, b) => a[1] - b[1]).map(([name]) => name);
}

/** The order in which to show classes. */
export function displayOrder(names: readonly string[]): string[] {
  return naturalOrder(names) ?? names.toSorted(new Intl.Collator('en', { numeric: true }).compare);
}

function rankOf(key: string): number {
  if (/^[+-]?\d+(\.\d+)?( stars?)?$/.test(key)) return Number.parseFloat(key);
  const step = SENTIMENT_SCALE.findIndex((words) => words.includes(key));
  return step < 0 ? Number.NaN : step;
}

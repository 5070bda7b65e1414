import { groupBy } from '../../base/group-by.js';
import { voterOf } from '../../labelling/settle-labels.js';
import { type Member, membershipsOf, relabelBatches, updateMembers } from '../../store/batches.js';
import { type Lease, updateLeases } from '../../store/leases.js';
import type { Row } from '../../store/rows.js';
import type { Task } from '../workspace/task.js';

type Label = Omit<Row<'labels'>, 'number' | 'time'>;

/** The places in batches, and the leases, that some texts' labels may fill. */
export class Awaited {
  /** How many of them have been filled. */
  filled = 0;
  readonly #changed = new Set<Member>();
  readonly #done = new Set<number>();

  private constructor(
    readonly task: Task,
    readonly places: Map<number, Member[]>,
    readonly relabelling: Set<number>,
  ) {}

  static async of(task: Task, texts: readonly number[]): Promise<Awaited> {
    return new Awaited(
      task,
      groupBy(await membershipsOf(task, texts), ({ text }) => text),
      new Set(await relabelBatches(task)),
    );
  }

  /** The relabelling batch that a label answers, even one that has come back without its `draw`. */
  checkedIn(text: number, batch: number | null): number | undefined {
    if (batch !== null) return this.relabelling.has(batch) ? batch : undefined;
    const waiting = (this.places.get(text) ?? []).filter(({ answered }) => !answered);
    return waiting.every((place) => this.relabelling.has(place.batch)) ? waiting[0]?.batch : undefined;
  }

  /** Tells whether anything was waiting for the label. `earlier` are the text's other labels. */
  take(label: Label, earlier: readonly Label[], lease?: Lease): boolean {
    const before = this.filled;
    const places = (this.places.get(label.text) ?? []).filter(({ batch }) =>
      label.kind === 'check' ? batch === label.batch : !this.relabelling.has(batch),
    );
    const isAnother =
      voterOf(label) !== null &&
      !earlier.some((other) => other.batch === label.batch && voterOf(other) === voterOf(label));
    for (const place of label.kind === 'aside' ? [] : places) {
      if (!place.answered) place.answered = 1;
      else if (place.batch === label.batch && place.extra > 0 && isAnother) place.extra--;
      else continue;
      this.#changed.add(place);
      this.filled++;
    }
    if (lease && !lease.done && !this.#done.has(lease.number)) {
      this.#done.add(lease.number);
      this.filled++;
    }
    return this.filled > before;
  }

  async save(): Promise<void> {
    await updateMembers(this.task, [...this.#changed]);
    await updateLeases(this.task, [...this.#done], { done: 1 });
  }
}

import { InputError } from '../../base/errors.js';
import { count } from '../../base/words.js';
import { plainDesign } from '../../evaluation/weighted-audit.js';
import { addBatch } from '../../store/batches.js';
import type { Row } from '../../store/rows.js';
import { updateTexts } from '../../store/texts.js';
import { isEmpty } from '../../text/canonical.js';
import type { Task } from '../workspace/task.js';
import type { Joined } from './join-texts.js';

const MOST_ROWS = 100_000;

/** Collects labelled rows that the user vouches for as a random sample, and makes a finished batch of them. */
export class OwnSample {
  readonly #texts = new Map<number, Pick<Row<'texts'>, 'time' | 'role'>>();

  get size(): number {
    return this.#texts.size;
  }

  readonly add = (joined: readonly Joined[]): void => {
    if (joined.some(({ arrival }) => arrival.labels[0]?.isStandIn))
      throw new InputError(
        'bad-audit',
        "These labels are the cascade's own answers, which can't measure it.",
        'Have people label an audit.',
      );
    for (const { arrival, text } of joined)
      if (arrival.labels.length > 0 && !(arrival.drawn ?? arrival.lease) && !isEmpty(text.text))
        this.#texts.set(text.number, { time: text.time, role: text.role });
    if (this.#texts.size > MOST_ROWS)
      throw new InputError(
        'over-limit',
        `An audit or a test set takes up to ${count(MOST_ROWS, 'labelled row')}.`,
        'Give a random sample of them.',
      );
  };

  async save(task: Task, purpose: 'audit' | 'test'): Promise<void> {
    if (this.#texts.size === 0) return;
    const { design, membership } = plainDesign(this.#texts.size);
    const times = Float64Array.from(this.#texts.values(), ({ time }) => time).sort();
    const span = { since: times[0] - 1, until: times[times.length - 1] };
    const members = [...this.#texts.keys()].map((text) => ({
      ...membership,
      text,
      reason: null,
      answered: 1 as const,
    }));
    await addBatch(
      task,
      { purpose, time: task.workspace.now(), ...span, version: task.live || 1, design: { ...design } },
      members,
    );
    const free = [...this.#texts].filter(([, { role }]) => role === null || role === 'train');
    await updateTexts(
      task,
      free.map(([number]) => number),
      { role: 'audit' },
    );
  }
}

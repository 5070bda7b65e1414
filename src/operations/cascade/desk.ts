import { Batcher } from '../../base/batcher.js';
import { toJson } from '../../formats/tabulate.js';
import { postToInbox } from '../../store/inbox.js';
import type { Row } from '../../store/rows.js';
import { findTask } from '../../store/tasks.js';
import { findTexts } from '../../store/texts.js';
import type { Arrival } from '../import/arrival.js';
import type { OpenWorkspace } from '../workspace/open-workspace.js';
import { openTask } from '../workspace/task.js';
import { Cascade, type Seen } from './cascade.js';
import type { Served } from './store-served.js';

export type Asked = Arrival & { modelOnly?: boolean };

export interface Looked {
  cascade: Cascade;
  seen: Seen;
  /** The text that has its id already, if one does. */
  stored?: Row<'texts'>;
}

// Two batches at once keep the encoder's workers busy while this thread finishes one.
const LOOKING = { atOnce: 2, items: 256, gathers: true };
const RECENT_IDS = 100_000;
const RECORDING = { atOnce: 1, items: 2000 };

/** Keeps each task's cascade ready, and joins concurrent requests into one model call and one commit. */
export class Desk {
  readonly #tasks = new Map<string, { batcher: Batcher<Asked, Looked>; latest?: Promise<Cascade> }>();
  #claims = [new Map<string, number>(), new Map<string, number>()];
  readonly #recorder: Batcher<string, never>;

  constructor(readonly workspace: OpenWorkspace) {
    this.#recorder = new Batcher(
      async (served) => postToInbox(workspace.serving, served).then(() => []),
      RECORDING,
    );
  }

  look(name: string, texts: readonly Asked[]): Promise<Looked[]> {
    return this.#placeOf(name).batcher.add(texts);
  }

  /** Takes an id for a text, and tells whether it was free. It may be a moment before the task has the text. */
  claim(task: number, id: string, hash: number): boolean {
    const key = `${task} ${id}`;
    const holder = this.#claims[0].get(key) ?? this.#claims[1].get(key) ?? hash;
    if (this.#claims[0].size === RECENT_IDS) this.#claims = [new Map(), this.#claims[0]];
    this.#claims[0].set(key, holder);
    return holder === hash;
  }

  /** Resolves once the answers are on disk. */
  async record(served: readonly Served[]): Promise<void> {
    await this.#recorder.add(served.map(toJson));
  }

  /** The task is read again for every batch, so a promotion in any process holds from the very next request. */
  async cascadeOf(name: string): Promise<Cascade> {
    const { workspace } = this;
    const stored = await findTask(workspace.db, name);
    const place = this.#placeOf(name);
    const before = place.latest;
    place.latest = (async () => {
      const old = await before?.catch(() => undefined);
      if (old && stored && old.task.task === stored.id && old.task.stored.revision >= stored.revision)
        return old;
      return Cascade.open(await openTask(name, { workspace }), old);
    })();
    if (!stored) this.#tasks.delete(name);
    return place.latest;
  }

  #placeOf(name: string) {
    const place = this.#tasks.get(name) ?? {
      batcher: new Batcher((texts: Asked[]) => this.#look(name, texts), LOOKING),
    };
    this.#tasks.set(name, place);
    return place;
  }

  async #look(name: string, texts: readonly Asked[]): Promise<Looked[]> {
    const cascade = await this.cascadeOf(name);
    const ids = texts.flatMap(({ id }) => id || []);
    const [seen, stored] = await Promise.all([cascade.see(texts), findTexts(cascade.task, 'id', ids)]);
    const byId = new Map(stored.map((text) => [text.id, text]));
    return texts.map(({ id }, at) => ({ cascade, seen: seen[at], stored: byId.get(id) }));
  }
}

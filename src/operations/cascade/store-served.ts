import { insertAll } from '../../store/bulk.js';
import { emptyInbox } from '../../store/inbox.js';
import type { Prediction } from '../../store/models.js';
import type { Row } from '../../store/rows.js';
import { findTexts } from '../../store/texts.js';
import type { Arrival } from '../import/arrival.js';
import { hashOfText, TextJoiner } from '../import/join-texts.js';
import type { OpenWorkspace } from '../workspace/open-workspace.js';
import { changeTask, type Task } from '../workspace/task.js';

/** An answered text, as it waits in the inbox. */
export interface Served {
  task: number;
  text: Pick<Arrival, 'id' | 'text' | 'time' | 'language' | 'item' | 'rating' | 'metadata'>;
  answer: Omit<Row<'answers'>, 'text'>;
  /** An outside model's, which could not be had again for nothing. */
  prediction?: Prediction;
}

/** Moves answered texts from the inbox into their tasks' traffic. */
export function storeServed(workspace: OpenWorkspace): Promise<void> {
  return emptyInbox<Served>(workspace.serving, async (all) => {
    for (const task of new Set(all.map(({ task }) => task))) {
      const own = all.filter((served) => served.task === task);
      // A new revision for every second's traffic would never let a status stand.
      await changeTask({ workspace, db: workspace.db, task }, (locked) => store(locked, own), {
        isQuiet: true,
      });
    }
  });
}

async function store(task: Task, served: readonly Served[]): Promise<void> {
  const known = await findTexts(
    task,
    'id',
    served.map(({ text }) => text.id),
  );
  const hashes = new Map(known.map(({ id, hash }) => [id, hash]));
  const arrivals = served.map(({ text }, line): Arrival => {
    const hash = hashOfText(text.text);
    if (!hashes.has(text.id)) hashes.set(text.id, hash);
    // Two texts that took one id in two processes at once have both been answered, so both are kept.
    const id = hashes.get(text.id) === hash ? text.id : `${text.id.slice(0, 400)}~${hash.toString(36)}`;
    return { ...text, id, line, origin: 'traffic', labels: [] };
  });
  const joined = await new TextJoiner(task, 'the answers', 'texts').join(arrivals);
  const numbered = served.map((own, at) => ({ ...own, text: joined[at].text.number }));
  await insertAll(
    task,
    'answers',
    numbered.map(({ answer, text }) => ({ ...answer, text })),
  );
  await insertAll(
    task,
    'predictions',
    numbered.flatMap(({ prediction, answer: { version }, text }) =>
      prediction ? { ...prediction, version, text } : [],
    ),
  );
}

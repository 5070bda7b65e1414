import { count } from '../../base/words.js';
import { hashString, salt } from '../../stats/hash.js';
import { writeClasses } from '../../store/tasks.js';
import { updateTexts } from '../../store/texts.js';
import { redeemTickets } from '../queue/tickets.js';
import type { Task } from '../workspace/task.js';
import type { Arrivals } from './arrival.js';
import { ClassReader } from './class-reader.js';
import { type Joined, TextJoiner } from './join-texts.js';
import { LabelWriter } from './store-labels.js';
import { storePredictions } from './store-predictions.js';

export interface IngestOptions {
  classes: ClassReader['mode'];
  /** The version that any logged predictions belong to. Without one they are not stored. */
  version?: number;
  /** Takes the predictions for stored texts, and nothing else. */
  predictionsOnly?: boolean;
  /** Lets the arrivals' times and predictions replace stored ones. */
  correct?: boolean;
  onJoined?(joined: readonly Joined[]): void;
}

export type Ingested = Awaited<ReturnType<typeof ingest>>;

/** Writes arrivals into a task. To be called inside `changeTask`, which makes it all or nothing. */
export async function ingest(task: Task, source: Arrivals, options: IngestOptions) {
  const { version, predictionsOnly, correct } = options;
  const texts = new TextJoiner(task, source.name, predictionsOnly ? 'answers' : 'texts');
  const classes = new ClassReader(task.classes, source.name, options.classes);
  const labels = new LabelWriter(task, classes);
  const tally = {
    rows: 0,
    joined: 0,
    logged: 0,
    predictions: 0,
    contradicted: 0,
    misdated: 0,
    drawn: 0,
    drawnWithLabel: 0,
  };
  // A sum, so that the order of the rows does not count.
  let digest = 0;
  for await (const chunk of source.chunks()) {
    const arrivals = await redeemTickets(task, chunk, source.name);
    const joined = await texts.join(arrivals);
    tally.rows += arrivals.length;
    tally.joined += joined.length;
    tally.drawn += arrivals.filter(({ drawn, lease }) => drawn ?? lease).length;
    tally.drawnWithLabel += arrivals.filter(
      ({ drawn, lease, labels }) => (drawn ?? lease) && labels.length > 0,
    ).length;
    if (!predictionsOnly) {
      classes.refuseUnknown(arrivals);
      await labels.write(joined);
    }
    for (const { arrival, text } of joined) {
      const said = JSON.stringify([
        arrival.id,
        arrival.time,
        arrival.role,
        arrival.labels,
        ...(arrival.lease ? [arrival.lease.number] : []),
        arrival.logged?.prediction,
        arrival.logged?.confidence,
      ]);
      digest = (digest + (salt(hashString(said), text.hash) % 2 ** 52)) % 2 ** 52;
    }
    const misdated = joined.filter(({ arrival, text }) => (arrival.time ?? text.time) !== text.time);
    // Beside a label or a prediction, a date is often that of the answer.
    tally.misdated += misdated.filter(
      ({ arrival }) => correct || !(arrival.logged ?? arrival.labels[0]),
    ).length;
    for (const { arrival, text } of correct ? misdated : [])
      await updateTexts(task, [text.number], { time: arrival.time });
    tally.logged += joined.filter(({ arrival }) => arrival.logged).length;
    if (version) {
      const { added, contradicted } = await storePredictions(task, joined, classes, { version, correct });
      tally.predictions += added;
      tally.contradicted += contradicted;
    }
    options.onJoined?.(joined);
  }
  if (classes.added.length > 0) await writeClasses(task, classes.classes.records);
  await labels.finish();

  const notes = [...source.notes()];
  if (texts.undated > 0)
    notes.push(
      `${source.name} has ${count(texts.undated, 'text')} with no time. Each was dated as the newest text up to it.`,
    );
  if (tally.contradicted > 0)
    notes.push(
      `For ${count(tally.contradicted, 'text')}, version ${version} had logged another prediction, which stands. To replace it, add --correct; for a new model, use "stilltrue model add".`,
    );
  if (tally.misdated > 0 && !correct)
    notes.push(
      `For ${count(tally.misdated, 'text')}, another time is stored, which stands. To replace it, add --correct.`,
    );
  const { onAnchors, rightOnAnchors, overruled, disputed } = labels.tally;
  if (disputed > 0)
    notes.push(`Sent ${count(disputed, 'text')} to the experts: see "stilltrue queue disputes".`);
  if (overruled > 0)
    notes.push(`For ${count(overruled, 'text')}, an expert's ruling stands. To replace it, add --ruling.`);
  if (onAnchors > 0)
    notes.push(
      `Of ${count(onAnchors, 'answer')} to anchors, ${rightOnAnchors} matched. The known answers stand; to change one, import it with --role anchor.`,
    );
  return {
    ...tally,
    ...labels.tally,
    texts: texts.added,
    classesAdded: classes.added,
    classes: classes.classes,
    digest: digest.toString(36),
    notes,
  };
}

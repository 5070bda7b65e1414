import { DAY } from '../../base/calendar.js';
import type { TextRow } from '../../base/text-row.js';
import { isExample } from '../../classifier/examples.js';
import { hashString, salt } from '../../stats/hash.js';
import type { Row } from '../../store/rows.js';
import { edgeTime, findTexts, type Selection, type Span, sampleTexts } from '../../store/texts.js';
import type { Task } from './task.js';

/** A stored text, in the form that models and statistics take. */
export interface Text extends TextRow {
  time: number;
  stored: Row<'texts'>;
}
export type LabelledText = Text & { label: string };

/** The share of traffic, by rank, that training batches never pick, so that audits always have a fair frame. */
export const AUDIT_RESERVE = 0.25;

/** A number from 0 to 1 that depends on an id and the given numbers alone. */
export function randomKey(id: string, ...seeds: number[]): number {
  return seeds.reduce(salt, hashString(id)) / 2 ** 53;
}

export function toText({ classes }: Pick<Task, 'classes'>, stored: Row<'texts'>): Text {
  const { id, number, text, time, language, rating, item, metadata } = stored;
  const label = stored.class === null ? undefined : classes.nameOf(stored.class);
  return {
    id,
    line: number,
    text,
    time,
    label,
    language: language ?? undefined,
    rating,
    item,
    metadata: metadata ?? {},
    stored,
  };
}

/** A simple random sample, in random order. */
export async function sampleOf(task: Task, selection: Selection, size: number): Promise<Text[]> {
  return (await sampleTexts(task, selection, size)).map((stored) => toText(task, stored));
}

export async function examplesOf(task: Task, selection: Selection, size: number): Promise<LabelledText[]> {
  return (await sampleOf(task, { ...selection, labelled: true }, size)).filter((text): text is LabelledText =>
    isExample(text),
  );
}

/** In the order of `numbers`. */
export async function textsAt(task: Task, numbers: readonly number[]): Promise<Text[]> {
  const found = new Map((await findTexts(task, 'number', numbers)).map((stored) => [stored.number, stored]));
  return numbers.flatMap((number) => {
    const stored = found.get(number);
    return stored ? toText(task, stored) : [];
  });
}

/** The rolling window. It ends at the newest text, not by the clock, so that old files behave as new ones do. */
export async function windowOf(task: Task): Promise<(Span & { origin: 'traffic' }) | undefined> {
  const until = await edgeTime(task, { origin: 'traffic' }, 'max');
  return until === undefined
    ? undefined
    : { origin: 'traffic', since: until - task.settings.windowDays * DAY, until };
}

import { InputError } from '../../base/errors.js';
import { shown, shownList } from '../../base/shown.js';
import { writeSettings } from '../../store/tasks.js';
import { classKey } from '../../text/class-key.js';
import { record } from './log.js';
import { changeTask, type Task } from './task.js';
import type { Settings } from './task-settings.js';

// A task's lists of named things.
const NOUNS = { rules: 'rule', aspects: 'aspect' } as const;
type List = keyof typeof NOUNS;

const MOST = 100;

const placeOf = (entries: readonly { name: string }[], name: string) =>
  entries.findIndex((own) => classKey(own.name) === classKey(name));

/** Adds an entry at the end, or puts it in the place of the one with its name. */
export function putNamed<Own extends List>(
  task: Task,
  list: Own,
  entry: Settings[Own][number],
): Promise<Settings[Own]> {
  return change(task, list, { did: 'Set', name: entry.name }, (entries) => {
    const at = placeOf(entries, entry.name);
    if (at >= 0) return entries.with(at, entry);
    if (entries.length < MOST) return [...entries, entry];
    throw new InputError('over-limit', `A task has up to ${MOST} ${list}.`, 'Remove one, or join two.');
  });
}

export function removeNamed<Own extends List>(task: Task, list: Own, name: string): Promise<Settings[Own]> {
  return change(task, list, { did: 'Removed', name }, (entries) => {
    const at = placeOf(entries, name);
    if (at >= 0) return entries.toSpliced(at, 1);
    const others =
      entries.length > 0 ? `Its ${list} are ${shownList(entries.map((own) => own.name))}.` : 'It has none.';
    throw new InputError('not-found', `The task has no ${NOUNS[list]} ${shown(name)}.`, others);
  });
}

function change<Own extends List>(
  opened: Task,
  list: Own,
  event: { did: 'Set' | 'Removed'; name: string },
  changed: (entries: readonly { name: string }[]) => { name: string }[],
): Promise<Settings[Own]> {
  return changeTask(opened, async (task) => {
    const entries = changed(task.settings[list]);
    await writeSettings(task, { ...task.stored.settings, [list]: entries });
    await record(task, 'configured', { ...event, what: NOUNS[list] });
    return entries as Settings[Own];
  });
}

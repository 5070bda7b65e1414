import { InputError } from '../../base/errors.js';
import { shown, shownList } from '../../base/shown.js';
import type { Scope } from '../../store/schema.js';
import { listTasks, nextRevision, readClasses, readTask, type StoredTask } from '../../store/tasks.js';
import { TaskClasses } from '../../text/task-classes.js';
import { commandLine } from '../command-line.js';
import type { Next } from '../fields.js';
import type { WorkspaceContext } from '../operation.js';
import type { Step } from './steps.js';
import { type Settings, withDefaults } from './task-settings.js';

/** A task as it stood when it was opened. */
export interface Task extends Scope, WorkspaceContext {
  name: string;
  stored: StoredTask;
  /** The live version; 0 while the task is being made. */
  live: number;
  settings: Settings;
  classes: TaskClasses;
}

export async function openTask(name: string, context: WorkspaceContext): Promise<Task> {
  const { db } = context.workspace;
  const tasks = (await listTasks(db)).filter(({ live }) => live !== null);
  const stored = tasks.find((task) => task.name === name);
  if (stored) return describeTask({ ...context, db, task: stored.id }, stored);
  throw new InputError(
    'not-found',
    `The workspace has no task ${shown(name)}.`,
    tasks.length > 0
      ? `Its tasks are ${shownList(tasks.map((task) => task.name))}.`
      : 'Make one with "stilltrue init", or name another workspace with --workspace.',
  );
}

export async function openTasks(context: WorkspaceContext): Promise<Task[]> {
  const { db } = context.workspace;
  const stored = (await listTasks(db)).filter(({ live }) => live !== null);
  return Promise.all(stored.map((own) => describeTask({ ...context, db, task: own.id }, own)));
}

async function describeTask(scope: Scope & WorkspaceContext, stored: StoredTask): Promise<Task> {
  const classes = new TaskClasses(await readClasses(scope));
  return {
    ...scope,
    stored,
    name: stored.name,
    live: stored.live ?? 0,
    settings: withDefaults(stored.settings),
    classes,
  };
}

/** The task as it stands now, even one that is still being made. */
export async function reopen(scope: Scope & WorkspaceContext): Promise<Task> {
  return describeTask(scope, await readTask(scope));
}

/** Returned from a change to undo all of it, and still give a result. */
export class Unchanged<Result> {
  constructor(readonly result: Result) {}
}

/**
 * Changes a task in one transaction. `change` gets the task as it stands once no other writer can touch it.
 * A quiet change keeps the revision, and so the stored status.
 */
export async function changeTask<Result>(
  scope: Scope & WorkspaceContext,
  change: (task: Task) => Promise<Result | Unchanged<Result>>,
  { isQuiet = false } = {},
): Promise<Result> {
  const run = async (db: Scope['db']) => {
    const result = await change(
      await describeTask({ ...scope, db }, await nextRevision({ ...scope, db }, isQuiet ? 0 : 1)),
    );
    if (result instanceof Unchanged) throw result;
    return result;
  };
  if (scope.db.isTransaction) return run(scope.db);
  return scope.db
    .transaction()
    .execute(run)
    .catch((thrown: unknown) => {
      if (thrown instanceof Unchanged) return thrown.result;
      throw thrown;
    });
}

/** A command on this task, to paste into a shell. */
export function commandOn(
  { name, workspace }: { name: string; workspace: Pick<Task['workspace'], 'flag'> },
  verb: string,
  words: readonly unknown[] = [],
  options: Record<string, unknown> = {},
): string {
  return commandLine(verb, [name, ...words], { ...options, workspace: workspace.flag }) ?? '';
}

/** What every result on a task starts with. */
export function resultOn({ name }: Pick<Task, 'name'>, notes: string[] = []) {
  return { schemaVersion: 1 as const, task: name, notes };
}

export function nextOn(task: Pick<Task, 'name' | 'workspace'>, { action, message, command }: Step): Next {
  return { action, message, command: command && commandOn(task, ...command) };
}

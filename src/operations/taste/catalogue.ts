import { InputError } from '../../base/errors.js';
import { shown, shownList } from '../../base/shown.js';
import {
  appendToLog,
  type CatalogueScope,
  findCatalogue,
  listCatalogues,
  lockCatalogue,
  type StoredCatalogue,
  writeCatalogue,
} from '../../store/taste/catalogues.js';
import type { Manner } from '../../taste/recommender.js';
import type { WorkspaceContext } from '../operation.js';
import { commandOn } from '../workspace/task.js';
import { type CatalogueSettings, settingsWith } from './catalogue-settings.js';

export interface Split {
  vary: 'items' | 'blurbs';
  /** Of the ranker or the template on trial. */
  version: number;
  share: number;
  since: number;
}

const FIRST_STATE = {
  /** The live ranker, where 0 is the prior weights, and those that were live before it. */
  live: 0,
  previous: [] as number[],
  /** The live template of blurbs, or 0. */
  template: 0,
  split: null as Split | null,
  /** As the ratings showed it at the last refresh, or 0 while there is none. */
  ratingScale: 0,
  /** Whether a list of items has been imported, so that no others are recommended. */
  hasList: false,
  /** These count up, so that long work can tell whether anything happened while it ran. */
  changes: 0,
  erasures: 0,
  erasuresFitted: 0,
  scene: null as null | {
    format: number;
    revision: number;
    built: number;
    seconds: number;
    changes: number;
    liveEvents: number;
    events: number;
    items: number;
  },
  /** When the routine last did its daily work. */
  reviewed: 0,
};
export type State = typeof FIRST_STATE;

/** A catalogue as it stood when it was opened. */
export interface Catalogue extends CatalogueScope, WorkspaceContext {
  name: string;
  secret: string;
  revision: number;
  settings: CatalogueSettings;
  state: State;
}

function described(
  { id, detail, settings, ...stored }: StoredCatalogue,
  context: WorkspaceContext,
  db = context.workspace.db,
): Catalogue {
  const { workspace, onProgress } = context;
  return {
    ...stored,
    workspace,
    onProgress,
    db,
    serving: workspace.serving,
    catalogue: id,
    settings: settingsWith(settings),
    state: { ...FIRST_STATE, ...detail },
  };
}

export async function openCatalogues(context: WorkspaceContext): Promise<Catalogue[]> {
  return (await listCatalogues(context.workspace.db)).map((stored) => described(stored, context));
}

export async function openCatalogue(name: string, context: WorkspaceContext): Promise<Catalogue> {
  const stored = await findCatalogue(context.workspace.db, name);
  if (stored) return described(stored, context);
  const names = (await openCatalogues(context)).map((own) => own.name);
  throw new InputError(
    'not-found',
    `The workspace has no catalogue ${shown(name)}.`,
    names.length > 0
      ? `Its catalogues are ${shownList(names)}.`
      : 'Make one with "stilltrue taste import", or give files with --events and --items.',
  );
}

/** Changes a catalogue, or makes it, in one transaction. `change` gets it as it stands, and may alter its `state`. */
export function changeCatalogue<Result>(
  { name, ...context }: { name: string } & WorkspaceContext,
  change: (catalogue: Catalogue) => Promise<Result>,
): Promise<Result> {
  return context.workspace.db.transaction().execute(async (db) => {
    const catalogue = described(await lockCatalogue(db, name), context, db);
    const result = await change(catalogue);
    await writeCatalogue(catalogue, 'detail', catalogue.state);
    return result;
  });
}

/** The message must name no user, since the log outlives an erasure. */
export const record = (catalogue: Catalogue, kind: string, message: string) =>
  appendToLog(catalogue, { time: catalogue.workspace.now(), kind, message });

export const mannerOf = (settings: CatalogueSettings, found?: number): Manner => ({
  ...settings,
  ratingScale: settings.ratingScale || found || 5,
});

export const resultOn = (name: string | null, notes: string[] = []) => ({
  schemaVersion: 1 as const,
  catalogue: name,
  notes,
});

export const tasteCommand = (catalogue: Catalogue, verb: string, words: unknown[] = [], options = {}) =>
  commandOn(catalogue, `taste ${verb}`, words, options);

/** A catalogue's jobs run one at a time, apart from those of a task with its name. */
export const jobOn = <Kind extends string, Input>(catalogue: Catalogue, kind: Kind, input: Input) => ({
  task: `catalogue ${catalogue.name}`,
  kind,
  input: { ...input, catalogue: catalogue.name },
});

import type { TasteEvent } from '../../base/taste-event.js';
import { readItems } from '../../store/taste/catalogues.js';
import { readUserEvents } from '../../store/taste/user-events.js';
import { inOrder } from '../../taste/event-log.js';
import { WINDOW } from '../../taste/history.js';
import { linksOf } from '../../taste/links.js';
import { fitModel, type TasteModel } from '../../taste/model.js';
import { Recommender } from '../../taste/recommender.js';
import { Scene } from '../../taste/scene.js';
import type { Visitor } from '../../taste/visitor.js';
import type { Context } from '../operation.js';
import { type Catalogue, jobOn, mannerOf, openCatalogue } from './catalogue.js';
import { catalogueIn, momentOf, type OpenPast, openPast, pastAt } from './past.js';
import { modelOf } from './rankers.js';
import { loadScene, SCENE_FORMAT } from './stored-scene.js';
import type { Origin } from './taste-fields.js';

/** Where requests are answered: on a catalogue as it is now, or on any log as of a moment. */
export interface Counter {
  recommender: Recommender;
  /** The catalogue, if there is one; and whether this is its present, so that slates are logged. */
  catalogue?: Catalogue;
  isLive: boolean;
  past?: OpenPast;
  notes: string[];
  /** The moment for a request that has no user. */
  at: number;
  visitors(users: readonly string[]): Promise<Visitor[]>;
  /** On files there are no versions, and one is fitted on first use. */
  model(version?: number): Promise<TasteModel>;
}

interface Loaded {
  stamp: number;
  /** The catalogue's revision that the rest is true of. */
  revision: number;
  recommender: Recommender;
  models: Map<number, TasteModel>;
}

const loaded = new WeakMap<object, Map<number, Promise<Loaded | undefined>>>();

/** Kept between requests. Whatever limits an item or names the live ranker is read again as soon as it changes. */
function upToDate(catalogue: Catalogue): Promise<Loaded> {
  const { workspace, state, revision, settings } = catalogue;
  const all = loaded.get(workspace) ?? new Map<number, Promise<Loaded | undefined>>();
  loaded.set(workspace, all);
  const stamp = state.scene?.revision ?? 0;
  const update = async (before?: Loaded): Promise<Loaded> => {
    if (before && before.revision >= revision) return before;
    const { scene, revision: read } =
      before?.stamp === stamp
        ? { scene: before.recommender.scene, revision: before.revision }
        : await loadScene(catalogue);
    for (const item of await readItems(catalogue, read)) scene.shelf.restrict(item);
    return {
      stamp,
      revision,
      recommender: new Recommender(scene, mannerOf(settings, state.ratingScale)),
      models: new Map(),
    };
  };
  const next = (all.get(catalogue.catalogue) ?? Promise.resolve(undefined)).then(update);
  all.set(
    catalogue.catalogue,
    next.catch(() => undefined),
  );
  return next;
}

export async function liveCounter(opened: Catalogue): Promise<Counter> {
  const { workspace, name, onProgress } = opened;
  const isReady = opened.state.scene?.format === SCENE_FORMAT;
  if (!isReady) await workspace.jobs.run(jobOn(opened, 'refreshCatalogue', {}), onProgress);
  const catalogue = isReady ? opened : await openCatalogue(name, opened);
  const { recommender, models } = await upToDate(catalogue);
  const now = workspace.now();
  // A log that ended long ago is read as of its end, when its users were not all idle.
  const momentAfter = (last: number) => (now - last < WINDOW ? Math.max(now, last) : last);
  const visitorOf = (user: string, events: TasteEvent[]) => {
    const last = events.findLast(({ time }) => time < now + WINDOW / 30)?.time ?? 0;
    return recommender.visitor(user, events, momentAfter(Math.max(recommender.scene.at, last)));
  };
  return {
    recommender,
    catalogue,
    isLive: true,
    notes: [],
    at: momentAfter(recommender.scene.at),
    async visitors(users) {
      const events = await readUserEvents(catalogue, users);
      return users.map((user) => visitorOf(user, inOrder(events.get(user) ?? [])));
    },
    async model(version = catalogue.state.live) {
      if (!models.has(version)) models.set(version, await modelOf(catalogue, version));
      return models.get(version) as TasteModel;
    },
  };
}

export function pastCounter(past: OpenPast, excludeSeen?: boolean): Counter {
  const { log, shelf, manner, last: at, catalogue, notes, onProgress } = past;
  const links = linksOf(log, at, shelf, manner, onProgress);
  const recommender = new Recommender(new Scene(shelf, links).advance(at), manner);
  let fitting: Promise<TasteModel> | undefined;
  return {
    recommender,
    catalogue,
    isLive: false,
    past,
    notes,
    at,
    visitors: async (users) => users.map((user) => recommender.visitor(user, log.eventsOf(user), at)),
    model(version) {
      if (catalogue) return modelOf(catalogue, version ?? catalogue.state.live);
      fitting ??= fitModel(log, shelf, { at, rules: manner, excludeSeen, onProgress }, links);
      return fitting;
    },
  };
}

export async function openCounter(
  input: Origin & { at?: string; excludeSeen?: boolean },
  context: Context,
): Promise<Counter> {
  const at = momentOf(input.at);
  const catalogue = at === undefined ? await catalogueIn(input, context) : undefined;
  return catalogue
    ? liveCounter(catalogue)
    : pastCounter(pastAt(await openPast(input, context), at), input.excludeSeen);
}

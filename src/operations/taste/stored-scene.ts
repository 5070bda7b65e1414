import { deserialize, serialize } from 'node:v8';
import { readScene, writeScene } from '../../store/taste/catalogues.js';
import { countLiveEvents } from '../../store/taste/user-events.js';
import { linksOf } from '../../taste/links.js';
import { scaleOf } from '../../taste/rating-scale.js';
import { Scene } from '../../taste/scene.js';
import { Shelf } from '../../taste/shelf.js';
import { type Catalogue, changeCatalogue } from './catalogue.js';
import { type OpenPast, pastOf } from './past.js';

/** Raise it when what a scene holds, or how it is worked out, changes. */
export const SCENE_FORMAT = 1;

/** Reads every event, and stores what requests need of them: trends, item-to-item links and vectors. */
export async function refreshScene(opened: Catalogue): Promise<{ past: OpenPast; scene: Scene }> {
  const started = performance.now();
  const liveEvents = await countLiveEvents(opened);
  const past = await pastOf(opened);
  const { log, shelf, manner, last, onProgress } = past;
  const links = linksOf(log, last, shelf, manner, onProgress);
  onProgress?.({ step: 'Fitting item vectors', done: 0, total: 1 });
  const scene = new Scene(shelf, links).advance(last);
  const bytes = serialize({
    revision: opened.revision,
    items: shelf.items.map(({ text, ...item }) => item),
    described: { vectors: shelf.vectors, wording: shelf.wording },
    saved: scene.saved(),
    links,
  });
  await changeCatalogue(opened, async (catalogue) => {
    const { state, revision, workspace } = catalogue;
    await writeScene(catalogue, bytes);
    const seconds = (performance.now() - started) / 1000;
    state.ratingScale = scaleOf(log.ratings()) ?? 0;
    state.scene = {
      format: SCENE_FORMAT,
      revision,
      built: workspace.now(),
      seconds,
      changes: opened.state.changes,
      liveEvents,
      events: log.size,
      items: shelf.size,
    };
  });
  return { past, scene };
}

/** `revision` is the catalogue's when the scene's items were read. */
export async function loadScene(catalogue: Catalogue): Promise<{ scene: Scene; revision: number }> {
  const { revision, items, described, saved, links } = deserialize(await readScene(catalogue));
  return { scene: new Scene(new Shelf(items, described), links, saved), revision };
}

/** Whether events, items or settings have changed since the scene was made. */
export async function isBehind(catalogue: Catalogue): Promise<boolean> {
  const { scene, changes } = catalogue.state;
  return (
    scene?.format !== SCENE_FORMAT ||
    scene.changes !== changes ||
    scene.liveEvents !== (await countLiveEvents(catalogue))
  );
}

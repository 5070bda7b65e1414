import { iso } from '../../base/calendar.js';
import { InputError } from '../../base/errors.js';
import { count } from '../../base/words.js';
import { firstSlateTime } from '../../store/taste/slates.js';
import { nextVersion, readVersions, writeVersion } from '../../store/taste/versions.js';
import { WINDOW } from '../../taste/history.js';
import { fitModel } from '../../taste/model.js';
import type { Scene } from '../../taste/scene.js';
import { type Catalogue, changeCatalogue, record } from './catalogue.js';
import { applyRetention } from './forget.js';
import type { OpenPast } from './past.js';
import { makeLive } from './promotion.js';
import { type RankerVersion, weightsOf } from './rankers.js';
import { refreshScene } from './stored-scene.js';

function fitUntil({ log, shelf, manner, last, onProgress }: OpenPast, until: number, scene: Scene) {
  return fitModel(
    log,
    shelf,
    { at: until, rules: manner, onProgress },
    until === last ? scene.graph.links : undefined,
  );
}

/** Also fits the first ranker as soon as there is enough to learn from, and takes erased users out of the others. */
async function refreshAll(opened: Catalogue) {
  await applyRetention(opened);
  const { past, scene } = await refreshScene(opened);
  const { erasures, erasuresFitted } = opened.state;
  const versions = await readVersions<RankerVersion>(opened, 'ranker');
  if (versions.length > 0 && erasures > erasuresFitted)
    await refitWithoutErased(opened, versions, past, scene);
  const first = versions.length === 0 ? await addRanker(opened, past, past.last, scene) : undefined;
  await changeCatalogue(opened, async ({ state }) => {
    state.erasuresFitted = erasures;
  });
  return { past, scene, first };
}

export async function refreshCatalogue(opened: Catalogue) {
  const { log, shelf, notes } = (await refreshAll(opened)).past;
  return { past: { events: log.size, items: shelf.size }, notes };
}

/** The live ranker, the one before it, one on trial and the newest are fitted again as they were. The rest lose their weights. */
async function refitWithoutErased(
  opened: Catalogue,
  versions: readonly RankerVersion[],
  past: OpenPast,
  scene: Scene,
): Promise<void> {
  const inUse = ({ live, previous, split }: Catalogue['state']) => [
    live,
    previous.at(-1),
    split?.vary === 'items' && split.version,
    versions.at(-1)?.version,
  ];
  const refitted = new Map<number, RankerVersion['weights']>();
  for (const { version, until, weights } of versions)
    if (weights && inUse(opened.state).includes(version))
      refitted.set(version, weightsOf(await fitUntil(past, until, scene)));
  await changeCatalogue(opened, async (catalogue) => {
    const { state } = catalogue;
    for (const own of await readVersions<RankerVersion>(catalogue, 'ranker'))
      if (refitted.has(own.version) || !inUse(state).includes(own.version))
        await writeVersion(catalogue, 'ranker', {
          ...own,
          weights: refitted.get(own.version),
        });
    state.previous = state.previous.slice(-1);
    await record(
      catalogue,
      'refitted',
      `Fitted ${count(refitted.size, 'ranker')} again without the erased users.`,
    );
  });
}

async function addRanker(
  opened: Catalogue,
  past: OpenPast,
  until: number,
  scene: Scene,
): Promise<RankerVersion | undefined> {
  const model = await fitUntil(past, until, scene);
  if (model.lessons === 0) return undefined;
  return changeCatalogue(opened, async (catalogue) => {
    const version = await nextVersion(catalogue, 'ranker');
    const made = {
      version,
      made: catalogue.workspace.now(),
      until,
      events: past.log.size,
      lessons: model.lessons,
      weights: weightsOf(model),
    };
    await writeVersion(catalogue, 'ranker', made);
    await record(
      catalogue,
      'trained',
      `Fitted version ${version} on events up to ${iso(until).slice(0, 10)}.`,
    );
    if (version === 1) await makeLive(catalogue, made, 'It is the first.');
    return made;
  });
}

/** The latest slates are kept from it, since a gate may use only those that it has not learnt from. */
export async function trainRanker(opened: Catalogue): Promise<Pick<RankerVersion, 'version' | 'lessons'>> {
  const isFirst = (await nextVersion(opened, 'ranker')) === 1;
  const { past, scene, first } =
    isFirst || opened.state.erasures > opened.state.erasuresFitted
      ? await refreshAll(opened)
      : { ...(await refreshScene(opened)), first: undefined };
  if (first) return first;
  const served = past.last - ((await firstSlateTime(opened)) ?? past.last);
  const made = await addRanker(opened, past, past.last - Math.max(0, Math.min(WINDOW, served / 2)), scene);
  if (made) return made;
  throw new InputError(
    'too-little-data',
    'There are too few users who came back and chose something new to fit a ranker on.',
    'It takes 50 such visits. Until then the prior weights serve.',
  );
}

import { DAY, iso } from '../../base/calendar.js';
import { isGuest, usualType } from '../../base/taste-event.js';
import { list } from '../../base/words.js';
import { readLog, writeCatalogue } from '../../store/taste/catalogues.js';
import { latestSlates } from '../../store/taste/slates.js';
import { readUserEvents } from '../../store/taste/user-events.js';
import { readVersions } from '../../store/taste/versions.js';
import type { Slate } from '../../taste/slate.js';
import { RESULT } from '../fields.js';
import type { WorkspaceContext } from '../operation.js';
import { changeCatalogue, openCatalogue, openCatalogues, record, resultOn } from './catalogue.js';
import { settingsWith } from './catalogue-settings.js';
import type { RankerVersion } from './rankers.js';
import type { SettingsInput, SlatesInput } from './upkeep.js';

export async function changeSettings(
  { catalogue: name, ...given }: SettingsInput,
  context: WorkspaceContext,
) {
  const opened = await openCatalogue(name, context);
  const changed = Object.entries(given).flatMap(([setting, value]) => (value === undefined ? [] : setting));
  if (changed.length === 0) return { ...resultOn(name), settings: opened.settings };
  return changeCatalogue(opened, async (catalogue) => {
    const settings = settingsWith(catalogue.settings, given);
    await writeCatalogue(catalogue, 'settings', settings);
    await record(catalogue, 'settings', `Changed ${list(changed, 12)}.`);
    catalogue.state.changes++;
    const notes = given.retentionDays
      ? [
          `The next refresh deletes all events and slates from before ${iso(catalogue.workspace.now() - given.retentionDays * DAY).slice(0, 10)}.`,
        ]
      : [];
    return { ...resultOn(name, notes), settings };
  });
}

export async function showCatalogues(context: WorkspaceContext) {
  const catalogues = (await openCatalogues(context)).map(({ name, state: { live, scene } }) => ({
    name,
    version: live,
    events: scene?.events ?? 0,
    refreshed: scene && iso(scene.built),
  }));
  return { ...RESULT, catalogues };
}

export async function showLog({ catalogue: name }: { catalogue: string }, context: WorkspaceContext) {
  const catalogue = await openCatalogue(name, context);
  const versions = (await readVersions<RankerVersion>(catalogue, 'ranker')).reverse().map((own) => ({
    version: own.version,
    state:
      own.version === catalogue.state.live
        ? ('live' as const)
        : own.wasLive || !own.weights
          ? ('retired' as const)
          : ('candidate' as const),
    made: iso(own.made),
    until: iso(own.until),
    lessons: own.lessons,
    gate: own.gate?.verdict ?? null,
  }));
  const entries = (await readLog(catalogue)).map((entry) => ({ ...entry, time: iso(entry.time) }));
  return { ...resultOn(name), versions, entries };
}

export async function showSlates({ catalogue: name, ...which }: SlatesInput, context: WorkspaceContext) {
  const catalogue = await openCatalogue(name, context);
  const logged = await latestSlates<Slate>(catalogue, which);
  const events = await readUserEvents(catalogue, [...new Set(logged.map(({ user }) => user))]);
  const slates = logged.map(({ id, user, time, version, confidence, genre, slots }) => {
    const about = (wanted: string) =>
      events.get(user)?.filter(({ slate, type }) => slate === id && usualType(type) === wanted) ?? [];
    const displayed = new Set(about('impression').map(({ item }) => item));
    return {
      user: isGuest(user) ? null : user,
      slate: id,
      time: iso(time),
      version,
      confidence,
      singleGenre: genre ?? null,
      complaints: about('complaint').map((complaint) => iso(complaint.time)),
      items: slots.map(({ item, ...slot }, place) => ({
        id: item,
        position: place + 1,
        ...slot,
        displayed: displayed.has(item),
      })),
    };
  });
  return { ...resultOn(name), slates };
}

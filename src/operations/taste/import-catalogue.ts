import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../base/errors.js';
import { shownList } from '../../base/shown.js';
import type { TasteEvent, TasteItem } from '../../base/taste-event.js';
import { inGroups } from '../../store/bulk.js';
import { findItems, writeItems } from '../../store/taste/catalogues.js';
import { readHistories, writeHistories } from '../../store/taste/user-events.js';
import { dropBlurbs } from '../../store/taste/versions.js';
import { type EventLog, inOrder } from '../../taste/event-log.js';
import { scaleOf } from '../../taste/rating-scale.js';
import type { WorkspaceContext } from '../operation.js';
import {
  type Catalogue,
  changeCatalogue,
  jobOn,
  openCatalogue,
  record,
  resultOn,
  tasteCommand,
} from './catalogue.js';
import { readFiles, unknownTypeNotes } from './past.js';
import type { ImportInput } from './upkeep.js';

export async function importCatalogue(input: ImportInput, context: WorkspaceContext) {
  const { catalogue: name, events: file, items: list, users } = input;
  if ([file, list, users].every((given) => given === undefined))
    throw new InputError('usage', 'There is nothing to import.', 'Give --events, --items or --users.');
  const { isStale, notes, ...stored } = await store(input, context);
  let catalogue = await openCatalogue(name, context);
  if (isStale && !input.defer) {
    notes.push(
      ...(await context.workspace.jobs.run(jobOn(catalogue, 'refreshCatalogue', {}), context.onProgress))
        .notes,
    );
    catalogue = await openCatalogue(name, context);
  }
  const next =
    isStale && input.defer
      ? {
          message: 'Refresh the catalogue, so that trends and new items count.',
          command: tasteCommand(catalogue, 'refresh'),
        }
      : {
          message: "Ask for a user's slate.",
          command: tasteCommand(catalogue, 'recommend', [], { user: 'ID' }),
        };
  return { ...resultOn(name, notes), ...stored, version: catalogue.state.live, next };
}

const descriptionOf = ({ hidden, maturity, expires, ...rest }: Partial<TasteItem> = {}) => rest;
const onlyLimits = (item: TasteItem) =>
  Object.keys(item).length > 1 && Object.keys(descriptionOf(item)).length === 1;

/** Reads everything before it writes anything, and then writes all or nothing. */
async function store(input: ImportInput, context: WorkspaceContext) {
  const { log, listed, named, notes } = await readFiles(input, context);
  if (log.size === 0 && listed.length === 0)
    throw new InputError('too-little-data', 'There are no rows to import.', 'Check the export.');
  return changeCatalogue({ ...context, name: input.catalogue }, async (catalogue) => {
    const { state, settings } = catalogue;
    // A few items, or rows that only limit them, are no list of all that there are.
    const isLimiting = listed.every(onlyLimits);
    state.hasList ||= !isLimiting && 2 * listed.length >= (state.scene?.items ?? 0);
    const mustExist = state.hasList && isLimiting ? listed : [];
    const known = await findItems(
      catalogue,
      mustExist.map(({ id }) => id),
    );
    const strays = new Set(mustExist.filter(({ id }) => !known.has(id)));
    if (strays.size > 0)
      notes.push(`Left out ${shownList([...strays].map(({ id }) => id))}, which the catalogue lacks.`);
    const { isDescribed, ...items } = await storeItems(catalogue, [
      ...(state.hasList ? [] : named),
      ...listed.filter((item) => !strays.has(item)),
    ]);
    const added = await storeEvents(catalogue, log);
    const isStale = added > 0 || isDescribed;
    state.ratingScale ||= scaleOf(log.ratings()) ?? 0;
    state.changes += Number(isStale);
    await record(
      catalogue,
      'imported',
      `New events: ${added}. New items: ${items.added}. Changed items: ${items.changed}.`,
    );
    const events = { added, repeats: log.size - added, types: Object.fromEntries(log.types) };
    return { events, items, isStale, notes: [...notes, ...unknownTypeNotes(log.types, settings)] };
  });
}

async function storeItems(catalogue: Catalogue, given: readonly TasteItem[]) {
  const before = await findItems(
    catalogue,
    given.map(({ id }) => id),
  );
  const merged = new Map<string, TasteItem>();
  for (const item of given)
    merged.set(
      item.id,
      JSON.parse(JSON.stringify({ ...(merged.get(item.id) ?? before.get(item.id)), ...item })),
    );
  const changed = [...merged.values()].filter((item) => !isDeepStrictEqual(item, before.get(item.id)));
  const described = changed.filter(
    (item) => !isDeepStrictEqual(descriptionOf(item), descriptionOf(before.get(item.id))),
  );
  await writeItems(catalogue, changed, catalogue.revision);
  await dropBlurbs(
    catalogue,
    described.flatMap(({ id }) => (before.has(id) ? id : [])),
  );
  const added = changed.filter(({ id }) => !before.has(id)).length;
  return { added, changed: changed.length - added, isDescribed: described.length > 0 };
}

/** Returns how many were new. */
async function storeEvents(catalogue: Catalogue, log: EventLog): Promise<number> {
  const users = log.users();
  let [added, done] = [0, 0];
  for (const some of inGroups(users)) {
    const before = await readHistories(catalogue, some);
    const grown = some.flatMap((user): [string, TasteEvent[]][] => {
      const known = before.get(user);
      const events = known ? inOrder([...known, ...log.eventsOf(user)]) : log.eventsOf(user);
      added += events.length - (known?.length ?? 0);
      return events.length > (known?.length ?? 0) ? [[user, events]] : [];
    });
    await writeHistories(catalogue, grown);
    done += some.length;
    catalogue.onProgress?.({ step: 'Storing users', done, total: users.length });
  }
  return added;
}

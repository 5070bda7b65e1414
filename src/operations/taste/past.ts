import { DAY, iso } from '../../base/calendar.js';
import { InputError } from '../../base/errors.js';
import { shown } from '../../base/shown.js';
import type { TasteItem } from '../../base/taste-event.js';
import { count, list as inWords } from '../../base/words.js';
import { parseTime } from '../../formats/parse-time.js';
import { readEvents } from '../../formats/taste/read-events.js';
import { readItems, readUsers } from '../../formats/taste/read-items.js';
import { sum } from '../../stats/vector.js';
import { readItems as storedItems } from '../../store/taste/catalogues.js';
import { eachEvent } from '../../store/taste/user-events.js';
import { EventLog } from '../../taste/event-log.js';
import { scaleOf } from '../../taste/rating-scale.js';
import type { Past } from '../../taste/replay.js';
import { Shelf } from '../../taste/shelf.js';
import { isUnknownType, type Rules } from '../../taste/signal-types.js';
import type { Context, WorkspaceContext } from '../operation.js';
import { type Catalogue, mannerOf, openCatalogue } from './catalogue.js';
import { type CatalogueSettings, settingsWith } from './catalogue-settings.js';
import type { Files, Origin } from './taste-fields.js';

/** A whole log with its items, from files or from a catalogue. */
export interface OpenPast extends Past {
  catalogue?: Catalogue;
  settings: CatalogueSettings;
  /** What the shelf was made from. */
  list: { items: readonly TasteItem[]; isWhole: boolean };
  /** The time of the last event, strays aside. */
  last: number;
  /** Those of `--users`, in order. */
  users?: string[];
  notes: string[];
}

export async function readFiles(input: Files, { onProgress }: Context) {
  const log = new EventLog();
  const read =
    input.events === undefined
      ? undefined
      : await readEvents(input.events, { options: input, onProgress }, (user, event) => log.add(user, event));
  const given =
    input.items === undefined ? undefined : await readItems(input.items, input, new Set(log.items()));
  const users = input.users === undefined ? undefined : await readUsers(input.users, input);
  for (const [user, time] of users ?? []) if (time !== undefined) log.add(user, { type: 'signup', time });
  const listed = [...(read?.listed ?? []), ...(given?.items ?? [])];
  if (given && listed.length === 0)
    throw new InputError(
      'too-little-data',
      'The list of items has no rows.',
      'Check the export, or leave --items out.',
    );
  return {
    log,
    listed,
    named: read?.named ?? [],
    users: users && [...users.keys()],
    notes: [...(read?.notes ?? []), ...(given?.notes ?? [])],
  };
}

export function unknownTypeNotes(
  types: ReadonlyMap<string, number>,
  rules: Pick<Rules, 'weights'>,
): string[] {
  const unknown = [...types].filter(([type]) => isUnknownType(type, rules));
  const named = inWords(unknown.map(([type, events]) => `${shown(type)} (${count(events, 'event')})`));
  return unknown.length === 0
    ? []
    : [`Counted as a click, since the type is unknown: ${named}. Give a type its own worth with --weights.`];
}

export function strayRatingNotes(ratings: ReadonlyMap<number, number>, { ratingScale }: Rules): string[] {
  const strays = [...ratings].filter(([rating]) => rating > ratingScale);
  if (strays.length === 0) return [];
  return [
    `Ratings are read as out of ${ratingScale}, so ${count(sum(strays.map(([, times]) => times)), 'rating')} such as ${strays[0][0]} counted as the best. If that is wrong, give --rating-scale.`,
  ];
}

function mannerFor(settings: CatalogueSettings, log: EventLog, notes: string[]) {
  const ratings = log.ratings();
  const manner = mannerOf(settings, scaleOf(ratings));
  notes.push(...strayRatingNotes(ratings, manner));
  return manner;
}

function shelfOf(log: EventLog, { items, isWhole }: OpenPast['list'], notes: string[]): Shelf {
  const named = log.items();
  const shelf = Shelf.of(items, named, isWhole);
  const listed = new Set(items.map(({ id }) => id));
  const unlisted = isWhole ? shelf.size - listed.size : 0;
  if (unlisted > 0) {
    const example = shown(named.find((id) => !listed.has(id)));
    const how = unlisted === named.length ? ' None of their ids is in it: check the columns.' : '';
    notes.push(
      `The events name ${count(unlisted, 'item')} that the list of items lacks, such as ${example}. Those are not recommended.${how}`,
    );
  }
  return shelf;
}

/** One event dated far ahead would make all the others look old. */
function lastOf(log: EventLog, now: number, notes: string[]): number {
  const { time, later } = log.lastBefore(now + DAY);
  if (later === 0 || later > log.size / 100) return log.size > 0 ? log.last : now;
  notes.push(`Left out ${count(later, 'event')} dated in the future, up to ${iso(log.last).slice(0, 10)}.`);
  return time;
}

export async function pastOf(catalogue: Catalogue): Promise<OpenPast> {
  const { onProgress, settings, state, workspace } = catalogue;
  const [log, notes]: [EventLog, string[]] = [new EventLog(), []];
  await eachEvent(catalogue, (user, event) => {
    log.add(user, event);
    if (log.size % 100_000 === 0) onProgress?.({ step: 'Reading events', done: log.size, unit: 'rows' });
  });
  const list = { items: await storedItems(catalogue), isWhole: state.hasList };
  const shelf = shelfOf(log, list, notes);
  const manner = mannerFor(settings, log, notes);
  return {
    catalogue,
    settings,
    list,
    log,
    shelf,
    manner,
    last: lastOf(log, workspace.now(), notes),
    notes,
    onProgress,
  };
}

/** The catalogue that the input names, or undefined if it gives files. */
export async function catalogueIn(input: Origin, context: Context): Promise<Catalogue | undefined> {
  const ofFiles = (
    ['events', 'items', 'weights', 'halfLives', 'ratingScale', 'holdout', 'confidence', 'adjacent'] as const
  ).some((name) => input[name] !== undefined);
  if (input.catalogue === undefined ? input.events === undefined : ofFiles)
    throw new InputError(
      'usage',
      input.catalogue === undefined
        ? 'There are no events to read.'
        : 'A catalogue has its own events, items and settings.',
      input.catalogue === undefined
        ? 'Name a catalogue, or give files with --events and --items.'
        : 'Change them with "stilltrue taste import" and "stilltrue taste settings".',
    );
  return input.catalogue === undefined
    ? undefined
    : openCatalogue(input.catalogue, context as WorkspaceContext);
}

export async function openPast(input: Origin, context: Context): Promise<OpenPast> {
  const catalogue = await catalogueIn(input, context);
  if (catalogue) return pastOf(catalogue);
  const { log, listed, named, users, notes } = await readFiles(input, context);
  if (log.size === 0 && listed.length === 0)
    throw new InputError('too-little-data', 'The events have no rows.', 'Check the export.');
  const settings = settingsWith({}, input);
  const manner = mannerFor(settings, log, notes);
  notes.push(...unknownTypeNotes(log.types, manner));
  const list = { items: listed.length > 0 ? listed : named, isWhole: listed.length > 0 };
  const shelf = shelfOf(log, list, notes);
  return {
    log,
    shelf,
    list,
    settings,
    manner,
    users,
    last: lastOf(log, Date.now(), notes),
    notes,
    onProgress: context.onProgress,
  };
}

/** As it stood at a moment: later events name no item, and have no say in the rating scale. */
export function pastAt(past: OpenPast, at = past.last): OpenPast {
  const { log, list, settings } = past;
  if (at >= past.last) return { ...past, last: at };
  const [named, ever] = [new Set(log.items(at)), new Set(log.items())];
  const items = list.items.filter(({ id }) => list.isWhole || named.has(id) || !ever.has(id));
  return {
    ...past,
    last: at,
    shelf: Shelf.of(items, [...named], list.isWhole),
    manner: mannerOf(settings, scaleOf(log.ratings(at))),
  };
}

export function momentOf(at: string | undefined): number | undefined {
  const time = at === undefined ? at : parseTime(at, undefined);
  if (!Number.isNaN(time)) return time;
  throw new InputError(
    'bad-value',
    `${shown(at)} is not a time.`,
    'Write it as in 2024-01-31 or 2024-01-31T12:00:00Z.',
  );
}

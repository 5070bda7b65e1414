import { DAY, iso } from '../../base/calendar.js';
import { InputError } from '../../base/errors.js';
import { shown, shownList } from '../../base/shown.js';
import { isGuest, type TasteEvent, usualType } from '../../base/taste-event.js';
import { readEvents } from '../../formats/taste/read-events.js';
import { findItems } from '../../store/taste/catalogues.js';
import { findSlates, latestSlates } from '../../store/taste/slates.js';
import { addLiveEvents } from '../../store/taste/user-events.js';
import { EventLog } from '../../taste/event-log.js';
import { scaleOf } from '../../taste/rating-scale.js';
import type { Slate } from '../../taste/slate.js';
import type { WorkspaceContext } from '../operation.js';
import { type Catalogue, changeCatalogue, mannerOf, openCatalogue, resultOn } from './catalogue.js';
import { strayRatingNotes, unknownTypeNotes } from './past.js';
import type { RecordInput } from './serving.js';

type Owned = [user: string, event: TasteEvent];

export const impressionsOf = ({ id, user, slots }: Slate, time: number): Owned[] =>
  slots.map(({ item }, place) => [user, { type: 'impression', item, time, slate: id, position: place + 1 }]);

export async function recordEvents(
  { catalogue: name, events: rows, ...one }: RecordInput,
  context: WorkspaceContext,
) {
  const catalogue = await openCatalogue(name, context);
  const isOne = Object.values(one).some((value) => value !== undefined);
  if (rows ? isOne : one.type === undefined)
    throw new InputError(
      'usage',
      rows ? 'Both "events" and one event are given.' : 'The event has no type.',
      rows ? 'Put them all in "events".' : 'Give one, such as click or buy.',
    );
  const now = catalogue.workspace.now();
  const read: Owned[] = [];
  const { notes } = await readEvents(rows ?? [one], { options: {}, now }, (user, event) =>
    read.push([user, event]),
  );
  const ids = [...new Set(read.flatMap(([, { slate }]) => slate ?? []))];
  const slates = new Map<string | undefined, Slate>(
    (await findSlates<Slate>(catalogue, 'id', ids)).map((slate) => [slate.id, slate]),
  );
  const events: Owned[] = [];
  for (const [user, event] of read)
    events.push(...(await completed(catalogue, user, event, slates.get(event.slate))));

  const log = new EventLog();
  for (const [user, event] of events) log.add(user, event);
  if (log.last > now + DAY)
    throw new InputError(
      'bad-value',
      `An event is dated ${iso(log.last)}, which is in the future.`,
      'Check the clock, or leave the time out.',
    );
  const { settings, state } = catalogue;
  const ratings = log.ratings();
  // One rating can't show a scale, so the first only sets a likely one until the next refresh.
  const scale = state.ratingScale || Math.max(5, scaleOf(ratings) ?? 0);
  if (ratings.size > 0 && state.ratingScale === 0)
    await changeCatalogue(catalogue, async (own) => {
      own.state.ratingScale ||= scale;
    });
  const recorded = await addLiveEvents(catalogue, events);
  const named = state.hasList ? log.items() : [];
  const listed = await findItems(catalogue, named);
  const unlisted = named.filter((id) => !listed.has(id));
  const all = [
    ...notes,
    ...unknownTypeNotes(log.types, settings),
    ...strayRatingNotes(ratings, mannerOf(settings, scale)),
    ...(unlisted.length > 0 ? [`The list of items lacks ${shownList(unlisted)}.`] : []),
  ];
  return { ...resultOn(name, all), recorded, repeats: events.length - recorded };
}

/** Fills in what the slate knows: its user, its items and their positions. */
async function completed(
  catalogue: Catalogue,
  given: string,
  event: TasteEvent,
  slate?: Slate,
): Promise<Owned[]> {
  const type = usualType(event.type);
  const user = slate && isGuest(given) ? slate.user : given;
  if (slate && user !== slate.user && !isGuest(slate.user))
    throw new InputError(
      'conflict',
      `The slate ${shown(slate.id)} was made for another user than ${shown(user)}.`,
      "Send the id that came with this user's slate.",
    );
  if (type === 'complaint' && event.slate === undefined) {
    const [last] = await latestSlates<Slate>(catalogue, { limit: 1, user, before: event.time });
    return [[user, { ...event, slate: last?.id }]];
  }
  // A slate that is not ours may be the caller's own, but it can't stand in for the user.
  const isWhole = !isGuest(given) || event.slate === undefined || slate || !given.endsWith(event.slate);
  if (isWhole && (event.item !== undefined || (type !== 'impression' && type !== 'skip'))) {
    const place =
      type === 'impression' ? (slate?.slots.findIndex(({ item }) => item === event.item) ?? -1) : -1;
    return [[user, place < 0 ? event : { ...event, position: place + 1 }]];
  }
  // A slate that was skipped whole was displayed, and nothing of it taken.
  if (slate) return impressionsOf({ ...slate, user }, event.time);
  throw new InputError(
    'not-found',
    `There is no slate ${shown(event.slate)}.`,
    'Send the id that came with the slate, or name the user and the item.',
  );
}

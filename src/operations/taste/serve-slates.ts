import { randomUUID } from 'node:crypto';
import { InputError } from '../../base/errors.js';
import { shownList } from '../../base/shown.js';
import { guestFor, isGuest, userKey } from '../../base/taste-event.js';
import { count } from '../../base/words.js';
import { readUsers } from '../../formats/taste/read-items.js';
import { hashString, salt } from '../../stats/hash.js';
import { seededRandom } from '../../stats/random.js';
import { inGroups } from '../../store/bulk.js';
import { addSlates } from '../../store/taste/slates.js';
import { addLiveEvents, usersBefore } from '../../store/taste/user-events.js';
import { tierOf } from '../../taste/confidence.js';
import type { Limits } from '../../taste/eligibility.js';
import type { TasteModel } from '../../taste/model.js';
import { certain } from '../../taste/odds.js';
import type { Plan } from '../../taste/plan-slate.js';
import { reasonFor } from '../../taste/reasons.js';
import { drawSlots, type Slate } from '../../taste/slate.js';
import type { Visitor } from '../../taste/visitor.js';
import { classKey } from '../../text/class-key.js';
import type { Context } from '../operation.js';
import { attachBlurbs } from './blurbs/shown-blurbs.js';
import { resultOn } from './catalogue.js';
import { type Counter, openCounter } from './counter.js';
import { impressionsOf } from './record-events.js';
import type { RecommendInput, RerankInput, SimilarInput } from './serving.js';
import { armOf } from './split.js';
import type { ServedSlate } from './taste-fields.js';

type Request = Pick<
  RecommendInput,
  'exclude' | 'excludeSeen' | 'maxMaturity' | 'displayed' | 'dryRun' | 'seed'
>;
type Planner = (
  visitor: Visitor,
  model: TasteModel,
) => Plan & { confidence: number; quiz?: string[]; isGiven?: boolean };

const limitsOf = (
  { recommender, catalogue, isLive }: Counter,
  { exclude = [], excludeSeen, maxMaturity }: Request,
): Limits => ({
  exclude: exclude.flatMap((id) => recommender.scene.shelf.find(id) ?? []),
  excludeSeen,
  maxMaturity,
  now: isLive ? catalogue?.workspace.now() : undefined,
});

/** Plans, draws and logs a slate for each user. */
async function serve(
  counter: Counter,
  users: readonly string[],
  request: Request,
  planner: Planner,
): Promise<ServedSlate[]> {
  const {
    catalogue,
    recommender: { scene },
  } = counter;
  const { exclude, excludeSeen, maxMaturity } = request;
  const logIn = counter.isLive && !request.dryRun ? catalogue : undefined;
  const visitors = await counter.visitors(users);
  const made: { slate: Slate; visitor: Visitor; quiz?: string[] }[] = [];
  for (const [at, visitor] of visitors.entries()) {
    const [user, id] = [users[at], randomUUID()];
    const arm = catalogue && armOf(catalogue, user);
    const { confidence, quiz, isGiven, ...plan } = planner(visitor, await counter.model(arm?.version));
    const seed = request.seed ?? (counter.isLive ? hashString(id) : 1);
    const { slots, odds, genre } = drawSlots(plan, scene, seededRandom(salt(visitor.hash, seed) % 2 ** 32));
    const time = catalogue?.workspace.now() ?? visitor.history.at;
    const limits = { exclude, excludeSeen, maxMaturity };
    const slate = {
      id,
      user,
      time,
      version: arm?.version ?? 0,
      confidence,
      slots,
      odds: isGiven ? undefined : odds,
      limits,
      genre,
      split: arm?.split,
    };
    made.push({ slate, visitor, quiz });
  }
  const slates = made.map(({ slate }) => slate);
  if (catalogue) await attachBlurbs(catalogue, slates);
  await logIn?.serving.transaction().execute(async (serving) => {
    await addSlates({ ...logIn, serving }, slates);
    if (request.displayed)
      await addLiveEvents(
        { ...logIn, serving },
        slates.flatMap((slate) => impressionsOf(slate, slate.time)),
      );
  });
  return made.map(({ slate: { id, user, version, confidence, slots }, visitor, quiz }) => ({
    user: isGuest(user) ? null : user,
    slate: logIn ? id : null,
    version: catalogue ? version : null,
    confidence,
    items: slots.map(({ item, ...slot }, place) => {
      const number = scene.shelf.find(item) as number;
      const title = scene.shelf.items[number].title ?? null;
      return {
        id: item,
        title,
        position: place + 1,
        ...slot,
        reason: reasonFor(number, slot.source, visitor, scene),
      };
    }),
    askForFeedback: tierOf(confidence) === 0,
    quiz: quiz?.length ? quiz : undefined,
  }));
}

function recommendTo(
  counter: Counter,
  users: readonly string[],
  input: RecommendInput,
): Promise<ServedSlate[]> {
  const { scene, manner } = counter.recommender;
  const genres = new Set(scene.genres.names.map(classKey));
  const unknown = [...new Set([...(input.genres ?? []), ...manner.adjacent.flat()])].filter(
    (name) => !genres.has(classKey(name)),
  );
  const note = `No item has the genre ${shownList(unknown)}. The genres are ${shownList(scene.genres.names) || 'none'}.`;
  if (unknown.length > 0 && !counter.notes.includes(note)) counter.notes.push(note);
  const policy = input.baseline ?? (input.rankerOnly ? 'ranker' : 'slate');
  const wish = { ...limitsOf(counter, input), size: input.n, genres: input.genres, policy } as const;
  return serve(counter, users, input, (visitor, model) => counter.recommender.plan(visitor, model, wish));
}

const resultOf = ({ catalogue, notes }: Counter) => resultOn(catalogue?.name ?? null, notes);

export async function recommendOne(input: RecommendInput, context: Context) {
  const counter = await openCounter(input, context);
  const [slate] = await recommendTo(
    counter,
    [input.user ?? guestFor({ type: '', time: 0 }, randomUUID())],
    input,
  );
  return { ...resultOf(counter), ...slate };
}

async function usersOf(input: RecommendInput, { past, catalogue, at }: Counter): Promise<string[]> {
  if (input.user !== undefined) return [input.user];
  if (Array.isArray(input.users) && input.users.every((user) => typeof user === 'string'))
    return input.users.map(userKey);
  if (input.users !== undefined) return past?.users ?? [...(await readUsers(input.users, input)).keys()];
  const all = past
    ? past.log.users().filter((user) => past.log.eventsOf(user)[0].time <= at)
    : catalogue && (await usersBefore(catalogue, Number.MAX_SAFE_INTEGER));
  return (all ?? []).filter((user) => !isGuest(user)).sort();
}

export async function recommendMany(input: RecommendInput, context: Context) {
  const counter = await openCounter(input, context);
  const users = await usersOf(input, counter);
  const isEveryone = input.user === undefined && input.users === undefined;
  const dryRun = input.dryRun || isEveryone;
  if (isEveryone && counter.isLive) counter.notes.push('No user was named, so these slates are not logged.');
  const slates: ServedSlate[] = [];
  for (const some of inGroups(users, 200)) {
    slates.push(...(await recommendTo(counter, some, { ...input, dryRun })));
    context.onProgress?.({ step: 'Making slates', done: slates.length, total: users.length });
  }
  const short = slates.filter(({ items }) => items.length < input.n).length;
  if (short > 0)
    counter.notes.push(`There were fewer than ${input.n} items to offer in ${count(short, 'slate')}.`);
  return { ...resultOf(counter), slates };
}

export async function rerank(input: RerankInput, context: Context) {
  const counter = await openCounter(input, context);
  const { recommender } = counter;
  const { shelf } = recommender.scene;
  const ids = [...new Set(input.candidates)];
  let seen = new Map<number | undefined, unknown>();
  const [slate] = await serve(counter, [input.user], input, (visitor, model) => {
    seen = visitor.seen;
    const ranked = recommender.rerank(
      visitor,
      model,
      ids.flatMap((id) => shelf.find(id) ?? []),
      limitsOf(counter, input),
    );
    const confidence = recommender.confidence(visitor, model);
    return {
      odds: certain(ranked.map(({ item }) => item)),
      sources: ranked.map(() => 'personal'),
      confidence,
      isGiven: true,
    };
  });
  const kept = new Set(slate.items.map(({ id }) => shelf.find(id)));
  const whyNot = (item?: number) =>
    item === undefined ? 'unknown' : seen.has(item) ? 'seen' : 'not-allowed';
  const dropped = ids
    .filter((id) => !kept.has(shelf.find(id)))
    .map((id) => ({ id, why: whyNot(shelf.find(id)) as ReturnType<typeof whyNot> }));
  return { ...resultOf(counter), ...slate, dropped };
}

export async function similar(input: SimilarInput, context: Context) {
  const counter = await openCounter(input, context);
  const { recommender, at, notes } = counter;
  const { shelf } = recommender.scene;
  const basket = input.to.flatMap((id) => shelf.find(id) ?? []);
  const unknown = input.to.filter((id) => shelf.find(id) === undefined);
  if (basket.length === 0)
    throw new InputError(
      'not-found',
      `There is no item ${shownList(unknown) || 'given'}.`,
      'Give ids as the items have them.',
    );
  if (unknown.length > 0) notes.push(`Left out ${shownList(unknown)}, which the catalogue lacks.`);
  const { visitor, ranked } = recommender.similar(basket, at, input.n, limitsOf(counter, input));
  const items = ranked.map(({ item }) => ({
    id: shelf.items[item].id,
    title: shelf.items[item].title ?? null,
    reason: reasonFor(item, 'personal', visitor, recommender.scene).replace(', which you chose', ''),
  }));
  return { ...resultOf(counter), items };
}

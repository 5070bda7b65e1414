import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import type { ServedSlate, Workspace } from 'stilltrue';

export const DAY = 86_400_000;
export const WEEK = 7 * DAY;
export const START = Date.UTC(2025, 0, 6);
export const CATALOGUE = 'comics';

const GENRES = ['Horror', 'Thriller', 'Crime', 'Drama', 'Romance', 'Comedy', 'Fantasy', 'Science fiction'];

export interface WorldPlan {
  seed: number;
  readers: number;
  itemsAGenre: number;
  /** Readers join evenly over this many weeks. */
  joining: number;
  /** Whether each reader's genre changes every two to four months. */
  rotates: boolean;
}

export interface Happening {
  user: string;
  time: number;
  type: string;
  item?: string;
  slate?: string | null;
}

/** A synthetic comics site whose readers' true tastes are known. */
export class World {
  readonly items: { id: string; title: string; text: string; genres: string[]; synthetic: true }[];
  readonly #appeal = new Map<string, { genre: number; appeal: number }>();
  readonly #readers = new Map<string, { joined: number; genre: number; turns: number; taken: Set<string> }>();
  readonly random: () => number;

  constructor(readonly plan: WorldPlan) {
    const generator = xoroshiro128plus(plan.seed);
    generator.jump();
    this.random = () => uniformInt(generator, 0, 2 ** 31 - 1) / 2 ** 31;
    this.items = Array.from({ length: GENRES.length * plan.itemsAGenre }, (_, at) => {
      const [id, genre] = [`c${at}`, at % GENRES.length];
      this.#appeal.set(id, { genre, appeal: 0.6 + 0.8 * this.random() });
      return {
        id,
        title: `Comic ${at}`,
        text: `A tale of ${GENRES[genre].toLowerCase()}.`,
        genres: [GENRES[genre]],
        synthetic: true,
      };
    });
    for (let at = 0; at < plan.readers; at++) {
      const joined = START + Math.floor((at * plan.joining) / plan.readers) * WEEK;
      this.#readers.set(`r${at}`, {
        joined,
        genre: this.#below(GENRES.length),
        turns: joined + this.#spell(),
        taken: new Set(),
      });
    }
  }

  /** Moves tastes on to a time, and returns who has joined by then. */
  readersAt(time: number): string[] {
    for (const reader of this.#readers.values())
      for (; this.plan.rotates && reader.turns <= time; reader.turns += this.#spell())
        reader.genre = (reader.genre + 1 + this.#below(GENRES.length - 1)) % GENRES.length;
    return [...this.#readers].flatMap(([user, { joined }]) => (joined <= time ? user : []));
  }

  /** The true chance of a click. Attention falls by a fixed share a place, which is not the product's model of it. */
  chance(user: string, item: string, place: number): number {
    const [reader, own] = [this.#readers.get(user), this.#appeal.get(item)];
    if (!reader || !own || reader.taken.has(item)) return 0;
    return 0.85 ** place * own.appeal * (own.genre === reader.genre ? 0.15 : 0.015);
  }

  /** What readers find and buy by themselves in a week. A newcomer buys three. */
  browse(time: number): Happening[] {
    return this.readersAt(time).flatMap((user) => {
      const { genre, joined, taken } = this.#readers.get(user) ?? { genre: 0, joined: 0, taken: new Set() };
      const tries = time - joined < WEEK ? 4 : 1;
      return Array.from(
        { length: tries },
        () => `c${this.#below(this.plan.itemsAGenre) * GENRES.length + genre}`,
      ).flatMap((item, at) => {
        if (taken.has(item) || this.random() > (this.#appeal.get(item)?.appeal ?? 0) / 1.4) return [];
        taken.add(item);
        return { user, item, type: 'buy', time: time + at * 60_000 };
      });
    });
  }

  react({ user, slate, items }: ServedSlate, time: number): Happening[] {
    return items.flatMap(({ id: item }, place) => {
      if (user === null || this.random() >= this.chance(user, item, place)) return [];
      this.#readers.get(user)?.taken.add(item);
      return { user, item, type: 'click', slate, time: time + 60_000 };
    });
  }

  #below(limit: number): number {
    return Math.floor(this.random() * limit);
  }

  #spell(): number {
    return (60 + 60 * this.random()) * DAY;
  }
}

export interface Site {
  world: World;
  workspace: Workspace;
  /** The workspace's clock reads this. */
  clock: { now: number };
}

/** Imports the items, and some weeks of browsing with no slates. */
export async function openSite({ world, workspace, clock }: Site, weeks: number): Promise<void> {
  const events = Array.from({ length: weeks }, (_, week) => world.browse(START + week * WEEK)).flat();
  clock.now = START + weeks * WEEK;
  await workspace.call('importCatalogue', { catalogue: CATALOGUE, events, items: world.items });
}

type Wish = { baseline?: 'popular' | 'average'; rankerOnly?: boolean; dryRun?: boolean };

export async function slatesFor({ world, workspace, clock }: Site, wish: Wish): Promise<ServedSlate[]> {
  const users = world.readersAt(clock.now);
  const seed = Math.floor(world.random() * 2 ** 31);
  return (
    await workspace.call('recommendMany', { catalogue: CATALOGUE, users, seed, displayed: true, ...wish })
  ).slates;
}

const record = ({ workspace }: Site, events: Happening[]) =>
  workspace.call('record', { catalogue: CATALOGUE, events: events as never });

/** Shows everyone a slate, and lets the rest of the week pass. */
export async function showSlates(site: Site, wish: Wish = {}): Promise<void> {
  const { world, clock } = site;
  const slates = await slatesFor(site, wish);
  await record(
    site,
    slates.flatMap((slate) => world.react(slate, clock.now)),
  );
  clock.now += WEEK - DAY;
}

/** A week in which everyone browses, and a day later is shown a slate. */
export async function liveWeek(site: Site, wish: Wish = {}): Promise<void> {
  await record(site, site.world.browse(site.clock.now));
  site.clock.now += DAY;
  await showSlates(site, wish);
}

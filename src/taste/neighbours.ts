import { IntList } from '../stats/int-list.js';
import { TopList, topOf } from '../stats/top-list.js';
import { AGAIN } from './links.js';
import type { Weighted } from './profile.js';
import type { Scene } from './scene.js';

/** The item-to-item models. Each is worked out from the links on request, so a new event counts at once. */
export const CHANNELS = [
  'peers',
  'peersLately',
  'peersOfLatest',
  'followsLatest',
  'followsAll',
  'wordsOfLatest',
  'wordsOfAll',
] as const;
const [PEERS, PEERS_LATELY, PEERS_OF_LATEST, FOLLOWS_LATEST, FOLLOWS_ALL, WORDS_OF_LATEST, WORDS_OF_ALL] =
  CHANNELS.keys();
/** The numbers that an item has in `scores`. */
export const STRIDE = 8;

// These bound a request's work, however large the log.
const MOST = {
  queryItems: 100,
  takers: 600,
  peers: 200,
  peerLinks: 200,
  leaders: 40,
  leads: 400,
  steps: 8,
  words: 400,
  sharers: 100,
};
// In all, so that a short history is followed further.
const BUDGET = { takers: 12_000, peerLinks: 9000, leads: 2400 };
const FAINTEST = 0.002;
/** By kind of link. */
const WORTH = Float32Array.of(0.15, 0.4, 1, 0.5);

const fadingBy = (halfLife: number) =>
  Float32Array.from({ length: 4096 }, (_, days) => 0.5 ** (days / halfLife));
const [IN_MONTHS, IN_YEARS, NEVER] = [60, 730, Number.POSITIVE_INFINITY].map(fadingBy);
const daysFrom = (then: number, now: number) => Math.min(4095, ((now - then) / 86_400) | 0);
const NEARNESS = Float32Array.from({ length: MOST.steps + 1 }, (_, steps) => steps ** -0.5);

// What is kept of each user, side by side: their likeness, a damping of the busy, and the days since their last link.
const [DAMPING, IDLE, PER_USER] = [1, 2, 4];

/** Scores items by how they go with a user's own. The buffers are reused, so a result lasts until the next call. */
export class Neighbours {
  readonly scores: Float32Array;
  /** Each channel's highest score. Words are cosines already, and have 1. */
  readonly tops = new Float32Array(STRIDE);
  readonly #users: Float32Array;
  readonly #met = new IntList();
  #at = Number.NaN;

  constructor(readonly scene: Scene) {
    this.scores = new Float32Array(scene.shelf.size * STRIDE);
    this.#users = new Float32Array(scene.graph.userEnds.length * PER_USER);
  }

  /** `self` is the user's own row, which is no evidence for them. The `barred` items get no score. */
  find(all: Weighted, latest: Weighted, self: number, barred: readonly number[]): void {
    if (this.#at !== this.scene.at) this.#catchUp();
    this.scores.fill(0);
    for (const item of barred) this.scores.fill(Number.NEGATIVE_INFINITY, item * STRIDE, (item + 1) * STRIDE);
    this.tops.fill(1);
    const [ofAll, ofLatest] = [all, latest].map(({ weights }) =>
      topOf(weights, MOST.queryItems, (at) => weights[at] > FAINTEST),
    );
    this.#meet(all, ofAll, self);
    this.#ask(PEERS, NEVER);
    this.#ask(PEERS_LATELY, IN_MONTHS);
    this.#meet(latest, ofLatest, self);
    this.#ask(PEERS_OF_LATEST, IN_YEARS);
    this.#follow(all, latest, self);
    this.#shareWords(latest, ofLatest, WORDS_OF_LATEST);
    this.#shareWords(all, ofAll, WORDS_OF_ALL);
  }

  #catchUp(): void {
    const { links, userEnds } = this.scene.graph;
    this.#at = this.scene.at;
    for (let user = 0; user < userEnds.length; user++) {
      if (userEnds[user] === links.starts[user]) continue;
      this.#users[user * PER_USER + DAMPING] = 1 / Math.sqrt(userEnds[user] - links.starts[user] + 10);
      this.#users[user * PER_USER + IDLE] = daysFrom(links.times[userEnds[user] - 1], this.#at / 1000);
    }
  }

  /** Finds the users who took up the same items. A rare item says more. */
  #meet({ signals, weights }: Weighted, strongest: readonly number[], self: number): void {
    const { graph } = this.scene;
    const { takers, itemEnds } = graph;
    const users = this.#users;
    const met = this.#met;
    for (let at = 0; at < met.length; at++) users[met.items[at]] = 0;
    met.clear();
    const takersEach = Math.min(MOST.takers, Math.floor(BUDGET.takers / strongest.length));
    const worths = strongest.map((n) => weights[n] / Math.sqrt(graph.countOf(signals[n].item) + 2));
    for (let n = 0; n < strongest.length; n++) {
      const { item } = signals[strongest[n]];
      const weight = worths[n];
      for (let at = graph.latestFrom(item, takersEach), end = itemEnds[item]; at < end; at++) {
        const place = (takers[at] >> 2) * PER_USER;
        if (place === self * PER_USER) continue;
        if (users[place] === 0) met.push(place);
        users[place] += weight * WORTH[takers[at] & 3];
      }
    }
  }

  /** What the most alike of them took up, with idle users and older links faded. */
  #ask(channel: number, fading: Float32Array): void {
    const { links, userEnds } = this.scene.graph;
    const { starts, items, times, kinds } = links;
    const { scores } = this;
    const users = this.#users;
    const met = this.#met.view();
    const now = this.#at / 1000;
    const closest = new TopList(MOST.peers);
    for (let at = 0; at < met.length; at++) {
      const place = met[at];
      closest.offer(place, users[place] * users[place + DAMPING] * fading[users[place + IDLE] | 0]);
    }
    const peers = closest.places();
    // Worked out first, since V8 would move a power into the inner loop.
    const weights = peers.map((place) => users[place] ** 2 * users[place + DAMPING] ** 2.5);
    let top = 0;
    for (let n = 0, read = 0; n < peers.length && read < BUDGET.peerLinks; n++) {
      const user = (peers[n] / PER_USER) | 0;
      const weight = weights[n];
      const end = userEnds[user];
      for (let link = Math.max(starts[user], end - MOST.peerLinks); link < end; link++, read++) {
        const place = items[link] * STRIDE + channel;
        scores[place] += weight * WORTH[kinds[link]] * fading[daysFrom(times[link], now)];
        if (scores[place] > top) top = scores[place];
      }
    }
    this.tops[channel] = top;
  }

  /** What others took up within a few steps of the user's last items; after them counts double. */
  #follow(all: Weighted, latest: Weighted, self: number): void {
    const { graph } = this.scene;
    const { links, takers, takenAt, userEnds, byItem, itemEnds } = graph;
    const { starts, items, kinds } = links;
    const { scores } = this;
    const now = this.#at / 1000;
    const leaders = Math.min(MOST.leaders, all.signals.length);
    const leadsEach = Math.min(MOST.leads, Math.floor(BUDGET.leads / leaders));
    let topOfLatest = 0;
    let topOfAll = 0;
    for (let back = 1; back <= leaders; back++) {
      const { item } = all.signals[all.signals.length - back];
      const from = graph.latestFrom(item, leadsEach);
      const scale = 1 / Math.sqrt(itemEnds[item] - from + 3);
      const ofAll = scale * Math.abs(all.weights[all.weights.length - back]);
      const ofLatest = scale * Math.abs(latest.weights[latest.weights.length - back] ?? 0);
      for (let at = from; at < itemEnds[item]; at++) {
        const user = takers[at] >> 2;
        if (user === self || (takers[at] & 3) === AGAIN) continue;
        const link = byItem.order[at];
        const left = IN_YEARS[daysFrom(takenAt[at], now)];
        const last = Math.min(userEnds[user] - 1, link + MOST.steps);
        for (let other = Math.max(starts[user], link - MOST.steps); other <= last; other++) {
          if (other === link) continue;
          const nearness = other > link ? NEARNESS[other - link] : NEARNESS[link - other] / 2;
          const strength = left * nearness * WORTH[kinds[other]];
          const place = items[other] * STRIDE;
          const byLatest = scores[place + FOLLOWS_LATEST] + strength * ofLatest;
          const byAll = scores[place + FOLLOWS_ALL] + strength * ofAll;
          scores[place + FOLLOWS_LATEST] = byLatest;
          scores[place + FOLLOWS_ALL] = byAll;
          if (byLatest > topOfLatest) topOfLatest = byLatest;
          if (byAll > topOfAll) topOfAll = byAll;
        }
      }
    }
    this.tops[FOLLOWS_LATEST] = topOfLatest;
    this.tops[FOLLOWS_ALL] = topOfAll;
  }

  /** The cosines of an item's rarer words with those of the user's items: sequels, series and namesakes. */
  #shareWords({ signals, weights }: Weighted, strongest: readonly number[], channel: number): void {
    const { byItem, byWord } = this.scene.shelf.wording;
    const { starts, members, values } = byWord;
    const { scores } = this;
    for (let n = 0, words = 0; n < strongest.length && words < MOST.words; n++) {
      const { item } = signals[strongest[n]];
      for (let at = byItem.starts[item]; at < byItem.starts[item + 1]; at++) {
        const word = byItem.members[at];
        const end = starts[word + 1];
        if (end - starts[word] > MOST.sharers) continue;
        words++;
        const weight = weights[strongest[n]] * byItem.values[at];
        for (let other = starts[word]; other < end; other++)
          if (members[other] !== item) scores[members[other] * STRIDE + channel] += weight * values[other];
      }
    }
  }
}

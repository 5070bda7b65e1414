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
  takers: 120,
  peers: 50,
  peerLinks: 200,
  leaders: 40,
  leads: 60,
  steps: 8,
  sharers: 100,
};
/** By kind of link. */
const WORTH = Float32Array.of(0.15, 0.4, 1, 0.5);

const fadingBy = (halfLife: number) =>
  Float32Array.from({ length: 4096 }, (_, days) => 0.5 ** (days / halfLife));
const [IN_MONTHS, IN_YEARS, NEVER] = [60, 730, Number.POSITIVE_INFINITY].map(fadingBy);
const daysFrom = (then: number, now: number) => Math.min(4095, ((now - then) / 86_400) | 0);
const NEARNESS = Float32Array.from({ length: MOST.steps + 1 }, (_, steps) => steps ** -0.5);

/** Scores items by how they go with a user's own. The buffers are reused, so a result lasts until the next call. */
export class Neighbours {
  readonly scores: Float32Array;
  readonly #likeness: Float32Array;
  readonly #met = new IntList();

  constructor(readonly scene: Scene) {
    this.scores = new Float32Array(scene.shelf.size * STRIDE);
    this.#likeness = new Float32Array(scene.graph.userEnds.length);
  }

  /** `self` is the user's own row, which is no evidence for them. */
  find(all: Weighted, latest: Weighted, self: number): void {
    this.scores.fill(0);
    this.#meet(all, self);
    this.#ask(PEERS, NEVER);
    this.#ask(PEERS_LATELY, IN_MONTHS);
    this.#meet(latest, self);
    this.#ask(PEERS_OF_LATEST, IN_YEARS);
    this.#follow(all, latest, self);
    this.#shareWords(latest, WORDS_OF_LATEST);
    this.#shareWords(all, WORDS_OF_ALL);
  }

  /** Finds the users who took up the same items. A rare item says more. */
  #meet({ signals, weights }: Weighted, self: number): void {
    const { links, users, byItem, itemStarts, itemEnds } = this.scene.graph;
    const { kinds } = links;
    const likeness = this.#likeness;
    const met = this.#met;
    for (let at = 0; at < met.length; at++) likeness[met.items[at]] = 0;
    met.clear();
    for (const n of topOf(weights, MOST.queryItems, (at) => weights[at] > 0.002)) {
      const { item } = signals[n];
      const end = itemEnds[item];
      const weight = weights[n] / Math.sqrt(end - itemStarts[item] + 2);
      for (let at = Math.max(itemStarts[item], end - MOST.takers); at < end; at++) {
        const link = byItem[at];
        const user = users[link];
        if (user === self) continue;
        if (likeness[user] === 0) met.push(user);
        likeness[user] += weight * WORTH[kinds[link]];
      }
    }
  }

  /** The most alike of them, with idle ones faded. */
  #closest(fading: Float32Array): number[] {
    const { links, userEnds } = this.scene.graph;
    const { starts, times } = links;
    const likeness = this.#likeness;
    const met = this.#met.view();
    const now = this.scene.at / 1000;
    const closest = new TopList(MOST.peers);
    for (let at = 0; at < met.length; at++) {
      const end = userEnds[met[at]];
      const left = fading[daysFrom(times[end - 1], now)];
      closest.offer(met[at], (likeness[met[at]] * left) / Math.sqrt(end - starts[met[at]] + 10));
    }
    return closest.places();
  }

  /** What they took up, with older links faded. */
  #ask(channel: number, fading: Float32Array): void {
    const { links, userEnds } = this.scene.graph;
    const { starts, items, times, kinds } = links;
    const scores = this.scores;
    const now = this.scene.at / 1000;
    const peers = this.#closest(fading);
    // Worked out first, since V8 would move a power into the inner loop.
    const weights = peers.map(
      (user) => this.#likeness[user] ** 2 * (userEnds[user] - starts[user] + 10) ** -1.25,
    );
    for (let n = 0; n < peers.length; n++) {
      const user = peers[n];
      const end = userEnds[user];
      const weight = weights[n];
      for (let link = Math.max(starts[user], end - MOST.peerLinks); link < end; link++)
        scores[items[link] * STRIDE + channel] +=
          weight * WORTH[kinds[link]] * fading[daysFrom(times[link], now)];
    }
  }

  /** What others took up within a few steps of the user's last items; after them counts double. */
  #follow(all: Weighted, latest: Weighted, self: number): void {
    const { links, users, userEnds, byItem, itemStarts, itemEnds } = this.scene.graph;
    const { starts, items, times, kinds } = links;
    const scores = this.scores;
    const now = this.scene.at / 1000;
    for (let back = 1; back <= Math.min(MOST.leaders, all.signals.length); back++) {
      const { item } = all.signals[all.signals.length - back];
      const end = itemEnds[item];
      const from = Math.max(itemStarts[item], end - MOST.leads);
      const scale = 1 / Math.sqrt(end - from + 3);
      const ofAll = scale * Math.abs(all.weights[all.weights.length - back]);
      const ofLatest = scale * Math.abs(latest.weights[latest.weights.length - back] ?? 0);
      for (let at = from; at < end; at++) {
        const link = byItem[at];
        const user = users[link];
        if (user === self || kinds[link] === AGAIN) continue;
        const left = IN_YEARS[daysFrom(times[link], now)];
        const last = Math.min(userEnds[user] - 1, link + MOST.steps);
        for (let other = Math.max(starts[user], link - MOST.steps); other <= last; other++) {
          if (other === link) continue;
          const nearness = other > link ? NEARNESS[other - link] : NEARNESS[link - other] / 2;
          const strength = left * nearness * WORTH[kinds[other]];
          const place = items[other] * STRIDE;
          scores[place + FOLLOWS_LATEST] += strength * ofLatest;
          scores[place + FOLLOWS_ALL] += strength * ofAll;
        }
      }
    }
  }

  /** The best cosine of an item's rarer words with one of the user's: sequels, series and namesakes. */
  #shareWords({ signals, weights }: Weighted, channel: number): void {
    const { byItem, byWord } = this.scene.shelf.wording;
    const scores = this.scores;
    for (const n of topOf(weights, MOST.queryItems, (at) => weights[at] > 0.002)) {
      const { item } = signals[n];
      for (let at = byItem.starts[item]; at < byItem.starts[item + 1]; at++) {
        const word = byItem.members[at];
        const [from, end] = [byWord.starts[word], byWord.starts[word + 1]];
        if (end - from > MOST.sharers) continue;
        const weight = weights[n] * byItem.values[at];
        for (let other = from; other < end; other++)
          if (byWord.members[other] !== item)
            scores[byWord.members[other] * STRIDE + channel] += weight * byWord.values[other];
      }
    }
  }
}

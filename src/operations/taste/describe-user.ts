import { iso } from '../../base/calendar.js';
import { InputError } from '../../base/errors.js';
import { shown } from '../../base/shown.js';
import { count, list } from '../../base/words.js';
import { topOf } from '../../stats/top-list.js';
import { sum } from '../../stats/vector.js';
import { addLiveEvents } from '../../store/taste/user-events.js';
import { signsOf, TIERS, tierOf } from '../../taste/confidence.js';
import { evidenceOf } from '../../taste/health/observe.js';
import { COHORTS, cohortOf } from '../../taste/history.js';
import { currentShares, genreShares } from '../../taste/leanings.js';
import { needsReanchoring, type Weighted } from '../../taste/profile.js';
import type { Scene } from '../../taste/scene.js';
import type { Context, WorkspaceContext } from '../operation.js';
import { openCatalogue, resultOn } from './catalogue.js';
import { openCounter } from './counter.js';
import type { ProfileInput, TasteProfile } from './serving.js';

const MOST_SHOWN = 5;
const rounded = (value: number) => Number(value.toFixed(4));

const genresIn = (shares: Float64Array, { genres }: Scene) =>
  topOf(shares, MOST_SHOWN, (genre) => shares[genre] >= 0.005).map((genre) => ({
    name: genres.names[genre],
    share: rounded(shares[genre]),
  }));

function described(horizon: Weighted, scene: Scene): TasteProfile['short'] {
  const weights = new Map<number, number>();
  horizon.signals.forEach(({ item }, n) => {
    weights.set(item, (weights.get(item) ?? 0) + horizon.weights[n]);
  });
  const liked = [...weights].filter(([, weight]) => weight > 0).sort((a, b) => b[1] - a[1]);
  const total = sum(liked.map(([, weight]) => weight));
  return {
    genres: genresIn(genreShares(horizon, scene.genres), scene),
    items: liked.slice(0, MOST_SHOWN).map(([item, weight]) => {
      const { id, title = null } = scene.shelf.items[item];
      return { id, title, weight: rounded(weight / total) };
    }),
  };
}

function summaryOf({
  short,
  long,
  tier,
  responses,
}: Pick<TasteProfile, 'short' | 'long' | 'tier' | 'responses'>): string {
  if (responses === 0) return 'Nothing is known of this user yet. Ask which genres they like.';
  const [lately, lasting] = [short, long].map(({ genres }) =>
    list(
      genres
        .slice(0, 2)
        .filter(({ share }) => share >= genres[0].share / 3)
        .map(({ name }) => name),
    ),
  );
  const taste =
    lately === lasting
      ? lately && `${lately}, lately and for long. `
      : `${lately && `Lately ${lately}. `}${lasting && `In the long run ${lasting}. `}`;
  return `${taste}Confidence is ${tier}, from ${count(responses, 'response')}.`;
}

export async function describeUser(input: ProfileInput, context: Context): Promise<TasteProfile> {
  const counter = await openCounter(input, context);
  const { recommender, catalogue, notes } = counter;
  const { scene } = recommender;
  const [visitor] = await counter.visitors([input.user]);
  const { at, joined, anchored, responses } = visitor.history;
  const confidence = recommender.confidence(visitor, await counter.model());
  const { recent, agreement, entropy, skips } = signsOf(visitor, scene);
  const parts = {
    responses: responses.length,
    tier: TIERS[tierOf(confidence)],
    short: described(visitor.short, scene),
    long: described(visitor.long, scene),
  };
  return {
    ...resultOn(catalogue?.name ?? null, notes),
    user: input.user,
    at: iso(at),
    summary: summaryOf(parts),
    cohort: COHORTS[cohortOf(at - joined)],
    confidence,
    signs: { recent, agreement: rounded(agreement), entropy: rounded(entropy), skips: rounded(skips) },
    ...parts,
    current: { genres: genresIn(currentShares(visitor, confidence, scene.genres), scene) },
    evidenceDays: rounded(evidenceOf(visitor, confidence, at).age),
    askForFeedback: parts.tier === 'low',
    reanchor: {
      proposed: needsReanchoring(visitor.history, scene.vectors),
      last: anchored === undefined ? null : iso(anchored),
    },
  };
}

export async function reanchor(
  input: { catalogue: string; user: string },
  context: WorkspaceContext,
): Promise<TasteProfile> {
  const before = await describeUser(input, context);
  if (!before.reanchor.proposed)
    throw new InputError(
      'conflict',
      `No re-anchoring is proposed for ${shown(input.user)}.`,
      'It is proposed after six months in which their taste stays away from the long horizon.',
    );
  await addLiveEvents(await openCatalogue(input.catalogue, context), [
    [input.user, { type: 'reanchor', time: Date.parse(before.at) }],
  ]);
  return describeUser(input, context);
}

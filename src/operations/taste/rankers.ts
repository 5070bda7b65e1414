import { InputError } from '../../base/errors.js';
import type { Verdict } from '../../base/verdict.js';
import { readVersions } from '../../store/taste/versions.js';
import type { ConfidenceModel } from '../../taste/confidence.js';
import { PRIOR_MODEL, type TasteModel } from '../../taste/model.js';
import { type Catalogue, tasteCommand } from './catalogue.js';

/** A ranker as the store keeps it. */
export interface RankerVersion {
  version: number;
  made: number;
  /** It has learnt from no event after this. */
  until: number;
  events: number;
  lessons: number;
  wasLive?: boolean;
  /** Against the version that was live then. */
  gate?: { verdict: Verdict; against: number };
  /** Dropped from an old version when a user is erased. */
  weights?: { linear: number[]; shifts: number[]; confidence: ConfidenceModel };
}

export function weightsOf({ ranker, confidence }: TasteModel): RankerVersion['weights'] {
  return { linear: [...ranker.linear], shifts: [...ranker.shifts], confidence };
}

export async function findRanker(catalogue: Catalogue, version: number): Promise<RankerVersion> {
  const [found] = await readVersions<RankerVersion>(catalogue, 'ranker', version);
  if (found?.weights) return found;
  throw new InputError(
    'not-found',
    found
      ? `Version ${version} was dropped when a user was erased.`
      : `The catalogue has no version ${version}.`,
    `See the versions with: ${tasteCommand(catalogue, 'log')}`,
  );
}

/** Version 0 is the prior weights. */
export async function modelOf(catalogue: Catalogue, version: number): Promise<TasteModel> {
  if (version === 0) return PRIOR_MODEL;
  const { lessons, weights } = await findRanker(catalogue, version);
  const { linear, shifts, confidence } = weights as NonNullable<typeof weights>;
  return {
    lessons,
    confidence,
    ranker: { linear: Float32Array.from(linear), shifts: Float32Array.from(shifts) },
  };
}

export const hasPassed = ({ gate }: RankerVersion, live: number) =>
  gate?.verdict === 'pass' && gate.against === live;

/** The newest version, if it has never been live. */
export async function candidateOf(catalogue: Catalogue): Promise<RankerVersion | undefined> {
  const newest = (await readVersions<RankerVersion>(catalogue, 'ranker')).at(-1);
  return newest?.wasLive ? undefined : newest;
}

export async function chosenCandidate(catalogue: Catalogue, version?: number): Promise<RankerVersion> {
  const found = version === undefined ? await candidateOf(catalogue) : await findRanker(catalogue, version);
  if (found && found.version !== catalogue.state.live) return found;
  throw new InputError(
    found ? 'conflict' : 'not-found',
    found ? `Version ${version} is live already.` : 'The catalogue has no candidate.',
    `Make one with: ${tasteCommand(catalogue, 'train')}`,
  );
}

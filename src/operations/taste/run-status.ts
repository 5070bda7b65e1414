import { iso } from '../../base/calendar.js';
import { usualType } from '../../base/taste-event.js';
import { count } from '../../base/words.js';
import { hashString } from '../../stats/hash.js';
import type { Ratio } from '../../stats/ratio.js';
import { quantile, sum } from '../../stats/vector.js';
import { type Account, GROUPS, observe } from '../../taste/health/observe.js';
import { genreDivergence, mondayOf, type Tally, WEEK } from '../../taste/health/tally.js';
import { warningsOf } from '../../taste/health/warnings.js';
import { FEWEST_USERS, noised } from '../../taste/privacy.js';
import { needsReanchoring } from '../../taste/profile.js';
import type { Context } from '../operation.js';
import { accountsOf } from './accounts.js';
import { type Catalogue, resultOn, tasteCommand } from './catalogue.js';
import { pastCounter } from './counter.js';
import type { CohortFigures, StatusInput, TasteStatus } from './evidence.js';
import { momentOf, type OpenPast, openPast, pastAt } from './past.js';
import { candidateOf, hasPassed } from './rankers.js';
import { judgeSplit } from './split.js';

/** `salt` names the group, and is secret where the noise must not be worked back. */
function figuresOf(tally: Tally, salt: string) {
  const figure = (name: string, ratio: Ratio, isCount = true) => {
    if (ratio.clusters < FEWEST_USERS) return null;
    const { value, low, high } = isCount ? ratio.skewed() : ratio.normal();
    const shift = isCount ? noised(ratio.top, hashString(`${salt} ${name}`)) / ratio.bottom - value : 0;
    return {
      value: value + shift,
      low: Math.max(isCount ? 0 : -1, low + shift),
      high: Math.max(value + shift, Math.min(1, high + shift)),
      basis: 'all-rows' as const,
    };
  };
  const isKnown = tally.users.size >= FEWEST_USERS;
  const median = (values: number[]) =>
    isKnown && values.length >= FEWEST_USERS ? quantile(values, 0.5) : null;
  const figures: Omit<CohortFigures, 'cohort'> = {
    users: tally.users.size && Math.round(noised(tally.users.size, hashString(salt))),
    clickRate: figure('clicks', tally.clicks),
    satisfaction: figure('satisfaction', tally.satisfaction),
    precisionAt10: figure('precision', tally.precision),
    personalAcceptance: figure('personal', tally.personal),
    diverseAcceptance: figure('diverse', tally.diverse),
    railSkips: figure('skips', tally.skips),
    stability: figure('stability', tally.stability, false),
    evidenceDays: median(tally.evidenceAges),
    genreKl: (isKnown ? genreDivergence(tally) : null) ?? null,
    discoveryDays: median(tally.latencies),
  };
  const [low, middle, high] = tally.tiers.map((tier, at) => figure(`tier ${at}`, tier));
  return { figures, tiers: { low, middle, high } };
}

function singleGenreOf(accounts: readonly Account[]) {
  const counts = accounts.map(({ displays, events }) => {
    const ids = new Set(displays.flatMap(({ slate }) => (slate?.genre === undefined ? [] : slate.id)));
    return [
      ids.size,
      events.filter(({ type, slate }) => usualType(type) === 'complaint' && ids.has(slate as string)).length,
    ];
  });
  return {
    slates: sum(counts.map(([slates]) => slates)),
    complaints: sum(counts.map(([, complaints]) => complaints)),
  };
}

async function nextFor(verdict: TasteStatus['verdict'], catalogue?: Catalogue): Promise<TasteStatus['next']> {
  const candidate = catalogue && (await candidateOf(catalogue));
  if (candidate && hasPassed(candidate, catalogue.state.live))
    return {
      message: `Version ${candidate.version} has passed its gate.`,
      command: tasteCommand(catalogue, 'promote'),
    };
  if (verdict === 'too-little-data')
    return { message: 'Record an impression whenever a slate is displayed.', command: null };
  if (verdict === 'no-alert') return { message: 'Nothing is needed.', command: null };
  return {
    message: 'Fit a new ranker on what users choose now.',
    command: catalogue ? tasteCommand(catalogue, 'train') : null,
  };
}

export async function statusOf(
  past: OpenPast,
  weeks: number,
): Promise<{ status: TasteStatus; proposals: string[] }> {
  const { catalogue, last: at, notes, onProgress } = past;
  const { accounts, isSample } = await accountsOf(past, mondayOf(at) - (weeks - 1) * WEEK);
  if (isSample) notes.push(`The figures are of a random sample of ${count(accounts.length, 'user')}.`);
  const counter = pastCounter(past);
  const { recommender } = counter;
  const observed = observe(accounts, { recommender, model: await counter.model(), at, weeks, onProgress });
  const alerts = warningsOf(observed);
  const { lately, before } = observed.everyone;
  const isKnown = [lately, before].every(({ clicks }) => clicks.clusters >= FEWEST_USERS);
  const verdict = alerts.length > 0 ? 'alert' : isKnown ? 'no-alert' : 'too-little-data';
  const summaries = {
    alert: `${count(alerts.length, 'sign says', 'signs say')} that recommendations have gone stale.`,
    'no-alert': 'No cohort of 50 users or more shows decay.',
    'too-little-data': `To see decay it takes slates displayed to ${FEWEST_USERS} users in the last four weeks, and to ${FEWEST_USERS} over nine weeks ago.`,
  };
  const shown = (tallies: readonly Tally[], when: string) =>
    tallies.map((tally, group) => ({
      cohort: GROUPS[group],
      ...figuresOf(tally, `${catalogue?.secret} ${when} ${group}`),
    }));
  const rows = (tallies: readonly Tally[], when: string) =>
    shown(tallies, when).map(({ cohort, figures }) => ({ cohort, ...figures }));
  const proposals = accounts
    .flatMap(({ user, history }) => (needsReanchoring(history, recommender.scene.vectors) ? user : []))
    .sort();
  const split = catalogue?.state.split;
  const status: TasteStatus = {
    ...resultOn(catalogue?.name ?? null, notes),
    verdict,
    summary: summaries[verdict],
    at: iso(at),
    version: catalogue?.state.live ?? null,
    alerts,
    cohorts: rows(observed.whole, 'whole'),
    weeks: observed.weeks.map(({ monday, groups }) => ({
      week: iso(monday).slice(0, 10),
      cohorts: rows(groups, `${monday}`),
    })),
    confidence: shown(observed.whole, 'whole').map(({ cohort, tiers }) => ({ cohort, ...tiers })),
    reanchorProposals: { count: proposals.length, users: proposals.slice(0, 100) },
    singleGenre: singleGenreOf(accounts),
    split: split ? judgeSplit(catalogue, split, accounts) : null,
    next: await nextFor(verdict, catalogue),
  };
  return { status, proposals };
}

export async function runStatus(input: StatusInput, context: Context): Promise<TasteStatus> {
  const at = momentOf(input.at);
  return (await statusOf(pastAt(await openPast(input, context), at), input.weeks)).status;
}

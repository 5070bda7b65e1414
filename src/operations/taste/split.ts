import { DAY, iso } from '../../base/calendar.js';
import { InputError } from '../../base/errors.js';
import { count, percent } from '../../base/words.js';
import { hashString } from '../../stats/hash.js';
import { Ratio } from '../../stats/ratio.js';
import type { Account } from '../../taste/health/observe.js';
import { FEWEST_USERS } from '../../taste/privacy.js';
import { changeInWords, compareRates, DAILY_LOOK } from '../../taste/verdicts.js';
import type { WorkspaceContext } from '../operation.js';
import { chosenTemplate } from './blurbs/templates.js';
import {
  type Catalogue,
  changeCatalogue,
  openCatalogue,
  record,
  resultOn,
  type Split,
  tasteCommand,
} from './catalogue.js';
import { chosenCandidate } from './rankers.js';
import type { SplitInput } from './upkeep.js';

// Anything new is clicked more at first, and a weekly rhythm needs whole weeks.
const SHORTEST_DAYS = 28;

/** The ranker that a user gets. A user stays in one arm, and each split deals them anew. */
export function armOf({ state: { live, split }, secret }: Catalogue, user: string) {
  if (!split) return { version: live };
  const trial = hashString(`${secret} ${split.since} ${user}`) / 2 ** 53 < split.share;
  return {
    version: trial && split.vary === 'items' ? split.version : live,
    split: { since: split.since, trial },
  };
}

const shownSplit = (split: Split) => ({ ...split, since: iso(split.since) });

export async function changeSplit(
  { catalogue: name, vary, share, stop, ...input }: SplitInput,
  context: WorkspaceContext,
) {
  return changeCatalogue(await openCatalogue(name, context), async (catalogue) => {
    const { state, workspace } = catalogue;
    if (Boolean(stop) !== Boolean(state.split))
      throw new InputError(
        'conflict',
        stop ? 'No split is running.' : 'A split is running already.',
        stop ? 'Leave out --stop to start one.' : 'End it with --stop.',
      );
    if (stop) {
      state.split = null;
      await record(catalogue, 'split', 'Ended the split.');
      return { ...resultOn(name), split: null };
    }
    const { version } = await (vary === 'items' ? chosenCandidate : chosenTemplate)(catalogue, input.version);
    if (vary === 'blurbs' && version === state.template)
      throw new InputError(
        'conflict',
        `Template ${version} is live already.`,
        'Make another with "taste blurbs set --candidate".',
      );
    state.split = { vary, version, share, since: workspace.now() };
    await record(
      catalogue,
      'split',
      `Put ${vary === 'items' ? 'ranker' : 'template'} ${version} on trial with ${percent(share)} of users.`,
    );
    const notes =
      vary === 'blurbs'
        ? [
            `An item has no blurb in either arm until both templates have written one: ${tasteCommand(catalogue, 'blurbs write')}`,
          ]
        : [];
    return { ...resultOn(name, notes), split: shownSplit(state.split) };
  });
}

export function judgeSplit({ workspace, settings }: Catalogue, split: Split, accounts: readonly Account[]) {
  const [usual, trial] = [new Ratio(), new Ratio()];
  for (const { user, displays } of accounts)
    for (const { slate, slots } of displays)
      for (const { credited } of slate?.split?.since === split.since ? slots : [])
        (slate?.split?.trial ? trial : usual).add(user, Number(credited));
  const days = Math.floor((workspace.now() - split.since) / DAY);
  const base = { ...shownSplit(split), slots: usual.bottom + trial.bottom };
  const waiting =
    days < SHORTEST_DAYS
      ? `The split has run for ${count(days, 'day')}, and gives no verdict before ${SHORTEST_DAYS}.`
      : (Math.min(usual.clusters, trial.clusters) < FEWEST_USERS || usual.top < 20) &&
        `Each arm needs ${FEWEST_USERS} users who were displayed a slate, and some successes.`;
  if (waiting) return { ...base, verdict: 'insufficient-evidence' as const, summary: waiting, change: null };
  const { verdict, change } = compareRates(trial, usual, settings.tolerance, DAILY_LOOK);
  return {
    ...base,
    verdict,
    change,
    summary: `In ${days} days of a live split, the trial gets ${changeInWords(change, settings.tolerance)}`,
  };
}

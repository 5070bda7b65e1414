import { iso } from '../../base/calendar.js';
import { count } from '../../base/words.js';
import { writeVersion } from '../../store/taste/versions.js';
import { offPolicy } from '../../taste/off-policy.js';
import { isReplayable, replayTrials } from '../../taste/replay.js';
import { changeInWords, compareRates, DAILY_LOOK, whyUntold } from '../../taste/verdicts.js';
import { accountsOf } from './accounts.js';
import { type Catalogue, changeCatalogue, record } from './catalogue.js';
import { pastOf } from './past.js';
import { findRanker, modelOf } from './rankers.js';
import { judgeSplit } from './split.js';
import type { RankerGate } from './upkeep.js';

async function judge(
  catalogue: Catalogue,
  version: number,
): Promise<Omit<RankerGate, 'version' | 'against'>> {
  const { state, settings } = catalogue;
  const past = await pastOf(catalogue);
  if (state.split?.vary === 'items' && state.split.version === version) {
    const { verdict, summary, slots, change } = judgeSplit(
      catalogue,
      state.split,
      (await accountsOf(past, state.split.since)).accounts,
    );
    return { basis: 'split', verdict, summary, slots, change };
  }
  const ranker = await findRanker(catalogue, version);
  const until = Math.max(
    ranker.until,
    state.live === 0 ? 0 : (await findRanker(catalogue, state.live)).until,
  );
  const { accounts } = await accountsOf(past, until + 1);
  const displays = accounts.flatMap((own) => own.displays).filter(isReplayable);
  const targets = await Promise.all(
    [version, state.live].map(async (own) => ({
      policy: 'slate' as const,
      model: await modelOf(catalogue, own),
    })),
  );
  const trials = replayTrials(displays, targets, past);
  const [candidate, live] = trials.map((own) => offPolicy(own, past.shelf.size));
  const slots = trials[0].length;
  const since = `since ${iso(until).slice(0, 10)}`;
  const untold =
    slots === 0
      ? `No slate has been displayed ${since}, where its training ends.`
      : whyUntold(trials[0], candidate);
  if (untold)
    return { basis: 'replay', verdict: 'insufficient-evidence', summary: untold, slots, change: null };
  const { verdict, change } = compareRates(candidate.terms, live.terms, settings.tolerance, DAILY_LOOK);
  const summary = `Replayed on ${count(slots, 'slot')} ${since}, it gets ${changeInWords(change, settings.tolerance)}`;
  return { basis: 'replay', verdict, summary, slots, change };
}

export async function gateRanker(opened: Catalogue, { version }: { version: number }): Promise<RankerGate> {
  const result = { version, against: opened.state.live, ...(await judge(opened, version)) };
  const { verdict, against, summary } = result;
  await changeCatalogue(opened, async (catalogue) => {
    await writeVersion(catalogue, 'ranker', {
      ...(await findRanker(catalogue, version)),
      gate: { verdict, against },
    });
    await record(catalogue, 'gated', `Version ${version} against version ${against}: ${verdict}. ${summary}`);
  });
  return result;
}

import { DAY } from '../../base/calendar.js';
import { unlessTooLittle } from '../../base/errors.js';
import { count } from '../../base/words.js';
import { closeAlerts } from '../../store/alerts.js';
import { addLiveEvents } from '../../store/taste/user-events.js';
import { readVersions } from '../../store/taste/versions.js';
import { REFIT_GROWTH } from '../../taste/model.js';
import { alertScope, type Condition, raise } from '../routine/raise-alerts.js';
import type { Round } from '../routine.js';
import { writeDueBlurbs } from './blurbs/write-blurbs.js';
import { type Catalogue, changeCatalogue, openCatalogue } from './catalogue.js';
import { pastOf } from './past.js';
import { promote } from './promotion.js';
import { gate, refresh, train } from './ranker-versions.js';
import { candidateOf, type RankerVersion } from './rankers.js';
import { statusOf } from './run-status.js';
import { isBehind } from './stored-scene.js';

// Refreshing takes at most this share of the time, however large the log.
const REFRESH_SHARE = 0.05;
const [WEEKS, OLDEST_RANKER_DAYS, BLURBS_A_DAY] = [26, 90, 200];

/** A catalogue's part of the routine: a refresh whenever it is behind, and the rest once a day. */
export async function tendCatalogue(opened: Catalogue, { did, raised }: Round): Promise<void> {
  const { name, state, settings, workspace } = opened;
  const now = workspace.now();
  const isDaily = now - state.reviewed >= DAY;
  const isRested = !state.scene || now - state.scene.built >= (1000 * state.scene.seconds) / REFRESH_SHARE;
  const mustForget = state.erasures > state.erasuresFitted || (isDaily && settings.retentionDays > 0);
  if (mustForget || (isRested && (await isBehind(opened))))
    did.push(`Refreshed, with ${count((await refresh({ catalogue: name }, opened)).events, 'event')}.`);
  if (!isDaily) return;

  const conditions: Condition[] =
    settings.schedule === 'on' ? await renewRanker(await openCatalogue(name, opened), did) : [];
  const catalogue = await openCatalogue(name, opened);
  const { status, proposals } = await statusOf(await pastOf(catalogue), WEEKS);
  conditions.push(...status.alerts.map(({ kind, cohort, message }): Condition => [kind, cohort, message]));
  if (proposals.length > 0 && settings.reanchor === 'auto') {
    await addLiveEvents(
      catalogue,
      proposals.map((user) => [user, { type: 'reanchor', time: Date.parse(status.at) }]),
    );
    did.push(`Re-anchored ${count(proposals.length, 'profile')}.`);
  }
  raised.push(...(await raise(alertScope(catalogue), conditions)));
  await closeAlerts(alertScope(catalogue), now - 1.5 * DAY);
  await changeCatalogue(catalogue, async (own) => {
    own.state.reviewed = now;
  });
  const { written } = await writeDueBlurbs(catalogue, BLURBS_A_DAY);
  if (written > 0) did.push(`Wrote ${count(written, 'blurb')}.`);
}

async function renewRanker(catalogue: Catalogue, did: string[]): Promise<Condition[]> {
  const { name, state, settings, workspace } = catalogue;
  const named = { catalogue: name };
  const [newest, events] = [
    (await readVersions<RankerVersion>(catalogue, 'ranker')).at(-1),
    state.scene?.events ?? 0,
  ];
  if (!newest) return [];
  const isOld = events > newest.events && workspace.now() - newest.made > OLDEST_RANKER_DAYS * DAY;
  const isDue = state.split?.vary !== 'items' && (isOld || events >= REFIT_GROWTH * newest.events);
  const isUndecided =
    (await candidateOf(catalogue)) && newest.gate?.verdict !== 'pass' && newest.gate?.verdict !== 'fail';
  const result = isDue
    ? (await train(named, catalogue).catch(unlessTooLittle))?.gate
    : isUndecided && (await gate(named, catalogue));
  if (!result) return [];
  const { version, verdict, against } = result;
  did.push(`${isDue ? 'Made' : 'Gated'} ranker ${version}: ${verdict}.`);
  if (verdict === 'insufficient-evidence') return [];
  if (verdict === 'fail' || settings.promotion === 'manual')
    return [
      [
        'gate',
        `${version} ${verdict}`,
        `Ranker ${version} has ${verdict === 'pass' ? 'passed its gate, and waits to be promoted' : 'failed its gate'}.`,
      ],
    ];
  await promote({ ...named, version }, catalogue);
  did.push(`Promoted ranker ${version}.`);
  return [['promoted', version, `Ranker ${version} passed its gate, and has replaced ranker ${against}.`]];
}

import { openWorkspace } from 'stilltrue';
import { covers, markdown, mean, points, type Section } from '../section.js';
import { inScratch } from '../whole-process.js';
import {
  CATALOGUE,
  DAY,
  liveWeek,
  openSite,
  type Site,
  showSlates,
  slatesFor,
  World,
  type WorldPlan,
} from './world.js';

const named = { catalogue: CATALOGUE };

function onSite<Result>(plan: WorldPlan, use: (site: Site) => Promise<Result>): Promise<Result> {
  return inScratch(async (path) => {
    const clock = { now: 0 };
    const workspace = await openWorkspace(path('workspace'), { now: () => clock.now });
    return use({ world: new World(plan), workspace, clock }).finally(() => workspace.close());
  });
}

const CONDITIONS = [
  { name: 'One 90-day average, tastes rotate', baseline: 'average', rotates: true, runs: 20 },
  { name: 'One 90-day average, tastes stay', baseline: 'average', rotates: false, runs: 20 },
  { name: 'Served slates, tastes rotate', baseline: undefined, rotates: true, runs: 5 },
  { name: 'Served slates, tastes stay', baseline: undefined, rotates: false, runs: 5 },
] as const;

export const tasteAlerts: Section = async (_, remember) => {
  const rows = [];
  for (const { name, baseline, rotates, runs } of CONDITIONS) {
    const found: { kinds: string[]; isHidden: boolean; clicks: number }[] = [];
    for (let seed = 1; seed <= runs; seed++) {
      const measure = async (site: Site) => {
        await openSite(site, 4);
        for (let week = 0; week < 28; week++) {
          await liveWeek(site, { baseline });
          if (week % 4 === 3) await site.workspace.call('refreshCatalogue', named);
        }
        const { alerts, cohorts } = await site.workspace.call('catalogueStatus', named);
        const isHidden = alerts.some(({ message }) => message.includes('total hides'));
        return { kinds: alerts.map(({ kind }) => kind), isHidden, clicks: cohorts[1].clickRate?.value ?? 0 };
      };
      found.push(
        await remember(`${name} ${seed}`, () =>
          onSite({ seed, readers: 400, itemsAGenre: 150, joining: 32, rotates }, measure),
        ),
      );
    }
    const runsWith = (test: (kind: string) => boolean) =>
      `${found.filter(({ kinds }) => kinds.some(test)).length} of ${runs}`;
    const others = [...new Set(found.flatMap(({ kinds }) => kinds))].filter(
      (kind) => kind !== 'cohort-decay',
    );
    rows.push([
      name,
      points(mean(found.map(({ clicks }) => clicks))),
      runsWith((kind) => kind === 'cohort-decay'),
      found.filter(({ isHidden }) => isHidden).length,
      others.map((own) => `${own} ${runsWith((kind) => kind === own)}`).join(', ') || 'none',
    ]);
  }
  return markdown(
    ['', 'Click rate at 3–12 months', 'Cohort alert', 'With a flat total', 'Other alerts'],
    rows,
  );
};

const TARGETS = {
  ranker: { rankerOnly: true },
  popular: { baseline: 'popular' },
  average: { baseline: 'average' },
} as const;
const POLICIES = Object.keys(TARGETS) as (keyof typeof TARGETS)[];
const RUNS = 100;

/** The truth is each policy's expected click rate, for the very readers and moments that the log has. */
async function replayed(site: Site) {
  const { world, workspace } = site;
  await openSite(site, 14);
  const truths = POLICIES.map((): number[] => []);
  // Nobody browses meanwhile, since a purchase of a shown item would count as the slate's success.
  for (let week = 0; week < 5; week++) {
    site.clock.now += DAY;
    await workspace.call('refreshCatalogue', named);
    for (const [at, policy] of POLICIES.entries())
      for (const { user, items } of await slatesFor(site, { ...TARGETS[policy], dryRun: true }))
        truths[at].push(mean(items.map(({ id }, place) => world.chance(user as string, id, place))));
    await showSlates(site);
  }
  const results = [];
  for (const [at, policy] of POLICIES.entries())
    results.push({ truth: mean(truths[at]), ...(await workspace.call('replay', { ...named, policy })) });
  return results;
}

export const tasteReplay: Section = async (_, remember) => {
  const runs: Awaited<ReturnType<typeof replayed>>[] = [];
  for (let seed = 1; seed <= RUNS; seed++)
    runs.push(
      await remember(`run ${seed}`, () =>
        onSite({ seed, readers: 250, itemsAGenre: 25, joining: 1, rotates: true }, replayed),
      ),
    );
  const rows = POLICIES.map((policy, at) => {
    const told = runs.map((run) => run[at]).filter(({ refused }) => !refused);
    const covered = (['ips', 'selfNormalised', 'doublyRobust'] as const).map(
      (name) => told.filter((own) => covers(own[name], own.truth)).length,
    );
    const width = mean(
      told.map(({ doublyRobust, truth }) => ((doublyRobust?.high ?? 0) - (doublyRobust?.low ?? 0)) / truth),
    );
    return [
      policy,
      points(mean(runs.map((run) => run[at].truth))),
      `${told.length} of ${RUNS}`,
      ...covered,
      told.length > 0 ? `${points(width, 0)}%` : '–',
    ];
  });
  return markdown(
    [
      'Policy',
      'True click rate',
      'Answered',
      'IPS covers',
      'Self-normalised',
      'Doubly robust',
      'Its width, over the truth',
    ],
    rows,
  );
};

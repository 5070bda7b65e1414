import { join } from 'node:path';
import { taste } from 'stilltrue';
import { DataFolder } from '../data-folder.js';
import { markdown, mean, type Section } from '../section.js';
import { DAY } from './world.js';

export interface Rating {
  user: string;
  item: string;
  time: string;
  rating: number;
  type?: string;
}

const SETS = ['movielens', 'movietweetings'];

/** The logs are in a folder "taste" beside the texts. */
export function logOf({ path }: DataFolder, name: string) {
  const folder = new DataFolder(join(path, '..', 'taste', name));
  const [events, items] = ['events', 'items'].map((file) => join(folder.path, `${file}.jsonl.gz`));
  return { files: { events, items }, ratings: () => folder.records<Rating>('events') };
}

type Range = { value: number; low: number; high: number } | null;
const ranged = (figure: Range, decimals: number) =>
  figure
    ? `${figure.value.toFixed(decimals)} (${figure.low.toFixed(decimals)}–${figure.high.toFixed(decimals)})`
    : '–';

export const tasteRanking: Section = async (data, remember) => {
  const results = [];
  for (const name of SETS) {
    const { files, ratings } = logOf(data, name);
    results.push({ name, ...(await remember(name, () => taste.evaluate(files))) });
    const bare = () => ratings().map(({ user, item, time }) => ({ user, item, time }));
    results.push({
      name: `${name}, bare`,
      ...(await remember(`${name}, bare`, () => taste.evaluate({ events: bare() }))),
    });
  }
  const ranking = results.map(({ name, cases, methods: { ranker, slate, popular, ease, average } }) => [
    name,
    cases,
    ranged(ranker.ndcg, 3),
    ...[popular, ease, average].map(({ ndcg }) => ndcg.value.toFixed(3)),
    ranged(ranker.ratio, 2),
    `${((100 * slate.ndcg.value) / ranker.ndcg.value).toFixed(0)}%`,
  ]);
  const thirds = results.map(({ name, confidence }) => [
    name,
    ...confidence.map(({ lift, precision }) => `${ranged(lift, 2)}; ${precision.value.toFixed(3)}`),
  ]);
  return [
    markdown(
      ['Log', 'Cases', 'Ranker', 'Popular', 'EASE', 'Average', 'Over the best', 'The slate keeps'],
      ranking,
    ),
    markdown(['Log', 'Bottom third', 'Middle', 'Top third'], thirds),
  ].join('\n\n');
};

/** Each user's unseen likes in the 30 days from a cut, worked out apart from the product's code. */
function wantedAt(ratings: readonly Rating[], cut: number): Map<string, Set<string>> {
  const top = ratings.reduce((most, { rating }) => Math.max(most, rating), 0);
  const [likes, wanted] = [new Map<string, number>(), new Map<string, Set<string>>()];
  for (const { user, item, time, rating } of ratings) {
    const since = Date.parse(time) - cut;
    if (rating < 0.8 * top || since >= 30 * DAY) continue;
    if (since < 0) likes.set(user, (likes.get(user) ?? 0) + 1);
    else if ((likes.get(user) ?? 0) >= 5) wanted.set(user, (wanted.get(user) ?? new Set<string>()).add(item));
  }
  return wanted;
}

function ndcg(ids: readonly string[], wanted: ReadonlySet<string>): number {
  const gain = (hits: boolean[]) =>
    hits.reduce((total, hit, place) => total + Number(hit) / Math.log2(place + 2), 0);
  return gain(ids.map((id) => wanted.has(id))) / gain(new Array(Math.min(10, wanted.size)).fill(true));
}

/** The same cuts through `recommend`, with a fit at each and with the items that did not exist yet in the list. */
export const tasteCuts: Section = async (data, remember) => {
  const rows = [];
  for (const [name, step, cuts] of [
    ['movietweetings', 30, 4],
    ['movielens', 60, 84],
  ] as const) {
    const { files, ratings } = logOf(data, name);
    const all = ratings();
    const last = Math.floor(Date.parse(all[all.length - 1].time) / DAY) * DAY - 30 * DAY;
    const marks: [string, number][] = [];
    for (let cut = last; cut > last - cuts * step * DAY; cut -= step * DAY) {
      const measure = async () => {
        const wanted = wantedAt(all, cut);
        const at = new Date(cut - 1).toISOString();
        const { slates } = await taste.recommend({
          ...files,
          users: [...wanted.keys()],
          at,
          rankerOnly: true,
          excludeSeen: true,
        });
        return slates.map(({ user, items }): [string, number] => [
          user as string,
          ndcg(
            items.map(({ id }) => id),
            wanted.get(user as string) as Set<string>,
          ),
        ]);
      };
      marks.push(...(await remember(`${name} ${cut}`, measure)));
    }
    const of = (parity?: number) =>
      mean(
        marks
          .filter(([user]) => parity === undefined || Number(user.slice(1)) % 2 === parity)
          .map(([, mark]) => mark),
      ).toFixed(4);
    rows.push([name, marks.length, of(), of(0), of(1)]);
  }
  return markdown(['Log', 'Cases', 'NDCG@10', 'Even users', 'Odd users'], rows);
};

export const tasteOffPolicy: Section = async (data) => {
  const rate = (name: string) =>
    mean(
      logOf(data, name)
        .ratings()
        .map(({ type }) => Number(type === 'click')),
    );
  const fair = mean(
    logOf(data, 'coat')
      .ratings()
      .flatMap(({ type, rating }) => (type === 'random' ? rating : [])),
  );
  const rows = [];
  for (const [name, truth, decimals] of [
    ['obd-men-bts', rate('obd-men-random'), 4],
    ['coat', fair, 2],
  ] as const) {
    const { logged, ips, selfNormalised, doublyRobust, effectiveSample, slots } = await taste.replay(
      logOf(data, name).files,
    );
    const estimates = [ips, selfNormalised, doublyRobust].map((own) => ranged(own, decimals));
    rows.push([
      name,
      truth.toFixed(decimals),
      logged?.value.toFixed(decimals) ?? '',
      ...estimates,
      `${Math.round(effectiveSample)} of ${slots}`,
    ]);
  }
  return markdown(
    ['Log', 'Random picks got', 'As logged', 'IPS', 'Self-normalised', 'Doubly robust', 'Effective sample'],
    rows,
  );
};

import { type DataFolder, type Row, shuffled, unlabelled } from './data-folder.js';
import { inWorkspace, labelBatch, TASK } from './scratch-workspace.js';
import { covers, markdown, mean, points, repeat, type Section } from './section.js';

const [TRIALS, TRAINED, TRAFFIC, FEWEST] = [6, 3000, 9000, 30];

const byStars = (row: Row) => ({
  ...row,
  label: ['negative', 'neutral', 'positive'][Math.sign(Number(row.label) - 3) + 1],
});
const SETS: Record<string, (data: DataFolder) => Row[]> = {
  'Game reviews': (data) => data.rows('streams/games'),
  'Kindle reviews': (data) => data.rows('streams/amazon_kindle').map(byStars),
  'B2W reviews': (data) => data.rows('streams/b2w_pt').map(byStars),
};

/** For each item and pole: how far the summary is from the labels' own share, beside the share among the answered. */
function trial(all: Row[], seed: number) {
  const rows = shuffled(all, seed).map(({ id, text, label, item }) => ({ id, text, label, item }));
  const traffic = rows.slice(TRAINED, TRAINED + TRAFFIC);
  return inWorkspace(async (workspace) => {
    await workspace.init(TASK, {
      from: rows.slice(0, TRAINED).map(({ item, ...row }) => row),
      encoder: 'none',
      seed,
    });
    await workspace.import(TASK, unlabelled(traffic), { defer: true });
    const items = (await workspace.call('listItems', { task: TASK })).items.filter(
      ({ texts }) => texts >= FEWEST,
    );
    const summaries = () =>
      repeat(items.length, (at) => workspace.call('summariseItem', { task: TASK, item: items[at - 1].item }));
    const plain = await summaries();
    await labelBatch(workspace, traffic, { for: 'audit' });
    return (await summaries()).flatMap(({ item, mix }, at) =>
      (['positive', 'negative'] as const).flatMap((pole) => {
        const truth = mean(
          traffic.filter((row) => row.item === item).map(({ label }) => Number(label === pole)),
        );
        const [own, other] = [mix?.[pole], plain[at].mix?.[pole]];
        return own && other
          ? {
              error: Math.abs(own.value - truth),
              plain: Math.abs(other.value - truth),
              width: own.high - own.low,
              covered: covers(own, truth),
            }
          : [];
      }),
    );
  });
}

export const summaries: Section = async (data, remember) => {
  const rows = [];
  for (const [name, read] of Object.entries(SETS)) {
    const shares = (
      await repeat(TRIALS, (seed) => remember(`${name} ${seed}`, () => trial(read(data), seed)))
    ).flat();
    const average = (figure: 'error' | 'plain' | 'width') => points(mean(shares.map((own) => own[figure])));
    rows.push([
      name,
      shares.length,
      average('plain'),
      average('error'),
      `${points(mean(shares.map(({ covered }) => Number(covered))), 0)}%`,
      average('width'),
    ]);
  }
  return markdown(['', 'Shares', 'Error among the answered', 'Corrected', 'Covered', 'Width'], rows);
};

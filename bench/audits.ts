import { check } from 'stilltrue';
import { shuffled, unlabelled } from './data-folder.js';
import { logTfidf, truthOf } from './peers.js';
import { covers, markdown, mean, points, repeat, type Section } from './section.js';

const DRAWS = 60;

/** Draws a batch, fills it from the file's own labels and passes it back, for a logged TF-IDF model. */
export const audits: Section = async (data, remember) => {
  const tweets = data.distinct('tweets/semeval_3class');
  const early = shuffled(tweets.slice(0, 10_000), 0);
  const [reference, late] = logTfidf(early.slice(0, 2000), [
    early.slice(2000, 2300),
    shuffled(tweets.slice(-10_000), 0).slice(0, 1500),
  ]);
  const truth = truthOf(late);
  const labels = new Map(late.map(({ id, label }) => [id, label]));
  const draws = await repeat(DRAWS, (seed) =>
    remember(`draw ${seed}`, async () => {
      const options = { encoder: 'none', seed };
      const { batch = [] } = await check(reference, unlabelled(late), { ...options, sample: 200 });
      const audit = batch.map((row) => ({ ...row, label: labels.get(row.id) }));
      return (await check(reference, unlabelled(late), { ...options, audit })).current;
    }),
  );
  const rows = (['accuracy', 'macroF1'] as const).map((figure) => [
    figure,
    points(truth[figure]),
    `${draws.filter((draw) => covers(draw[figure], truth[figure])).length}/${DRAWS}`,
    `±${points(mean(draws.map(({ [figure]: own }) => (own ? own.high - own.low : 1))) / 2)}`,
  ]);
  return markdown(['Figure', 'Truth', 'Interval covers', 'Mean interval'], rows);
};

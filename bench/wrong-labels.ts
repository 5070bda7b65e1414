import { checkLabels } from 'stilltrue';
import { type DataFolder, type Row, shuffled, textsOf } from './data-folder.js';
import { askPeer } from './peers.js';
import { markdown, type Section } from './section.js';

type Noisy = { rows: Row[]; wrong: Set<string>; top: number };

/** The IMDb test reviews whose labels people have checked. */
function imdb(data: DataFolder): Noisy {
  const all = data.records<Row & { tags?: string[] }>('noise/imdb_checked');
  return {
    rows: all.map(({ id, text, label }) => ({ id, text, label })),
    wrong: new Set(all.flatMap(({ id, tags }) => (tags?.includes('error') ? id : []))),
    top: 500,
  };
}

/** A tenth of the labels go to the class whose words are most like their own. */
function swapped(clean: Row[], seed: number): Noisy {
  const uses = new Map<string, Map<string, number>>();
  for (const { text, label } of clean) {
    const own = uses.get(label) ?? new Map<string, number>();
    for (const word of new Set(text.toLowerCase().match(/\p{L}+/gu))) own.set(word, (own.get(word) ?? 0) + 1);
    uses.set(label, own);
  }
  const rarity = (word: string) =>
    Math.log(uses.size / [...uses.values()].filter((own) => own.has(word)).length);
  const centres = new Map(
    [...uses].map(([label, own]) => [
      label,
      new Map([...own].map(([word, count]) => [word, count * rarity(word)])),
    ]),
  );
  const cosine = (a: Map<string, number>, b: Map<string, number>) =>
    [...a].reduce((total, [word, weight]) => total + weight * (b.get(word) ?? 0), 0) /
    Math.hypot(...b.values());
  const nearest = new Map(
    [...centres].map(([label, own]) => {
      const others = [...centres].flatMap(([name, other]) =>
        name === label ? [] : { name, likeness: cosine(own, other) },
      );
      return [label, others.reduce((a, b) => (b.likeness > a.likeness ? b : a)).name];
    }),
  );
  const top = Math.round(clean.length / 10);
  const wrong = new Set(
    shuffled(clean, `swap ${seed}`)
      .slice(0, top)
      .map(({ id }) => id),
  );
  return {
    rows: shuffled(clean, seed).map((row) =>
      wrong.has(row.id) ? { ...row, label: nearest.get(row.label) ?? row.label } : row,
    ),
    wrong,
    top,
  };
}

const SETS: Record<string, (data: DataFolder) => Noisy> = {
  'Banking77, a tenth swapped': (data) => swapped(data.distinct('intents/banking77'), 1),
  IMDb: imdb,
};

export const wrongLabels: Section = async (data, remember) => {
  const lines = [];
  for (const [name, make] of Object.entries(SETS)) {
    const { rows, wrong, top } = make(data);
    const hits = (ids: string[]) => ids.slice(0, top).filter((id) => wrong.has(id)).length;
    const ours = (encoder?: string) =>
      remember(`${name}, ${encoder ?? 'default'}`, async () => {
        const start = performance.now();
        const { suspects } = await checkLabels(rows, { top, encoder });
        return [hits(suspects.map(({ id }) => id)), Math.round((performance.now() - start) / 1000)];
      });
    const [[found], [byNgrams, seconds]] = [await ours(), await ours('none')];
    const peer = await remember(`${name}, cleanlab`, async () => {
      const job = { texts: textsOf(rows), labels: rows.map(({ label }) => label) };
      const [{ orders, seconds }] = askPeer<{ orders: Record<string, number[]>; seconds: number }>(
        'labels',
        ['labels_side.py', 'suspects'],
        [job],
      );
      return [
        ...Object.values(orders).map((order) => hits(order.map((at) => rows[at].id))),
        Math.round(seconds),
      ];
    });
    lines.push([name, wrong.size, top, found, byNgrams, seconds, ...peer]);
  }
  return markdown(
    [
      'Data',
      'Wrong',
      'Listed',
      'Found',
      'By n-grams',
      'Seconds',
      'cleanlab',
      'cleanlab, by margin',
      'Seconds',
    ],
    lines,
  );
};

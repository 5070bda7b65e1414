import { check } from 'stilltrue';
import { type DataFolder, type Row, shuffled, textsOf, unlabelled } from './data-folder.js';
import { askPeer } from './peers.js';
import { markdown, repeat, type Section } from './section.js';

const ENCODERS = { default: undefined, none: 'none' };
const tally = (alarms: readonly boolean[]) => `${alarms.filter(Boolean).length}/${alarms.length}`;

async function alarmed(
  reference: Row[],
  current: Row[],
  encoder: string | undefined,
  seed: number,
): Promise<boolean> {
  return (await check(reference, unlabelled(current), { encoder, seed })).drift.changed;
}

// Data, rows of the reference and of the new side, and trials with the default encoder and with none.
const UNDRIFTED: [string, number, number, number, number][] = [
  ['streams/b2w_pt', 50, 50, 20, 100],
  ['tweets/semeval_3class', 200, 200, 20, 100],
  ['intents/banking77', 500, 500, 10, 30],
  ['streams/b2w_pt', 2000, 50, 10, 30],
  ['streams/amazon_kindle', 2000, 1000, 10, 20],
  ['streams/games', 10_000, 10_000, 0, 5],
  ['tweets/semeval_3class', 12_000, 50_000, 2, 5],
  ['tweets/semeval_3class', 50_000, 12_000, 0, 5],
];

export const falseAlarms: Section = async (data, remember) => {
  const rows = [];
  for (const [name, before, after, ...trials] of UNDRIFTED) {
    const all = name.includes('kindle')
      ? kindle(data)
      : data.rows(name).map(({ id, text, label }) => ({ id, text, label }));
    const cells = [];
    for (const [at, [setting, encoder]] of Object.entries(ENCODERS).entries()) {
      const alarms = await repeat(trials[at], (seed) =>
        remember(`${name} ${before} ${after} ${setting} ${seed}`, () => {
          const drawn = shuffled(all, seed);
          return alarmed(drawn.slice(0, before), drawn.slice(before, before + after), encoder, seed);
        }),
      );
      cells.push(alarms.length > 0 ? tally(alarms) : '–');
    }
    rows.push([name, `${before} / ${after}`, ...cells]);
  }
  return markdown(['Random halves of', 'Rows', 'Default', '`--encoder none`'], rows);
};

const kindle = (data: DataFolder) => shuffled(data.distinct('streams/amazon_kindle'), 0).slice(0, 4000);
const reviews =
  (...domains: string[]) =>
  (data: DataFolder) =>
    data.distinct(...domains.map((domain) => `domains/fdu_${domain}`));

// The usual texts, the foreign ones, and the shares tried with the default encoder, with none, and with Evidently.
const MIXTURES: Record<string, [(data: DataFolder) => Row[], (data: DataFolder) => Row[], ...number[][]]> = {
  'Film reviews among Kindle reviews': [
    kindle,
    (data) => shuffled(data.distinct('streams/films'), 0).slice(0, 1000),
    [0.05],
    [0.05],
    [0.05, 0.1, 0.2],
  ],
  'Electronics among kitchen and health': [
    reviews('kitchen_housewares', 'health_personal_care'),
    reviews('electronics'),
    [0.075],
    [0.15],
    [0.1, 0.2, 0.3, 0.4],
  ],
  'Kitchen among health and toys': [
    reviews('health_personal_care', 'toys_games'),
    reviews('kitchen_housewares'),
    [0.1],
    [0.2],
    [0.2, 0.3, 0.4, 0.5],
  ],
};
const TRIALS = 10;

export const alarms: Section = async (data, remember) => {
  const rows = [];
  for (const [name, [loadUsual, loadForeign, ...shares]] of Object.entries(MIXTURES)) {
    const theirs = shares[2];
    const [usual, foreign] = [loadUsual(data), loadForeign(data)];
    const mixture = (share: number, seed: number): [Row[], Row[]] => {
      const [drawn, swapped] = [shuffled(usual, seed), Math.round(share * 1000)];
      return [
        drawn.slice(0, 2000),
        [...drawn.slice(2000, 3000 - swapped), ...shuffled(foreign, seed).slice(0, swapped)],
      ];
    };
    const cells = [];
    for (const [at, [setting, encoder]] of Object.entries(ENCODERS).entries()) {
      const caught = [];
      for (const share of shares[at]) {
        const alarms = await repeat(TRIALS, (seed) =>
          remember(`${name} ${share} ${setting} ${seed}`, () =>
            alarmed(...mixture(share, seed), encoder, seed),
          ),
        );
        caught.push(`${share * 100}%: ${tally(alarms)}`);
      }
      cells.push(caught.join(', '));
    }
    const peer = await remember(`${name}, Evidently`, async () => {
      const draws = theirs.flatMap((share) =>
        Array.from({ length: TRIALS }, (_, at) => mixture(share, at + 1).map(textsOf)),
      );
      return askPeer<boolean>(
        'evidently',
        ['evidently_side.py', 'alarms'],
        draws.map(([reference, current]) => ({ reference, current })),
      );
    });
    rows.push([
      name,
      ...cells,
      theirs
        .map((share, at) => `${share * 100}%: ${tally(peer.slice(at * TRIALS, (at + 1) * TRIALS))}`)
        .join(', '),
    ]);
  }
  return markdown(['Mixture', 'Default', '`--encoder none`', 'Evidently'], rows);
};

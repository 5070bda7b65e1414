import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { scratchFolder, uniform } from '../../test/support/synthetic.js';
import { checkLabels } from '../index.js';
import { agreementInBrief } from './agreement.js';
import { findDrift } from './labeller-drift.js';

const path = scratchFolder();

// Synthetic votes, a letter for the labeller and then the label, with what bench/peers/labels_side.py makes of them.
const REFERENCE = [
  {
    votes:
      'qapa tapa rbqa taua qbua qbua qbub tcrc ubrb rbpa rcsc taqa tbrb rapa qbrb uara uarc pbqb qcpc qcuc qbsb qcsb scrc pcsc qbpb pcrc tbrb rcqc rcuc rcuc qbsb qbrc qata rctb qcuc uaqa qapb qata tbqa rcsb',
    kappa: 0.5884003741814781,
    alpha: 0.5922102299389957,
    combined: 'aaaabbbcbacabababbccbcccbcbcccbbabcababb',
  },
  {
    votes:
      'rcqbsctc qcucpctcsc sbqbuatbrb rbsbpbqbub paqasaua ubrctb pcqb uctcpaqc ubpbqctbsb ubqbrctbpb sctaua uaqa rbsa qata qbubtbscpb uasa uatasaqa tcucqbsa scuaqapa qasctaubra pasb rbubtc rbtbpbubsb ubrbpbqbtb pbrcsc rbqbpb ubpa rasaqaua uaratbpaqa pbtcsc qcpctbrcuc ucpcsc rbpatbsbub taqa sctc uapbrb rbsb qapasaratb sara tbpasc pbsbqbtb pctb qara qctc pbqatbrb pbrbtbqaub pbqa taqb qbrbua qbpbsbub sapbra qasc scpcrc sbtapcrbub ratc pbrbqbuc satcpb ubsc scrapata rbtbpbsc',
    kappa: 0.39790647355802033,
    alpha: 0.3627757512593365,
    combined: 'ccbbabccbbaababaacaabbbbcbbaacccbacbbaaabbacbbabbbaacbababab',
  },
  {
    votes:
      'q5r3s5u5 t1u1q1 p1u3s4t2 p5u5q5 p3t2s3r5 p1u1q1 s1t1 q5p5s5 u3r4p4s4 s2p2t5 q3s4 r1p1 s2q2p2t3 r1t1 p5q5 t1p4r1 s1t1 t5p4q4u5 q2r3u2 r4q4 s1p1 q4p4 s3q3u3p3 r4q4 r5t2 u1s1 t4s4q4r4 u2p2t2 r5p5 p4t4r4 t3r3s1q3 q3t3s2p1 p1t1q1 q1r1t1 p3r3s3 q5t3u5 p1t1s1 u1t1s1 u1t1p1s1 s3r3 t1s1u3 s5p4 t4s4q4p4 p5q5s5 q2u3s2r2 t4r4s1 p5u1r1 q5r1t5 r3s3t3p3 p5s5t5',
    kappa: 0.6565557729941291,
    alpha: 0.6913123496822697,
    combined: '51353115423121511424143431425433113511131445241535',
  },
];

it.each(REFERENCE)(
  'matches scikit-learn, krippendorff and crowd-kit (%#)',
  async ({ votes, kappa, alpha, combined }) => {
    const rows = votes.split(' ').map((own, at) => ({
      text: `text ${at}`,
      votes: own.match(/../g).map(([annotator, label]) => ({ annotator, label })),
    }));
    const out = path(`${rows.length}.jsonl`);
    const { agreement } = await checkLabels(rows, { top: 0, out });
    expect([agreement.kappa.value, agreement.alpha.value]).toEqual([
      expect.closeTo(kappa, 9),
      expect.closeTo(alpha, 9),
    ]);
    // crowd-kit may give a text a class that nobody voted for. We never do.
    const labels = readFileSync(out, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).label);
    const isVoted = (label, at) => rows[at].votes.some((vote) => vote.label === label);
    expect(labels.every(isVoted)).toBe(true);
    expect(labels.filter((label, at) => label !== combined[at] && isVoted(combined[at], at))).toEqual([]);
  },
);

it.each([0.7, 0.9])(
  'covers the true kappa and ceiling, for labellers who are right %d of the time',
  (accuracy) => {
    const draw = uniform(1);
    const kappa = (accuracy ** 2 + (1 - accuracy) ** 2 / 2 - 1 / 3) / (2 / 3);
    const said = (truth) => ({ label: draw() < accuracy ? truth : (truth + 1 + Number(draw() < 0.5)) % 3 });
    const runs = Array.from({ length: 400 }, () => {
      const texts = Array.from({ length: 100 }, () => Math.floor(3 * draw())).map((truth) => ({
        id: '',
        text: '',
        opinions: [said(truth), said(truth)],
      }));
      return agreementInBrief(texts, { classes: ['a', 'b', 'c'], ordered: false, bar: kappa });
    });
    const covered = (key, truth) =>
      runs.filter((run) => run[key].low <= truth && truth <= run[key].high).length / runs.length;
    expect(
      Math.min(covered('kappa', kappa), covered('alpha', kappa), covered('ceiling', accuracy)),
    ).toBeGreaterThan(0.92);
    expect(runs.filter(({ tooLow }) => tooLow).length).toBeLessThanOrEqual(20);
  },
);

it('seldom takes a steady labeller for a drifting one, however often it looks', () => {
  const draw = uniform(2);
  const alarms = (late) =>
    Array.from({ length: 200 }, () =>
      Array.from({ length: 200 }, (_, at) => draw() < (at < 100 ? 0.9 : late)),
    ).filter((own) => [50, 100, 150, 200].some((seen) => findDrift(own.slice(0, seen), 1))).length;
  expect(alarms(0.9)).toBeLessThanOrEqual(10);
  expect(alarms(0.65)).toBeGreaterThan(160);
});

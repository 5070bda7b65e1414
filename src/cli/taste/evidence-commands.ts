import { Option } from 'commander';
import type { Interval } from '../../base/estimate.js';
import { count, percent } from '../../base/words.js';
import {
  type CohortFigures,
  evaluateTasteOperation,
  type ReplayResult,
  replayOperation,
  type TasteEvaluation,
  type TasteStatus,
  tasteStatusOperation,
} from '../../operations/taste/evidence.js';
import { EXIT, presentation } from '../command.js';
import { blocks, headline, nextBlock, paragraph, section } from '../terminal.js';

const COLOURS = { alert: 'red', 'no-alert': 'green', 'too-little-data': 'gray' } as const;
const SHOWN_WEEKS = 12;

const share = (figure: Interval | null) => (figure ? percent(figure.value, 1) : '–');
const number = (value: number | null | undefined, decimals: number) => value?.toFixed(decimals) ?? '–';
const ranged = (figure: Interval | null, decimals: number) =>
  figure
    ? `${figure.value.toFixed(decimals)} (${figure.low.toFixed(decimals)}–${figure.high.toFixed(decimals)})`
    : '–';
const tenure = (cohort: string) => (cohort === 'all' ? 'everyone' : `${cohort} months`);

const ROWS: Record<string, (figures: CohortFigures) => string> = {
  users: ({ users }) => users.toLocaleString('en'),
  'click rate': ({ clickRate }) => share(clickRate),
  'precision@10 at 30 days': ({ precisionAt10 }) => share(precisionAt10),
  satisfaction: ({ satisfaction }) => number(satisfaction?.value, 2),
  'personal picks taken': ({ personalAcceptance }) => share(personalAcceptance),
  'diverse picks taken': ({ diverseAcceptance }) => share(diverseAcceptance),
  'rail skipped': ({ railSkips }) => share(railSkips),
  'profile stability': ({ stability }) => number(stability?.value, 2),
  'age of evidence, days': ({ evidenceDays }) => number(evidenceDays, 0),
  'genre KL': ({ genreKl }) => number(genreKl, 2),
  'days to discovery': ({ discoveryDays }) => number(discoveryDays, 0),
};

function statusBlocks(status: TasteStatus): string {
  const { verdict, summary, alerts, cohorts, weeks, confidence, split, reanchorProposals, singleGenre } =
    status;
  const headings = ['', ...cohorts.map(({ cohort }) => tenure(cohort))];
  const filled = (rows: string[][]) => rows.filter((row) => row.slice(1).some((cell) => cell !== '–'));
  const part = (title: string, rows: string[][]) =>
    filled(rows).length > 0 && section(title, [headings, ...filled(rows)]);
  const step = Math.ceil(weeks.length / SHOWN_WEEKS);
  const shownWeeks = weeks.filter((_, at) => (weeks.length - 1 - at) % step === 0);
  return blocks(
    `${headline(COLOURS[verdict], verdict)}\n${paragraph(summary)}`,
    ...alerts.map(({ message }) => paragraph(message, '  ')),
    part(
      `The ${count(weeks.length, 'week')} to ${status.at.slice(0, 10)}, by tenure`,
      Object.entries(ROWS).map(([name, cell]) => [name, ...cohorts.map(cell)]),
    ),
    part(
      'Click rate in the week from',
      shownWeeks.map((own) => [own.week, ...own.cohorts.map(ROWS['click rate'])]),
    ),
    part(
      'Slots taken, by confidence',
      (['low', 'middle', 'high'] as const).map((tier) => [
        tier,
        ...confidence.map((own) => share(own[tier])),
      ]),
    ),
    paragraph(
      'A dash has under 50 users behind it. --json has every figure for every week, with its interval.',
    ),
    split &&
      paragraph(
        `${split.vary === 'items' ? 'Ranker' : 'Template'} ${split.version} is on trial: ${split.verdict.replace('-', ' ')}. ${split.summary}`,
      ),
    reanchorProposals.count > 0 &&
      `Re-anchoring is proposed for ${count(reanchorProposals.count, 'user')}; --json names them.`,
    singleGenre.slates > 0 &&
      paragraph(
        `For review: ${count(singleGenre.slates, 'slate')} of a single genre, with ${count(singleGenre.complaints, 'complaint')}. "taste slates --single-genre" lists them.`,
      ),
    nextBlock(status.next),
  );
}

function replayBlocks({
  policy,
  outcome,
  slots,
  refused,
  holdout,
  effectiveSample,
  outside,
  ...figures
}: ReplayResult): string {
  const decimals = outcome === 'rating' ? 2 : 4;
  if (refused) return `${headline('yellow', "the-log-can't-tell")}\n${paragraph(refused)}`;
  return blocks(
    section(
      outcome === 'rating'
        ? 'The mean rating of a random item'
        : `Successes a slot with the policy "${policy}"`,
      [
        ['', 'estimate (95%)'],
        ['doubly robust', ranged(figures.doublyRobust, decimals)],
        ['self-normalised', ranged(figures.selfNormalised, decimals)],
        ['IPS', ranged(figures.ips, decimals)],
        ...(holdout ? [['the hold-out alone', ranged(holdout.estimate, decimals)]] : []),
        ['as logged, for comparison', ranged(figures.logged, decimals)],
      ],
    ),
    paragraph(
      `The effective sample is ${Math.round(effectiveSample).toLocaleString('en')} of ${count(slots, outcome === 'rating' ? 'rating' : 'slot')}. ${holdout ? 'The hold-out agrees.' : 'There is no hold-out to check against.'}${outside >= 0.005 ? ` The intervals allow for the ${percent(outside)} of picks that the log could never have shown.` : ''}`,
    ),
  );
}

const METHOD_NAMES = {
  ranker: 'the ranker',
  slate: 'the served slate',
  popular: 'recently popular',
  ease: 'EASE',
  average: 'one 90-day average',
};

function evaluationBlocks({
  cuts,
  cases,
  users,
  methods,
  bestBaseline,
  cohorts,
  confidence,
}: TasteEvaluation): string {
  return blocks(
    paragraph(
      `${count(cases, 'case')} of ${count(users, 'user')}, at ${count(cuts.length, 'cut')} from ${cuts[0]} to ${cuts.at(-1)}. Intervals are 95%.`,
    ),
    section('Ranking what each user liked next', [
      ['', 'NDCG@10', 'precision@10', `NDCG over ${METHOD_NAMES[bestBaseline]}`],
      ...Object.entries(methods).map(([method, { ndcg, precision, ratio }]) => [
        METHOD_NAMES[method as keyof typeof methods],
        ranged(ndcg, 3),
        ranged(precision, 3),
        method === bestBaseline ? '' : ranged(ratio, 2),
      ]),
    ]),
    section('NDCG@10 by tenure', [
      ['', 'cases', 'the ranker', 'recently popular'],
      ...cohorts.map((own) => [
        tenure(own.cohort),
        own.cases.toLocaleString('en'),
        ranged(own.ranker, 3),
        ranged(own.popular, 3),
      ]),
    ]),
    section('By confidence', [
      ['', 'from', 'precision@10', 'over recently popular'],
      ...confidence.map((own) => [
        `${own.third} third`,
        own.from.toFixed(2),
        ranged(own.precision, 3),
        ranged(own.lift, 2),
      ]),
    ]),
  );
}

export const evidenceCommands = [
  presentation({
    operation: tasteStatusOperation,
    examples: ['shop', '--events events.csv --items items.csv --weeks 52'],
    options: [
      new Option(
        '--fail-on <alert>',
        'Exit with 1 on an alert, and with 3 if there is too little data.',
      ).choices(['alert']),
    ],
    present: statusBlocks,
    exitCode: ({ verdict }, { failOn }) =>
      failOn
        ? { alert: EXIT.saidNo, 'no-alert': EXIT.ran, 'too-little-data': EXIT.lacksEvidence }[verdict]
        : EXIT.ran,
  }),
  presentation({
    operation: replayOperation,
    examples: ['shop --policy popular', '--events bandit-log.csv --policy uniform'],
    present: replayBlocks,
    exitCode: ({ refused }) => (refused ? EXIT.lacksEvidence : EXIT.ran),
  }),
  presentation({
    operation: evaluateTasteOperation,
    examples: ['--events events.csv --items items.csv', 'shop --window 14'],
    present: evaluationBlocks,
  }),
];

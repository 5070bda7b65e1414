import { count, excerpt, percent } from '../base/words.js';
import type { Sentiment } from '../evaluation/sentiment.js';
import {
  type AspectsResult,
  answerSpotCheckOperation,
  type Disagreement,
  feedbackOperation,
  type ItemSummary,
  listItemsOperation,
  removeAspectOperation,
  setAspectOperation,
  spotChecksOperation,
  summariseItemOperation,
} from '../operations/items.js';
import { presentation } from './command.js';
import { blocks, figure, headline, morePages, paragraph, section, styled, table } from './terminal.js';

const COLOURS = { positive: 'green', mixed: 'yellow', negative: 'red', 'too-few': 'gray' } as const;
const HEADINGS = ['', 'texts', 'abstained', 'positive (95%)', 'negative (95%)', ''];

const row = (name: string, { texts, abstained, mix, verdict }: Sentiment) => [
  excerpt(name, 16),
  texts.toLocaleString('en'),
  abstained.toLocaleString('en'),
  figure(mix?.positive ?? null),
  figure(mix?.negative ?? null),
  verdict.replace('-', ' '),
];

function presentSummary(result: ItemSummary): string {
  const { item, verdict, summary, texts, total, abstained, audit, trend, aspects, quotes } = result;
  const sampled = total > texts ? ` They are a sample of ${total.toLocaleString('en')}.` : '';
  const corrected =
    audit === null ? '' : ` Audit ${audit} corrects the mix for that, and for the model's mistakes.`;
  const quoted = quotes.map(
    ({ sentiment, text }) => `  ${sentiment.padEnd(10)}${paragraph(`"${text}"`, ' '.repeat(12)).trimStart()}`,
  );
  return blocks(
    `${headline(COLOURS[verdict], verdict)}  ${excerpt(item, 80)}\n${paragraph(`${summary}${sampled} The cascade abstained on ${abstained.toLocaleString('en')}.${corrected}`)}`,
    trend.periods.filter(({ mix }) => mix).length > 1 &&
      section('Over time', [HEADINGS, ...trend.periods.map((own) => row(own.period, own))]),
    aspects.length > 0 && section('By aspect', [HEADINGS, ...aspects.map((own) => row(own.name, own))]),
    quoted.length > 0 && [styled('bold', 'In their words'), ...quoted].join('\n'),
  );
}

function disagreementLine({ spotChecks, feedback }: Disagreement): string {
  const part = ({ disagreed, of, rate, tooHigh }: Disagreement['feedback']) =>
    `${disagreed} of ${of}${rate ? ` (${percent(rate.low, 0)} to ${percent(rate.high, 0)}${tooHigh ? ', too many' : ''})` : ''}`;
  return paragraph(
    `In four weeks, spot checks have disagreed with ${part(spotChecks)}, and users with ${part(feedback)}.`,
  );
}

const recorded = ({ disagreement }: { disagreement: Disagreement }) =>
  `Recorded.\n${disagreementLine(disagreement)}`;

export const itemCommands = [
  presentation({
    operation: listItemsOperation,
    examples: ['reviews --search moon'],
    present: ({ items, nextCursor }) =>
      blocks(
        items.length > 0
          ? table([
              ['texts', 'item'],
              ...items.map(({ item, texts }) => [texts.toLocaleString('en'), excerpt(item, 80)]),
            ])
          : 'No text names such an item.',
        morePages(nextCursor),
      ),
  }),
  presentation({
    operation: summariseItemOperation,
    examples: ['reviews "Iron Tide"', 'reviews "Iron Tide" --days 90'],
    present: presentSummary,
  }),
  presentation({
    operation: feedbackOperation,
    examples: ['reviews "Iron Tide" disagree --comment "The praise is ironic."'],
    present: recorded,
  }),
];

export const spotCheckCommands = [
  presentation({
    operation: spotChecksOperation,
    examples: ['reviews'],
    present: ({ waiting, disagreement }) =>
      blocks(
        ...waiting.map(({ check, item, summary, texts }) =>
          [
            styled('bold', `${check}. ${excerpt(item, 80)}`),
            paragraph(summary, '  '),
            ...texts.map((text) => `    - ${paragraph(excerpt(text, 180), '      ').trimStart()}`),
          ].join('\n'),
        ),
        waiting.length > 0
          ? `${count(waiting.length, 'summary', 'summaries')} to check. Answer each with "stilltrue spot-check answer".`
          : 'No spot check waits this week.',
        disagreementLine(disagreement),
      ),
  }),
  presentation({ operation: answerSpotCheckOperation, examples: ['reviews 7 agree'], present: recorded }),
];

const aspectsTable = ({ aspects }: AspectsResult) =>
  aspects.length > 0
    ? table([
        ['aspect', 'keywords'],
        ...aspects.map(({ name, keywords }) => [excerpt(name, 20), excerpt(keywords.join(', '), 200)]),
      ])
    : 'The task has no aspects.';

export const aspectCommands = [
  presentation({
    operation: setAspectOperation,
    examples: [
      'reviews price --keywords "cost,expensive,value for money"',
      'reviews art --examples "The panels are lovely. Muddy colours."',
    ],
    present: aspectsTable,
  }),
  presentation({ operation: removeAspectOperation, examples: ['reviews price'], present: aspectsTable }),
];

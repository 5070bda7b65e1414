import { count, excerpt, list, percent } from '../../base/words.js';
import {
  profileOperation,
  recommendManyOperation,
  rerankOperation,
  similarOperation,
  type TasteProfile,
} from '../../operations/taste/serving.js';
import type { ServedSlate } from '../../operations/taste/taste-fields.js';
import { presentation } from '../command.js';
import { blocks, paragraph, styled, table } from '../terminal.js';

const MOST_SHOWN = 20;
const FILES = '--events events.csv --items items.csv';

const nameOf = ({ id, title }: { id: string; title: string | null }) => excerpt(title ?? id, 32);

function slateBlock({ user, confidence, items, quiz, askForFeedback, slate }: ServedSlate): string {
  const rows = items.flatMap((item) => [
    [
      `${item.position}`,
      excerpt(item.id, 14),
      item.title ? nameOf(item) : '',
      item.source,
      excerpt(item.reason, 60),
    ],
    ...(item.blurb ? [['', '', '', '', styled('dim', excerpt(item.blurb.text, 60))]] : []),
  ]);
  const advice = quiz
    ? `Ask which they like: ${list(quiz.map((genre) => excerpt(genre, 30)))}.`
    : askForFeedback && 'Little is known of their taste: ask for feedback.';
  return [
    `${styled('bold', excerpt(user ?? 'A guest', 60))}, confidence ${confidence.toFixed(2)}${slate ? `, slate ${slate}` : ''}`,
    rows.length > 0 ? table([['', 'id', '', 'source', 'why'], ...rows]) : '  There is nothing to offer.',
    ...(advice ? [paragraph(advice, '  ')] : []),
  ].join('\n');
}

export function profileBlocks({
  user,
  summary,
  short,
  long,
  confidence,
  signs,
  evidenceDays,
  responses,
  reanchor,
  catalogue,
}: TasteProfile): string {
  const horizon = (title: string, { genres, items }: TasteProfile['short']) =>
    items.length > 0 &&
    [
      styled('bold', title),
      paragraph(
        genres.map(({ name, share }) => `${excerpt(name, 40)} ${percent(share, 0)}`).join(', '),
        '  ',
      ),
      paragraph(items.map(nameOf).join('; '), '  '),
    ]
      .filter(Boolean)
      .join('\n');
  return blocks(
    `${styled('bold', excerpt(user, 60))}\n${paragraph(excerpt(summary, 400))}`,
    horizon('Lately', short),
    horizon('In the long run', long),
    responses > 0 &&
      paragraph(
        `Confidence is ${confidence.toFixed(2)}: ${count(signs.recent, 'response')} in 30 days, ${long.items.length > 0 ? `horizons that agree at ${signs.agreement.toFixed(2)}` : 'no long horizon'}, a genre entropy of ${signs.entropy.toFixed(2)}, and ${percent(signs.skips, 0)} skips and dislikes. Half the evidence is over ${count(Math.round(evidenceDays), 'day')} old.`,
      ),
    reanchor.proposed &&
      paragraph(
        `Their taste has stayed away from the long horizon for six months.${catalogue ? ' "stilltrue taste reanchor" rebuilds it.' : ''}`,
      ),
  );
}

export const slateCommands = [
  presentation({
    operation: recommendManyOperation,
    examples: [
      `${FILES} --user u42`,
      `${FILES} --users users.csv --at 2026-06-01 --json`,
      'shop --user u42 -n 5',
    ],
    asJson: ({ slates }) => slates.map((slate) => JSON.stringify(slate)).join('\n'),
    present: ({ slates }) =>
      blocks(
        slates.length === 0 && 'There is no user.',
        ...slates.slice(0, MOST_SHOWN).map(slateBlock),
        slates.length > MOST_SHOWN &&
          `These are the first ${MOST_SHOWN} of ${count(slates.length, 'user')}. Add --json for all.`,
      ),
  }),
  presentation({
    operation: rerankOperation,
    examples: ['shop --user u42 --candidates b7,b12,b90'],
    present: (result) =>
      blocks(
        slateBlock(result),
        result.dropped.length > 0 &&
          paragraph(
            `Dropped ${list(result.dropped.map(({ id, why }) => `${excerpt(id, 30)} (${why.replace('-', ' ')})`))}.`,
          ),
      ),
  }),
  presentation({
    operation: similarOperation,
    examples: ['shop --to b7', `${FILES} --to b7,b12`],
    present: ({ items }) =>
      items.length > 0
        ? table([
            ['id', '', 'why'],
            ...items.map((item) => [
              excerpt(item.id, 14),
              item.title ? nameOf(item) : '',
              excerpt(item.reason, 60),
            ]),
          ])
        : 'There is nothing to offer.',
  }),
  presentation({
    operation: profileOperation,
    examples: ['shop --user u42', 'shop --user u42 --at 2026-01-01'],
    present: profileBlocks,
  }),
];

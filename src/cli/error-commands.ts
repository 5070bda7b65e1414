import { printable } from '../base/shown.js';
import { count, excerpt } from '../base/words.js';
import {
  cardOperation,
  confirmCausesOperation,
  reviewErrorsOperation,
  showErrorsOperation,
} from '../operations/errors.js';
import { evidenceParts, scoreParts } from '../report/card/card-parts.js';
import { findingParts, noisePart, planPart } from '../report/card/error-parts.js';
import type { Part } from '../report/card/parts.js';
import { isStandardOutput, presentation } from './command.js';
import { blocks, nextBlock, paragraph, styled, table } from './terminal.js';

export function partBlock({ title, text = [], table: rows, missing }: Part): string {
  const words = [missing && 'Missing.', ...text].filter(Boolean).join(' ');
  return [
    styled('bold', title),
    words && paragraph(words, '  '),
    missing && `  ${printable(missing)}`,
    rows && table(rows),
  ]
    .filter(Boolean)
    .join('\n');
}

export const errorCommands = [
  presentation({
    operation: showErrorsOperation,
    examples: ['reviews'],
    present: (result) =>
      blocks(
        `Version ${result.version}, on ${result.on}.`,
        ...[planPart(result), ...(result.noise ? [noisePart(result)] : []), ...findingParts(result)].map(
          partBlock,
        ),
        nextBlock(result.next),
      ),
  }),
  presentation({
    operation: reviewErrorsOperation,
    examples: ['reviews'],
    present: ({ mistakes, unconfirmed, next }) =>
      blocks(
        ...mistakes.map(({ id, text, label, predicted, cause, why }) =>
          [
            styled('bold', `${excerpt(id, 200)}: ${excerpt(label, 40)}, taken for ${excerpt(predicted, 40)}`),
            paragraph(excerpt(text, 400), '  '),
            styled('dim', paragraph(`Proposed: ${cause}. ${why}`, '  ')),
          ].join('\n'),
        ),
        unconfirmed > mistakes.length &&
          `${count(unconfirmed - mistakes.length, 'more mistake')} will follow.`,
        nextBlock(next),
      ),
  }),
  presentation({
    operation: confirmCausesOperation,
    examples: ['reviews --ids r-1041,r-1187 --cause irony --regression', 'reviews'],
    present: ({ confirmed }) => `Confirmed ${count(confirmed, 'cause')}.`,
  }),
];

export const cardCommand = presentation({
  operation: cardOperation,
  examples: ['reviews --out card.html', 'reviews 2 --out card.md'],
  usesOutput: ({ out }) => isStandardOutput(out),
  present: ({ card, out }) =>
    out
      ? `Wrote the card to ${printable(out)}, with ${count(card.missing.length, 'item')} missing.`
      : blocks(
          styled('bold', printable(card.model)),
          ...[...scoreParts(card), ...evidenceParts(card)].map(partBlock),
        ),
});

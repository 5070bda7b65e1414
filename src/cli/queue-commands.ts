import { printable } from '../base/shown.js';
import { count, excerpt, list, percent } from '../base/words.js';
import { coefficient } from '../labelling/agreement-result.js';
import { type AgreementResult, agreementOperation, suspectsOperation } from '../operations/agreement.js';
import {
  answerOperation,
  disputesOperation,
  labellerOperation,
  leaseFileOperation,
  leaseOperation,
  releaseOperation,
  rulingOperation,
  showQueueOperation,
} from '../operations/queue.js';
import { batchName } from '../operations/workspace/batches.js';
import { isStandardOutput, presentation } from './command.js';
import { agreementBlocks, wrongLabelBlocks } from './label-findings.js';
import { blocks, figure, morePages, nextBlock, paragraph, section, styled, table } from './terminal.js';

const IDLE = {
  leased: '',
  finished: 'There is nothing left for them to label.',
  'held-by-others': 'Others hold all that is left. It comes free if their leases run out.',
  paused: 'This labeller is paused.',
};

const entry = (heading: string, text: string) =>
  `${styled('bold', heading)}\n${paragraph(excerpt(text, 2000), '  ')}`;

export const queueCommands = [
  presentation({
    operation: showQueueOperation,
    examples: ['reviews'],
    present({ batches, disputes }) {
      const rows = batches.map(({ purpose, batch, drawn, answered, size, leased, secondsOwed, overdue }) => [
        batchName(purpose, batch),
        drawn.slice(0, 10),
        `${answered} of ${size}`,
        String(leased),
        String(secondsOwed),
        overdue ? 'overdue' : '',
      ]);
      return blocks(
        rows.length > 0
          ? table([['', 'drawn', 'answered', 'leased', 'second opinions owed', ''], ...rows])
          : 'No batch is open.',
        `Waiting for an expert: ${count(disputes, 'text')}.`,
      );
    },
  }),
  presentation({
    operation: leaseOperation,
    examples: ['reviews --labeller first --size 5'],
    present: ({ state, texts, classes }) =>
      blocks(
        ...texts.map(({ ticket, text }) => entry(ticket, text)),
        IDLE[state] || paragraph(printable(`The classes are ${list(classes, 200)}.`)),
      ),
  }),
  presentation({
    operation: answerOperation,
    examples: ['reviews st-12-3fa9c21b negative --tags irony'],
    present: ({ label }) => `Stored ${label === null ? 'a skip' : printable(label)}.`,
  }),
  presentation({
    operation: leaseFileOperation,
    examples: [
      'reviews --vendor acme --out acme.xlsx',
      'reviews --labeller second --as label-studio --out tasks.json',
    ],
    usesOutput: ({ out }) => isStandardOutput(out),
    present: ({ state, texts, out, next }) =>
      IDLE[state] || blocks(`Wrote ${count(texts, 'text')} to ${printable(out ?? '')}.`, nextBlock(next)),
  }),
  presentation({
    operation: releaseOperation,
    examples: ['reviews --vendor acme'],
    present: ({ released }) => `Released ${count(released, 'text')}.`,
  }),
  presentation({
    operation: disputesOperation,
    examples: ['reviews --limit 10'],
    present: ({ total, disputes, nextCursor }) =>
      blocks(
        ...disputes.map(({ id, text, reason, labels }) =>
          entry(printable(`${id} (${reason}): ${list(labels.map((label) => label ?? 'skip'))}`), text),
        ),
        total > 0
          ? `Waiting: ${count(total, 'text')}. Settle each with "stilltrue queue rule".`
          : 'No text waits for an expert.',
        morePages(nextCursor),
      ),
  }),
  presentation({
    operation: rulingOperation,
    examples: ['reviews r-1041 negative --example "Praise that is plainly ironic counts as negative."'],
    present: ({ id, label }) =>
      printable(label === null ? `Left ${id} as it is.` : `Ruled that ${id} is ${label}.`),
  }),
];

export const labellerCommand = presentation({
  operation: labellerOperation,
  examples: [
    'reviews lead --role expert',
    'reviews first --vendor acme',
    "reviews '#3fa9c21b7d40e815' --state paused",
  ],
  present: ({ name, id, vendor, role, state }) =>
    printable(
      `${name}${name === id ? '' : ` (${id})`} is ${state === 'active' ? 'an' : 'a'} ${state} ${role}${vendor ? `, for ${vendor}` : ''}.`,
    ),
});

function anchorsBlock({ labellers, vendors }: AgreementResult['anchors']): string {
  const rows = [
    ...vendors.map((own) => ({ ...own, name: `vendor ${own.name}`, paused: false })),
    ...labellers,
  ].map(({ name, anchors, accuracy, drift, paused }) => [
    excerpt(name, 24),
    String(anchors),
    figure(accuracy),
    [
      drift &&
        `drifting: ${percent(drift.before, 0)} → ${percent(drift.since, 0)} since ${drift.time.slice(0, 10)}`,
      paused && 'paused',
    ]
      .filter(Boolean)
      .join(', '),
  ]);
  return rows.length > 0
    ? section('On anchors', [['', 'answers', 'accuracy (95%)', ''], ...rows])
    : paragraph(
        'No anchor has been answered, so drift can\'t be seen. Add about 200 with "stilltrue import --role anchor".',
      );
}

export const agreementCommand = presentation({
  operation: agreementOperation,
  examples: ['reviews', 'reviews --labellers first,second'],
  present: ({ agreement, anchors, shared, shifts, next }) =>
    blocks(
      agreement
        ? agreementBlocks(agreement)
        : 'Agreement is unknown: it takes ten texts with two labels each.',
      anchorsBlock(anchors),
      agreement?.labellers.some(({ name }) => name.startsWith('#')) &&
        'Names are stored as hashes. Give them with --labellers to see who is who.',
      shared.length > 0 &&
        section('On the shared sample', [
          ['', 'texts', 'kappa with the others (95%)'],
          ...shared.map(({ name, texts, kappa }) => [excerpt(name, 24), String(texts), coefficient(kappa)]),
        ]),
      ...shifts.map(({ message }) => paragraph(message)),
      nextBlock(next),
    ),
});

export const suspectsCommand = presentation({
  operation: suspectsOperation,
  examples: ['reviews --top 200', 'reviews --send 50'],
  present: (result) =>
    blocks(
      wrongLabelBlocks(result) || 'No duplicates conflict.',
      result.sent > 0 && `Sent ${count(result.sent, 'text')} to the experts.`,
    ),
});

import { usualType } from '../../base/taste-event.js';
import { count, excerpt, list, percent } from '../../base/words.js';
import { flagOf } from '../../operations/operation.js';
import {
  listBlurbsOperation,
  setBlurbsOperation,
  type Templates,
  useBlurbsOperation,
  writeBlurbsOperation,
} from '../../operations/taste/blurbs.js';
import { reanchorOperation, recordOperation } from '../../operations/taste/serving.js';
import * as upkeep from '../../operations/taste/upkeep.js';
import { SIGNAL_TYPES } from '../../taste/signal-types.js';
import { EXIT, presentation } from '../command.js';
import { CODES, COLOURS } from '../gate-commands.js';
import { blocks, headline, minute, nextBlock, paragraph, section, styled, table } from '../terminal.js';
import { profileBlocks } from './slate-commands.js';

const liveLine = (version: number) =>
  version === 0
    ? 'The ranker has its prior weights, until there is enough to learn from.'
    : `Ranker ${version} is live.`;

const gateBlock = ({ verdict, version, against, summary }: upkeep.RankerGate) =>
  `${headline(COLOURS[verdict], verdict)}  ranker ${version} against ranker ${against}\n${paragraph(summary)}`;

const promoted = ({
  live,
  replaced,
  refused,
}: {
  live: number;
  replaced: number | null;
  refused: string | null;
}) => (refused ? paragraph(refused) : `Ranker ${live} is live, in place of ranker ${replaced}.`);

export const catalogueCommands = [
  presentation({
    operation: upkeep.importCatalogueOperation,
    examples: ['shop --events orders.csv --items products.csv', 'shop --items hidden.csv'],
    present({ events, items, version, next }) {
      const types = Object.entries(events.types).map(
        ([type, amount]) => `${excerpt(type, 20)} ${amount.toLocaleString('en')}`,
      );
      const lines = [
        types.length > 0 &&
          `Read ${list(types, 12)}. Added ${count(events.added, 'event')}${events.repeats > 0 ? `, and left out ${count(events.repeats, 'repeat')}` : ''}.`,
        `Added ${count(items.added, 'item')}, and changed ${items.changed.toLocaleString('en')}. ${liveLine(version)}`,
      ];
      return blocks(
        lines
          .filter((line) => line !== false)
          .map((line) => paragraph(line))
          .join('\n'),
        nextBlock(next),
      );
    },
  }),
  presentation({
    operation: { ...recordOperation, input: recordOperation.input.omit({ events: true }) },
    examples: ['shop --user u42 --type buy --item b7', 'shop --type impression --slate ID'],
    present: ({ recorded, repeats }) =>
      `Recorded ${count(recorded, 'event')}.${repeats > 0 ? ` Left out ${count(repeats, 'repeat')}.` : ''}`,
  }),
  presentation({
    operation: upkeep.refreshOperation,
    examples: ['shop'],
    present: ({ events, items, version }) =>
      paragraph(`Refreshed ${count(items, 'item')} from ${count(events, 'event')}. ${liveLine(version)}`),
  }),
  presentation({
    operation: upkeep.trainRankerOperation,
    examples: ['shop'],
    present: ({ version, lessons, gate, next }) =>
      blocks(
        `Fitted ranker ${version} on ${count(lessons, 'past visit')}.`,
        gate && gateBlock(gate),
        nextBlock(next),
      ),
    exitCode: ({ gate }) => CODES[gate?.verdict ?? 'pass'],
  }),
  presentation({
    operation: upkeep.gateRankerOperation,
    examples: ['shop', 'shop 3'],
    present: (gate) => blocks(gateBlock(gate), nextBlock(gate.next)),
    exitCode: ({ verdict }) => CODES[verdict],
  }),
  presentation({
    operation: upkeep.promoteRankerOperation,
    examples: ['shop', 'shop 3 --force --reason "No slates are logged yet"'],
    present: promoted,
    exitCode: ({ refused }) => (refused ? EXIT.saidNo : EXIT.ran),
  }),
  presentation({ operation: upkeep.rollbackRankerOperation, examples: ['shop'], present: promoted }),
  presentation({
    operation: upkeep.splitOperation,
    examples: ['shop --share 0.2', 'shop 2 --vary blurbs', 'shop --stop'],
    present: ({ split }) =>
      split
        ? paragraph(
            `${split.vary === 'items' ? 'Ranker' : 'Template'} ${split.version} is on trial with ${percent(split.share)} of users. "taste status" gives a verdict after four weeks.`,
          )
        : 'The split has ended.',
  }),
  presentation({ operation: reanchorOperation, examples: ['shop --user u42'], present: profileBlocks }),
  presentation({
    operation: upkeep.slatesOperation,
    examples: ['shop --user u42 --json', 'shop --single-genre'],
    present: ({ slates }) =>
      slates.length === 0
        ? 'There is no such slate.'
        : table([
            ['time (UTC)', 'user', 'displayed', 'one genre', 'complaints', 'slate'],
            ...slates.map(({ time, user, items, singleGenre, complaints, slate }) => [
              minute(time),
              excerpt(user ?? 'a guest', 20),
              `${items.filter(({ displayed }) => displayed).length} of ${items.length}`,
              excerpt(singleGenre ?? '', 16),
              `${complaints.length || ''}`,
              slate ?? '',
            ]),
          ]),
  }),
  presentation({
    operation: upkeep.catalogueSettingsOperation,
    examples: ['shop', 'shop --weights share=0.8 --half-lives click=7 --retention-days 730'],
    present({ settings: { weights, halfLives, adjacent, ...rest } }) {
      const usual: Record<string, { weight: number; halfLife: number }> = SIGNAL_TYPES;
      const types = [...new Set([usual, weights, halfLives].flatMap(Object.keys))];
      const worth = (type: string) => usual[usualType(type) ?? 'click'] ?? usual.click;
      return blocks(
        table([
          ['setting', 'value'],
          ...Object.entries(rest).map(([name, value]) => [flagOf(name), `${value}`]),
          ['--adjacent', excerpt(adjacent.map((pair) => pair.join(':')).join(',') || 'any pair', 70)],
        ]),
        table([
          ['type', 'weight', 'half-life, days'],
          ...types.map((type) => [
            excerpt(type, 20),
            `${weights[type] ?? worth(type).weight}`,
            `${halfLives[type] ?? worth(type).halfLife}`,
          ]),
        ]),
      );
    },
  }),
  presentation({
    operation: upkeep.eraseUserOperation,
    examples: ['shop u42', 'shop --users leavers.csv'],
    present: ({ users, events, slates, next }) =>
      blocks(
        `Erased ${count(users, 'user')}, with ${count(events, 'event')} and ${count(slates, 'slate')}.`,
        nextBlock(next),
      ),
  }),
  presentation({
    operation: upkeep.catalogueLogOperation,
    examples: ['shop'],
    present: ({ versions, entries }) =>
      blocks(
        versions.length > 0 &&
          section('Rankers', [
            ['version', '', 'made (UTC)', 'learnt up to', 'gate'],
            ...versions.map((own) => [
              `${own.version}`,
              own.state,
              minute(own.made),
              own.until.slice(0, 10),
              own.gate ?? '',
            ]),
          ]),
        entries
          .map(
            ({ time, message }) =>
              `${styled('dim', minute(time))}  ${paragraph(excerpt(message, 1200), ' '.repeat(18)).trimStart()}`,
          )
          .join('\n'),
      ),
  }),
  presentation({
    operation: upkeep.cataloguesOperation,
    examples: [''],
    present: ({ catalogues }) =>
      catalogues.length === 0
        ? 'The workspace has no catalogue.'
        : table([
            ['catalogue', 'ranker', 'events', 'refreshed (UTC)'],
            ...catalogues.map((own) => [
              excerpt(own.name, 40),
              `${own.version}`,
              own.events.toLocaleString('en'),
              own.refreshed ? minute(own.refreshed) : 'never',
            ]),
          ]),
  }),
];

const templateBlocks = ({ templates }: Templates) =>
  blocks(
    !templates.some(({ isLive }) => isLive) && 'Blurbs are off.',
    ...templates.map(({ version, isLive, verdict, model, judge, template, summary }) =>
      [
        `${headline(COLOURS[verdict], verdict)}  template ${version}${isLive ? ', live' : ''}, written by ${excerpt(model, 40)} and judged by ${excerpt(judge, 40)}`,
        paragraph(`"${excerpt(template, 300)}"`, '  '),
        paragraph(summary, '  '),
      ].join('\n'),
    ),
  );

export const blurbCommands = [
  presentation({
    operation: setBlurbsOperation,
    examples: [
      'shop --model llama3.2 --url http://localhost:11434/v1',
      'shop --template "Pitch it in ten words." --candidate',
    ],
    present: templateBlocks,
    exitCode: ({ templates }) => CODES[templates[0].verdict],
  }),
  presentation({ operation: listBlurbsOperation, examples: ['shop'], present: templateBlocks }),
  presentation({ operation: useBlurbsOperation, examples: ['shop 2', 'shop 0'], present: templateBlocks }),
  presentation({
    operation: writeBlurbsOperation,
    examples: ['shop --limit 1000'],
    present: ({ written, withheld, failed }) =>
      `Wrote ${count(written, 'blurb')}. The judge withheld ${withheld} more${failed > 0 ? `, and ${failed} failed` : ''}.`,
  }),
];

import { count, excerpt, points } from '../../base/words.js';
import type { CardItem, ModelCard } from '../../diagnosis/model-card.js';
import { ABOVE_CEILING, agreementLine } from '../../labelling/agreement-result.js';
import { findingParts, noisePart, planPart } from './error-parts.js';
import { type Part, ranged } from './parts.js';

const [MOST_ROWS, LARGEST_MATRIX] = [20, 10];

const commandFor = (card: ModelCard, wanted: CardItem) =>
  card.missing.find(({ item }) => item === wanted)?.command;
const capped = (rows: number) => rows > MOST_ROWS && `The weakest ${MOST_ROWS} of ${rows}.`;

function groupsPart(title: string, groups: ModelCard['slices']): Part {
  const rows = groups
    .slice(0, MOST_ROWS)
    .map(({ name, rows, accuracy }) => [excerpt(name, 40), String(rows), ranged(accuracy)]);
  return { title, text: [capped(groups.length)], table: [['', 'Rows', 'Accuracy'], ...rows] };
}

function confusionPart({ classes, confusion }: ModelCard): Part {
  const names = classes.map(({ name }) => excerpt(name, 40));
  if (names.length <= LARGEST_MATRIX)
    return {
      title: 'Confusion matrix',
      table: [
        ['Label, then answer', ...names],
        ...confusion.map((counts, label) => [names[label], ...counts.map(String)]),
      ],
    };
  const cells = confusion.flatMap((counts, label) =>
    counts.flatMap((rows, answer) => (rows > 0 && label !== answer ? { label, answer, rows } : [])),
  );
  const commonest = cells.sort((a, b) => b.rows - a.rows).slice(0, MOST_ROWS);
  return {
    title: 'Confusion matrix',
    text: ['Its largest cells off the diagonal. --json has all of it.'],
    table: [
      ['Label', 'Answer', 'Rows'],
      ...commonest.map(({ label, answer, rows }) => [names[label], names[answer], String(rows)]),
    ],
  };
}

/** What an evaluation's own report has charts for. */
export function scoreParts(card: ModelCard): Part[] {
  const { rows, on, accuracy, macroF1, baselines, classes, calibration } = card;
  const listed =
    classes.length > MOST_ROWS
      ? classes.toSorted((a, b) => (a.f1?.value ?? 2) - (b.f1?.value ?? 2)).slice(0, MOST_ROWS)
      : classes;
  return [
    {
      title: 'Score',
      text: [
        `On ${count(rows, 'labelled text')} of ${excerpt(on, 120)}.`,
        macroF1 && `Its macro-F1 is ${ranged(macroF1)}.`,
      ],
      table: [
        ['', 'Accuracy'],
        ['This model', ranged(accuracy)],
        ...baselines.map((own) => [own.name, ranged(own.accuracy)]),
      ],
    },
    {
      title: 'By class',
      text: [capped(classes.length)],
      table: [
        ['', 'Rows', 'F1'],
        ...listed.map(({ name, rows, f1 }) => [excerpt(name, 40), String(rows), ranged(f1)]),
      ],
    },
    confusionPart(card),
    calibration
      ? {
          title: 'Calibration',
          text: [`Its confidence is ${points(calibration.error)} from its accuracy, on average.`],
          table: [
            ['Confidence', 'Accuracy', 'Rows'],
            ...calibration.bins.map((bin) => [
              bin.confidence.toFixed(2),
              bin.accuracy.toFixed(2),
              bin.rows.toFixed(0),
            ]),
          ],
        }
      : {
          title: 'Calibration',
          text: ['It takes a confidence with each prediction.'],
          missing: commandFor(card, 'calibration'),
        },
  ];
}

export function agreementPart(card: ModelCard): Part {
  const { agreement, aboveCeiling } = card;
  return {
    title: 'Agreement and the ceiling',
    text: agreement
      ? [agreementLine(agreement), aboveCeiling && ABOVE_CEILING]
      : ['It takes ten texts with two labels each.'],
    missing: commandFor(card, 'agreement'),
  };
}

export const errorParts = (card: ModelCard): Part[] => [
  planPart(card.errors),
  noisePart(card.errors, commandFor(card, 'noise')),
  ...findingParts(card.errors),
];

export function evidenceParts(card: ModelCard): Part[] {
  const { timeSplit, slices, items, relabelling } = card;
  return [
    {
      title: 'A test split by time',
      text: [
        timeSplit
          ? `It gets ${ranged(timeSplit.accuracy)} of ${count(timeSplit.rows, 'text')} right: ${timeSplit.on}.`
          : 'It takes labelled texts that are newer than all that the model learned from.',
      ],
      missing: commandFor(card, 'timeSplit'),
    },
    groupsPart('By slice', slices),
    items.length > 0
      ? groupsPart('By item', items)
      : {
          title: 'By item',
          text: ['It takes an item with ten labelled texts.'],
          missing: commandFor(card, 'items'),
        },
    agreementPart(card),
    ...errorParts(card),
    {
      title: 'Relabelling plan',
      text: [
        `The task's kind is ${relabelling.isGuessed ? 'taken to be ' : ''}${relabelling.kind}. Label a fresh sample, and score the model on it, at least every ${count(relabelling.days, 'day')}.`,
      ],
    },
  ];
}

import { count, excerpt, list, percent } from '../../base/words.js';
import type { Diagnosis } from '../../diagnosis/diagnosis.js';
import { type Part, ranged, signed } from './parts.js';

const REASONS = { 'same-action': 'same action', confused: 'confused', rare: 'too rare' };

export function noisePart({ noise }: Diagnosis, missing?: string): Part {
  const title = 'How much of the error is noise';
  if (!noise) return { title, missing, text: ['It takes ten mistakes relabelled blind.'] };
  return {
    title,
    text: [
      `Of ${count(noise.mistakes, 'mistake')} relabelled blind, ${ranged(noise.share)} went the model's way.`,
      noise.overturned &&
        `Of ${count(noise.agreements, 'text')} that it had right, ${ranged(noise.overturned)} went against it.`,
    ],
  };
}

export function planPart({ mistakes, plan }: Diagnosis): Part {
  const confirmed = plan.reduce((total, step) => total + step.confirmed, 0);
  if (mistakes === 0) return { title: 'What to do', text: ['It made no mistakes on these texts.'] };
  return {
    title: 'What to do',
    text: [
      `Of the causes of ${count(mistakes, 'mistake')}, ${confirmed} are confirmed and the rest only proposed. The gain is in points of macro-F1, were all of them mended.`,
    ],
    table: [
      ['Cause', 'Mistakes', 'Most gain', 'Action'],
      ...plan.map(({ cause, mistakes, mostGain, action }) => [
        cause,
        String(mistakes),
        signed(mostGain),
        action,
      ]),
    ],
  };
}

export function findingParts({ weakSlices, merges, newClasses }: Diagnosis): Part[] {
  const nameOf = ({ kind, name }: Diagnosis['weakSlices'][number]) =>
    ({ metadata: name, phrase: `with "${name}"`, cluster: `about ${name}` })[kind];
  const parts: Part[] = [
    {
      title: 'Weak slices',
      text: ['Each was found on half of the texts. These figures are from the other half.'],
      table: [
        ['Texts', 'Rows', 'Accuracy', 'Elsewhere'],
        ...weakSlices.map((own) => [
          excerpt(nameOf(own), 44),
          String(own.rows),
          ranged(own.accuracy),
          percent(own.elsewhere.value, 1),
        ]),
      ],
    },
    {
      title: 'Classes to merge',
      table: [
        ['Classes', 'Why', 'Macro-F1 then', 'Gain'],
        ...merges.map(({ classes, reason, macroF1, gain }) => [
          list(
            classes.map((name) => excerpt(name, 30)),
            4,
          ),
          REASONS[reason],
          percent(macroF1, 1),
          signed(gain),
        ]),
      ],
    },
    {
      title: 'Classes to add',
      table: [
        ['Words', 'Texts', 'Example'],
        ...newClasses.map(({ words, texts, examples }) => [
          excerpt(words.join(', '), 32),
          String(texts),
          excerpt(examples[0] ?? '', 56),
        ]),
      ],
    },
  ];
  return parts.filter(({ table = [] }) => table.length > 1);
}

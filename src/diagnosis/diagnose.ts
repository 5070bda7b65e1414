import { CAUSES, type TaskKind } from '../base/causes.js';
import { groupBy } from '../base/group-by.js';
import { shown } from '../base/shown.js';
import { excerpt } from '../base/words.js';
import { inOrderOf, measureNoise, shareOf } from '../evaluation/label-noise.js';
import { quantile } from '../stats/vector.js';
import { naturalOrder } from '../text/class-list.js';
import { type Case, isMistake, macroF1Of, type Subject } from './case.js';
import { proposeClasses, suggestMerges } from './class-changes.js';
import type { Diagnosis } from './diagnosis.js';
import { type Explained, proposeCauses } from './propose-causes.js';
import { findWeakSlices } from './weak-slices.js';

const MOST_EXPLAINED = 1000;

/** Classes on a scale are sentiment, many classes of short texts are intents, and the rest are topics. */
export function guessKind(classes: readonly string[], cases: readonly Case[]): TaskKind {
  if (naturalOrder(classes) || classes.some((name) => /^(pos|neg)(itiv.?|ativ.?)?$/i.test(name)))
    return 'sentiment';
  return classes.length >= 8 &&
    quantile(
      cases.map(({ row }) => row.text.length),
      0.5,
    ) < 150
    ? 'intent'
    : 'topic';
}

/** The mistakes with their causes, in a random order; and the cases that they are among, which are fewer where mistakes abound. */
export async function explainMistakes(all: readonly Case[], subject: Subject) {
  let mistakes = 0;
  const cases = inOrderOf(all, 0).filter((one) => {
    if (isMistake(one)) mistakes++;
    return mistakes <= MOST_EXPLAINED;
  });
  return { cases, mistakes: await proposeCauses(cases, subject) };
}

function planOf(
  cases: readonly Case[],
  mistakes: readonly Explained[],
  classes: readonly string[],
): Diagnosis['plan'] {
  const [right, before] = [cases.filter((one) => !isMistake(one)), macroF1Of(cases)];
  return [...groupBy(mistakes, ({ cause }) => cause)]
    .map(([cause, own]) => {
      const mend =
        cause === 'wrong-label'
          ? (one: Case) => ({ ...one, label: one.predicted })
          : (one: Case) => ({ ...one, predicted: one.label });
      const [[commonest]] = [
        ...groupBy(own, ({ label, predicted }) => `${label} ${predicted}`).values(),
      ].sort((a, b) => b.length - a.length);
      const [label, predicted] = [commonest.label, commonest.predicted].map((index) => shown(classes[index]));
      return {
        cause,
        mistakes: own.length,
        confirmed: own.filter(({ by }) => by === 'person').length,
        share: shareOf(mistakes, (one) => one.cause === cause, 'audit'),
        action: CAUSES[cause][1].replace('LABEL', () => label).replace('ANSWER', () => predicted),
        mostGain:
          macroF1Of([...right, ...mistakes.map((one) => (one.cause === cause ? mend(one) : one))]) - before,
        example: excerpt(own[0].row.text),
      };
    })
    .sort(
      (a, b) =>
        Number(a.cause === 'unexplained') - Number(b.cause === 'unexplained') || b.mostGain - a.mostGain,
    );
}

export interface Setting {
  kind: TaskKind;
  actions: readonly string[];
  /** Unlabelled texts to look for new classes in; by default, the cases. */
  traffic?: readonly { text: string; confidence?: number }[];
}

export async function diagnose(all: readonly Case[], subject: Subject, { kind, actions, traffic }: Setting) {
  const shuffled = inOrderOf(all, 0);
  const { cases, mistakes } = await explainMistakes(all, subject);
  const found: Diagnosis = {
    mistakes: mistakes.length,
    plan: planOf(cases, mistakes, subject.classes),
    noise: measureNoise(all),
    weakSlices: findWeakSlices(shuffled),
    merges: suggestMerges(all, subject, actions),
    newClasses:
      kind === 'intent'
        ? proposeClasses(
            traffic ?? shuffled.map(({ row, confidence }) => ({ text: row.text, confidence })),
            subject,
          )
        : [],
  };
  return { found, mistakes };
}

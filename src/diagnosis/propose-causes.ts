import type { Cause } from '../base/causes.js';
import { groupBy } from '../base/group-by.js';
import { percent } from '../base/words.js';
import { ENOUGH_EXAMPLES } from '../classifier/training-summary.js';
import { mean, quantile, tally } from '../stats/vector.js';
import { nearDuplicateGroups } from '../text/near-duplicates.js';
import { type Case, isMistake, type Subject } from './case.js';
import type { Mistake } from './diagnosis.js';
import { probeModel } from './probes.js';

export type Explained = Case & Pick<Mistake, 'cause' | 'by' | 'why'> & { isFirm: boolean };
type Proposal = [Cause, why: string] | undefined;

const TEMPLATE_COPIES = 5;
const SURE = 0.95;
/** A language whose texts are known this much less than the best-known one's was hardly trained on. */
const STRANGE_LANGUAGE = 0.75;
const TAGS: [RegExp, Cause][] = [
  [/^(iron|sarcas)/i, 'irony'],
  [/^(slang|jargon)/i, 'slang'],
  [/^negat(ion|ed)/i, 'negation'],
  [/^(ambig|unclear)/i, 'ambiguous'],
  [/^code.?(switch|mix)/i, 'code-switching'],
  [/^template/i, 'template'],
];
const IRONY =
  /#(not|sarcas\w*|iron\w*)\b|\s\/s\s*$|🙄|🙃|\b(yeah,? right|thanks a lot for|oh,? great|just great|só que não|sqn)\b/iu;

const languageOf = ({ strata }: Case) =>
  strata.find((name) => name.startsWith('language='))?.slice(9) ?? 'unknown';

/** What labellers have said of a text. No guess overrides it. */
function fromPeople({ label, predicted, blind, votes = [], tags }: Case): Proposal {
  if (blind === predicted) return ['wrong-label', 'A blind second label sides with the model.'];
  const tagged = TAGS.find(([pattern]) => tags.some((tag) => pattern.test(tag)));
  if (tagged) return [tagged[1], 'A labeller tagged it so.'];
  if (votes.filter((vote) => vote === predicted).length > votes.length / 2)
    return ['wrong-label', 'Most of its labellers side with the model.'];
  if (new Set([label, ...votes, blind ?? label]).size > 1) return ['ambiguous', 'Its labellers disagree.'];
  return undefined;
}

/** Gives each mistake among `cases` the first cause that there is evidence for. */
export async function proposeCauses(cases: readonly Case[], subject: Subject): Promise<Explained[]> {
  const texts = cases.map(({ row }) => row.text);
  const groups = nearDuplicateGroups(texts);
  const copies = tally(groups, cases.length);
  const coverage = subject.vocabulary?.features(texts).coverage ?? texts.map(() => 1);
  const byLanguage = new Map(
    [...groupBy([...cases.keys()], (at) => languageOf(cases[at]))]
      .filter(([language, own]) => own.length >= 5 && language !== 'unknown')
      .map(([language, own]) => [language, mean(own.map((at) => coverage[at]))]),
  );
  const [bestKnown, littleKnown] = [Math.max(...byLanguage.values()), quantile(coverage, 0.1)];
  const places = [...cases.keys()].filter((at) => isMistake(cases[at]));
  const probed = await probeModel(
    places.map((at) => cases[at]),
    subject,
  );

  const fromText = (at: number, probe: Proposal): NonNullable<Proposal> => {
    const { label, confidence, blind, votes } = cases[at];
    const [language, examples] = [languageOf(cases[at]), subject.examples?.[label] ?? 0];
    if (copies[groups[at]] >= TEMPLATE_COPIES)
      return ['template', `${copies[groups[at]]} of these texts are nearly the same.`];
    if (language === 'mixed') return ['code-switching', 'It has runs of two languages.'];
    if ((byLanguage.get(language) ?? bestKnown) < STRANGE_LANGUAGE * bestKnown)
      return ['unseen-language', 'The training set has few of the words of its language.'];
    if (subject.examples && examples < ENOUGH_EXAMPLES)
      return ['rare-class', `The training set has ${examples} of its class.`];
    if (IRONY.test(texts[at])) return ['irony', 'It has a common mark of irony.'];
    if (probe) return probe;
    // A second label that repeats the first clears it.
    const isDoubtful = blind === undefined && !votes && confidence !== undefined;
    if (isDoubtful && confidence >= SURE)
      return ['wrong-label', `The model is ${percent(confidence, 0)} sure of another class.`];
    if (coverage[at] < littleKnown)
      return ['slang', 'It is among the tenth of texts with the most new words.'];
    return ['unexplained', 'Nothing points to a cause.'];
  };
  return places.map((at, place) => {
    const [one, { given }] = [cases[at], cases[at]];
    if (given?.by === 'person') return { ...one, ...given, why: 'Confirmed.', isFirm: true };
    const firm = fromPeople(one);
    if (given && !firm) return { ...one, ...given, why: 'The LLM read it.', isFirm: true };
    const [cause, why] = firm ?? fromText(at, probed[place]);
    return { ...one, cause, by: 'evidence', why, isFirm: Boolean(firm) };
  });
}

export function toMistake(
  { id, row, label, predicted, cause, by, why }: Explained,
  classes: readonly string[],
): Mistake {
  return { id, text: row.text, label: classes[label], predicted: classes[predicted], cause, by, why };
}

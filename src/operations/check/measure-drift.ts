import type { Answer } from '../../base/answer.js';
import type { TextRow } from '../../base/text-row.js';
import { compareSides, MOST_COMPARED, type Period } from '../../drift/compare-sides.js';
import type { Drift } from '../../drift/drift-result.js';
import { hashString } from '../../stats/hash.js';
import { pickColumns } from '../../stats/matrix.js';
import { canonical, isEmpty } from '../../text/canonical.js';
import { loadLanguageDetector, normaliseLanguage } from '../../text/language.js';
import { answered } from './measure-labelled.js';
import type { Case, Subject } from './subject.js';
import type { Survey } from './survey.js';

// Enough on each side to see a language that is 2% of the texts.
const MOST_DETECTED = 1500;

/** Without `trusted`, the reference's predictions are left out: memorised ones would look like a change. */
export async function measureDrift(check: Case, subject: Subject, trusted: boolean): Promise<Drift> {
  const { input, old, fresh, samples, encoder, onProgress } = check;
  const [before, after] = [samples.reference, samples.current].map((rows) => rows.slice(0, MOST_COMPARED));
  const languagesOf = await languageReader([...before, ...after]);

  const period = async (survey: Survey, rows: TextRow[], isComparable: boolean): Promise<Period> => {
    const vectors = await encoder?.encode(
      rows.map(({ text }) => text),
      onProgress,
    );
    const texts = rows.filter(({ text }) => !isEmpty(text));
    const judged = isComparable ? await answered(subject, texts, check) : [];
    const answers = judged.map(({ answer }) => answer);
    const { names } = subject.classifier.classes;
    return {
      rows,
      vectors: encoder && vectors && pickColumns(vectors, vectors.columns - encoder.width),
      sample: survey.sample,
      everyRow: () => survey.everyRow('Counting words in'),
      languages: languagesOf(rows),
      predicted: answers.map(({ predicted }) => names[predicted]),
      drawn: judged.map(
        ({ row, answer }) => names[drawClass(answer, hashString(canonical(row.text)) / 2 ** 53)],
      ),
      confidence: answers.flatMap(({ confidence }) => confidence ?? []),
    };
  };
  return compareSides(await period(old, before, trusted), await period(fresh, after, true), {
    seed: input.seed,
    minimumEffect: input.minEffect,
    multiply: encoder?.multiply,
    sameScorer: subject.model.kind === 'logged' && old.sample.every(({ logged }) => !logged?.heldOut),
    onProgress,
  });
}

/** The class at which the running total of the scores passes `share`. */
function drawClass({ predicted, scores }: Answer, share: number): number {
  let total = 0;
  for (const [index, score] of scores?.entries() ?? []) {
    total += score;
    if (total > share) return index;
  }
  return predicted;
}

/** A language column is used only if every row of both sides has it, so that both are judged alike. */
async function languageReader(all: readonly TextRow[]): Promise<(rows: readonly TextRow[]) => string[]> {
  if (all.every(({ language }) => language))
    return (rows) => rows.map(({ language = '' }) => normaliseLanguage(language));
  const detect = await loadLanguageDetector();
  return (rows) => rows.slice(0, MOST_DETECTED).map(({ text }) => detect(text));
}

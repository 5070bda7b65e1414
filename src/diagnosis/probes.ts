import type { Cause } from '../base/causes.js';
import { sentencesOf } from '../text/aspects.js';
import type { Case, Subject } from './case.js';

const NEGATIONS =
  /(?<![\p{L}'’])(not|no|never|cannot|dont|didnt|doesnt|isnt|nunca|não|nao|nem|pas|jamais|nicht|keine?|nie|non)(?![\p{L}'’])|n['’]t\b/giu;
/** In a longer text, one negation seldom carries the class. */
const SHORT_TEXT = 200;
const CLEAR = 0.7;

function halvesOf(text: string): string[] {
  const clauses = sentencesOf(text);
  const middle = clauses.length >> 1;
  return middle > 0 ? [clauses.slice(0, middle).join('. '), clauses.slice(middle).join('. ')] : [];
}

/** Asks the model about each mistake's two halves, and about the text without its negations. */
export async function probeModel(
  mistakes: readonly Case[],
  { ask }: Subject,
): Promise<([Cause, string] | undefined)[]> {
  const probes = mistakes.map(({ row: { text } }) => {
    const plain = text.length <= SHORT_TEXT ? text.replace(NEGATIONS, '') : text;
    return { halves: halvesOf(text), plain: plain === text ? [] : [plain] };
  });
  const rows = probes.flatMap(({ halves, plain }, at) =>
    [...halves, ...plain].map((text) => ({ ...mistakes[at].row, text })),
  );
  const answers = (await ask?.(rows)) ?? [];
  return mistakes.map(({ label, predicted, confidence = 0 }, at) => {
    const [halves, [plain]] = [probes[at].halves, probes[at].plain].map(({ length }) =>
      answers.splice(0, length),
    );
    const isClear = (index: number) =>
      halves.some((half) => half?.predicted === index && (half.confidence ?? 1) >= CLEAR);
    if (isClear(label) && isClear(predicted))
      return ['two-classes', 'The model gives one half its label, and the other half its answer.'];
    if (plain?.predicted === predicted && (plain.confidence ?? 1) >= confidence)
      return ['negation', 'Without its negation, the model is at least as sure of the same answer.'];
    return undefined;
  });
}

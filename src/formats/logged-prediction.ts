import { InputError } from '../base/errors.js';
import { shown } from '../base/shown.js';
import type { LoggedPrediction } from '../base/text-row.js';
import { classKey } from '../text/class-key.js';
import { className, isMissing, nestedValue, spellsNull } from './cells.js';
import { decimal } from './column-number.js';
import type { Columns } from './find-columns.js';
import type { Place } from './parse-json.js';
import { isBlank, isValues, type Values } from './records.js';

/** fastText prints 1.00001. */
const ROUNDING = 0.001;

type ScoreList = (readonly [string, unknown])[];

/** What a model said about one record, if anything. */
export function loggedPrediction(
  values: Values,
  columns: Columns,
  place: Place,
): LoggedPrediction | undefined {
  const cell = (column: string | undefined) => (column === undefined ? undefined : values[column]);
  // On a text that the model was trained on, only the out-of-fold prediction is a fair one.
  const heldOut = nestedValue(cell(columns.heldOut));
  if (isValues(heldOut)) {
    const logged = loggedFrom(
      heldOut.prediction,
      heldOut.confidence,
      scoreList(heldOut.scores, place),
      place,
    );
    return logged && { ...logged, heldOut: true };
  }
  const scores =
    columns.scores === undefined
      ? columns.classScores.map((score) => [score.className, values[score.column]] as const)
      : scoreList(values[columns.scores], place);
  return loggedFrom(cell(columns.prediction), cell(columns.confidence), scores, place);
}

export function loggedFrom(
  named: unknown,
  stated: unknown,
  list: ScoreList,
  place: Place,
): LoggedPrediction | undefined {
  const scores = scoresOf(list, place);
  const prediction = predictedClass(named, place) ?? (scores && topClass(scores));
  if (prediction === undefined) return undefined;
  const logged: LoggedPrediction = { prediction };
  const confidence = probability(stated, 'confidence', place) ?? (scores && scoreOf(prediction, scores));
  if (confidence !== undefined) logged.confidence = confidence;
  if (scores) logged.scores = scores;
  return logged;
}

function predictedClass(value: unknown, place: Place): string | undefined {
  const nested = nestedValue(value);
  const only = Array.isArray(nested) && nested.length <= 1 ? nested[0] : nested;
  if (isBlank(only)) return undefined;
  if (typeof only === 'object') {
    throw new InputError(
      'bad-value',
      `${place()} has the prediction ${shown(value)}, which is not one class name.`,
      'Log the top class there, or pass --prediction-column none.',
    );
  }
  const name = className(only).replace(/^__label__/, '');
  return spellsNull(name) ? undefined : name;
}

function scoreList(value: unknown, place: Place): ScoreList {
  const nested = nestedValue(value);
  if (isValues(nested)) return Object.entries(nested);
  if (isMissing(nested)) return [];
  // As Hugging Face pipelines return them.
  if (Array.isArray(nested) && nested.every((item) => isValues(item) && 'label' in item && 'score' in item)) {
    return nested.map(({ label, score }) => [String(label), score]);
  }
  throw new InputError(
    'bad-value',
    `${place()} has the scores ${shown(value)}, which are not keyed by class name.`,
    'Write them as in {"positive": 0.9, "negative": 0.1}, or pass --scores-column none.',
  );
}

function scoresOf(list: ScoreList, place: Place): Record<string, number> | undefined {
  let scores: Record<string, number> | undefined;
  let sum = 0;
  for (const [name, value] of list) {
    const score = probability(value, 'scores', place);
    if (score === undefined) continue;
    // With no prototype, "__proto__" and "constructor" are class names like any other.
    scores ??= Object.create(null) as Record<string, number>;
    scores[className(name)] = score;
    sum += score;
  }
  // Each score may have been rounded up to two decimals.
  if (sum > 1.01 + 0.005 * list.length) {
    throw new InputError(
      'bad-value',
      `${place()} has scores that add up to ${sum.toFixed(2)}, so they are not probabilities of one class each.`,
      'Log them after a softmax, or pass --scores-column none.',
    );
  }
  return scores;
}

/** A tie goes to the first name in sort order, so that the order of the columns changes nothing. */
function topClass(scores: Record<string, number>): string {
  return Object.keys(scores).reduce((top, name) =>
    scores[name] > scores[top] || (scores[name] === scores[top] && name < top) ? name : top,
  );
}

function scoreOf(prediction: string, scores: Record<string, number>): number | undefined {
  if (prediction in scores) return scores[prediction];
  const key = classKey(prediction);
  return Object.entries(scores).find(([name]) => classKey(name) === key)?.[1];
}

function probability(value: unknown, role: 'confidence' | 'scores', place: Place): number | undefined {
  const number = typeof value === 'string' ? decimal(value) : value;
  if (typeof number === 'number' && number >= -ROUNDING && number <= 1 + ROUNDING) {
    return Math.min(1, Math.max(0, number));
  }
  if (isMissing(value)) return undefined;
  throw new InputError(
    'bad-value',
    `${place()} has the ${role === 'scores' ? 'score' : role} ${shown(value)}, which is not a probability.`,
    `Give a number from 0 to 1 or a percentage such as 87%, or pass --${role}-column none.`,
  );
}

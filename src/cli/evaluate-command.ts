import { printable } from '../base/shown.js';
import { count, excerpt, percent } from '../base/words.js';
import type { Evaluation } from '../evaluation/evaluation.js';
import type { Figures } from '../evaluation/figures.js';
import { evaluateOperation } from '../operations/evaluate.js';
import { agreementPart, errorParts } from '../report/card/card-parts.js';
import { languageName } from '../text/language.js';
import { isStandardOutput, presentation } from './command.js';
import { partBlock } from './error-commands.js';
import { blocks, figure, paragraph, section } from './terminal.js';

const MOST_LISTED = 10;

export const evaluateCommand = presentation({
  operation: evaluateOperation,
  examples: [
    'reviews.stilltrue test.csv --report quality.html',
    'reviews.stilltrue test.csv --errors --relabel relabel.csv',
  ],
  usesOutput: ({ report }) => isStandardOutput(report),
  present: (result) =>
    blocks(
      overall(result),
      byClass(result),
      byLanguage(result),
      confusions(result),
      ...(result.card ? [agreementPart(result.card), ...errorParts(result.card)].map(partBlock) : []),
    ),
});

const both = ({ accuracy, macroF1 }: Figures) => [figure(accuracy), figure(macroF1)];

function overall(result: Evaluation): string {
  const { name, rows, baselines, calibration, answered, withinOne } = result;
  const facts = [
    `Calibration error is ${calibration.error.toFixed(3)} (${calibration.low.toFixed(3)}–${calibration.high.toFixed(3)}).`,
    answered.accuracy
      ? `It answers ${percent(answered.share)} of the rows, and ${percent(answered.accuracy.value, 1)} of those rightly.`
      : 'It abstains on every row.',
    withinOne ? `${percent(withinOne.value, 1)} are right or one step off.` : '',
  ];
  const figures = section(`Quality on ${count(rows, 'row')} of ${printable(name)}`, [
    ['', 'accuracy (95%)', 'macro-F1 (95%)'],
    ['model', ...both(result)],
    ['n-grams alone', ...both(baselines.ngrams)],
    ['majority class', ...both(baselines.majority)],
  ]);
  return `${figures}\n${paragraph(facts.join(' ').trim(), '  ')}`;
}

function byClass({ classes }: Evaluation): string {
  const many = classes.length > MOST_LISTED;
  const listed = many
    ? classes.toSorted((a, b) => (a.f1?.value ?? 2) - (b.f1?.value ?? 2)).slice(0, MOST_LISTED)
    : classes;
  return section(many ? `The weakest of ${classes.length} classes` : 'By class', [
    ['', 'rows', 'precision', 'recall', 'F1'],
    ...listed.map(({ name, rows, precision, recall, f1 }) => [
      excerpt(name, 28),
      rows.toLocaleString('en'),
      ...[precision, recall, f1].map(figure),
    ]),
  ]);
}

function byLanguage({ languages, rows }: Evaluation): string | false {
  const listed = languages.filter((language) => language.rows >= rows / 100).slice(0, MOST_LISTED);
  const lines = listed.map((own) => [
    excerpt(languageName(own.language), 28),
    own.rows.toLocaleString('en'),
    ...both(own),
  ]);
  return listed.length > 1 && section('By language', [['', 'rows', 'accuracy', 'macro-F1'], ...lines]);
}

function confusions({ classes, confusion }: Evaluation): string {
  const names = (most: number) => classes.map(({ name }) => excerpt(name, most));
  if (classes.length <= 6) {
    return section('Confusion matrix', [
      ['label \\ predicted', ...names(12)],
      ...confusion.map((counts, label) => [names(28)[label], ...counts.map(String)]),
    ]);
  }
  const listed = names(40);
  const mistakes = confusion.flatMap((counts, label) =>
    counts.flatMap((rows, predicted) => (rows > 0 && label !== predicted ? { label, predicted, rows } : [])),
  );
  const commonest = mistakes.sort((a, b) => b.rows - a.rows).slice(0, 5);
  return section('Commonest mistakes', [
    ['label', 'predicted', 'rows'],
    ...commonest.map(({ label, predicted, rows }) => [listed[label], listed[predicted], String(rows)]),
  ]);
}

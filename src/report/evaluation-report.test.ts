import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import type { Evaluation } from '../evaluation/evaluation.js';
import { evaluationReport } from './evaluation-report.js';

const estimate = (value: number) => ({ value, low: value * 0.9, high: value, basis: 'all-rows' as const });
const figures = (value: number) => ({ accuracy: estimate(value), macroF1: estimate(value) });

/** Later classes are weaker, and are taken for the first more often. */
function evaluation(names: string[], languages = ['es', 'mixed']): Evaluation {
  return {
    schemaVersion: 1,
    name: 'test.csv',
    rows: 900,
    remembered: 0,
    ...figures(0.8),
    answered: { share: 0.95, accuracy: estimate(0.85) },
    withinOne: null,
    classes: names.map((name, at) => {
      const score = estimate(1 - at / names.length);
      return { name, rows: 300, predicted: 300, precision: score, recall: score, f1: score };
    }),
    languages: languages.map((language) => ({ language, rows: 450, ...figures(0.8) })),
    confusion: names.map((_, label) => names.map((_, at) => (at === label ? 200 : at === 0 ? label : 0))),
    calibration: { error: 0.02, bins: [{ rows: 900, confidence: 0.82, accuracy: 0.8 }] },
    baselines: { majority: figures(0.4), ngrams: figures(0.7) },
    notes: [],
  };
}

function open(result: Evaluation) {
  const source = evaluationReport(result);
  const { document } = parseHTML(source);
  expect(source).not.toMatch(/NaN|undefined|\bnull\b|Infinity|<script|\sstyle=/);
  return { source, document, text: document.querySelector('main')?.textContent.replace(/\s+/g, ' ') };
}

test('puts the figures beside the baselines, and names languages', () => {
  const { text } = open(evaluation(['bad', 'fair', 'good']));
  expect(text).toMatch(/gets 80\.0%.*commonest class gets 40\.0%.*gets 70\.0%/);
  expect(text).toContain('Confusion matrix');
  expect(text).toContain('good taken for bad');
  expect(text).toMatch(/Spanish.*Mixed/);
});

test('gives a reason for each absent figure', () => {
  const result = evaluation(['only', 'absent'], []);
  result.classes[1] = { name: 'absent', rows: 0, predicted: 0, precision: null, recall: null, f1: null };
  result.confusion[1] = [0, 0];
  result.answered = { share: 0, accuracy: null };
  expect(open(result).text).toMatch(/Not predicted.*No texts.*no mistakes.*Not known/);
});

test('class names stay text', () => {
  const { document, text } = open(evaluation(['</svg><u>', '"><u>']));
  expect(document.querySelector('u')).toBeNull();
  expect(text).toContain('"><u> taken for </svg><u>');
});

test('of many classes, shows the weakest and their commonest confusions', () => {
  const names = Array.from({ length: 1000 }, (_, at) => `${at} ${'&'.repeat(5000)}`);
  const { source, document, text } = open(evaluation(names, names.slice(0, 200)));
  expect(Buffer.byteLength(source)).toBeLessThan(1_000_000);
  expect(document.querySelector('tbody th')?.textContent).toMatch(/^999 /);
  expect(text).toMatch(/985 more classes.* taken for 0 .*188 more languages/);
  expect(text).not.toContain('Confusion matrix');
});

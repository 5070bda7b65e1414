import { createHash } from 'node:crypto';
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import type { Basis } from '../base/estimate.js';
import type { CheckResult } from '../drift/check-result.js';
import { checkReport } from './check-report.js';

const around = (value: number) => ({ value, low: value - 0.02, high: value + 0.02 });
const estimate = (value: number, basis: Basis) => ({ ...around(value), basis });

function side(name: string, value: number, basis: Basis) {
  const figures = { accuracy: estimate(value, basis), macroF1: estimate(value - 0.03, basis) };
  return { name, rows: 1000, emptyTexts: 0, scoredRows: 200, missing: null, ...figures };
}

/** A `changed` result, with `text` wherever a user's words can go and `size` items in every list. */
function changed(text = 'slaps', size = 3): CheckResult {
  const many = <T>(item: T) => Array.from({ length: size }, () => ({ ...item }));
  const shares = { reference: 0.01, current: 0.2 };
  const signal = { value: 0.3, noDrift: 0.1, beyond: true };
  const mix = { ...signal, shares: many({ name: text, ...shares }) };
  const examples = many({ id: text, text });
  const texts = Array.from({ length: size }, () => text);
  return {
    schemaVersion: 1,
    verdict: 'changed',
    summary: text,
    model: { kind: 'logged', description: text },
    encoder: text,
    seed: 1,
    lastAudit: null,
    reference: side(text, 0.9, 'all-rows'),
    current: { ...side(text, 0.8, 'label-free'), missing: text, estimator: 'witness' },
    harm: { tolerance: 0.04, harmed: null, accuracyFall: null, macroF1Fall: null },
    drift: {
      changed: true,
      pValue: 0.002,
      effect: 0.2,
      minimumEffect: 0.01,
      compared: { reference: 1000, current: 1000 },
      signals: {
        wordPsi: signal,
        wordKl: signal,
        ngramPsi: signal,
        ngramKl: signal,
        coverage: signal,
        centroid: signal,
        domainClassifier: signal,
        similarity: mix,
        classes: mix,
        confidence: null,
        languages: mix,
        lengths: mix,
      },
      terms: many({ term: text, kind: 'new' as const, examples, ...shares }),
      clusters: many({ terms: texts, examples, ...shares }),
    },
    notes: texts,
    next: { action: 'audit', message: text, command: text },
  };
}

function open(result: CheckResult) {
  const source = checkReport(result);
  const { document } = parseHTML(source);
  expect(source).not.toMatch(/NaN|undefined|\bnull\b|Infinity/);
  return { source, document, text: document.querySelector('main')?.textContent.replace(/\s+/g, ' ') };
}

test('a label-free figure reads and looks like a warning', () => {
  const { text, document } = open(changed());
  expect(text).toContain('An early warning, not proof');
  expect(text).toContain('≈ 80%');
  expect(document.querySelectorAll('svg [stroke-dasharray]')).toHaveLength(2);
});

test('only labels earn an all-clear', () => {
  const unlabelled: CheckResult = { ...changed(), verdict: 'unchanged' };
  expect(open(unlabelled).text).toContain('quality is unchecked');
  expect(open(unlabelled).document.querySelector('.good')).toBeNull();
  const held = { ...unlabelled, harm: { ...unlabelled.harm, harmed: false } };
  expect(open(held).document.querySelector('header .good')?.textContent).toBe('Unchanged');
});

test('an audit shows its progress, both intervals and the fall', () => {
  const plainAccuracy = estimate(0.71, 'audit');
  const { text } = open({
    ...changed(),
    verdict: 'harmed',
    current: { ...side('new.csv', 0.7, 'audit'), estimator: null },
    harm: { tolerance: 0.04, harmed: true, accuracyFall: around(0.2), macroF1Fall: around(-0.01) },
    lastAudit: {
      drawn: 200,
      labelled: 150,
      skipped: 1,
      pending: 49,
      time: null,
      plainAccuracy,
      labelsSaved: 31,
    },
  });
  expect(text).not.toContain('early warning');
  expect(text).toContain('1 was skipped, which widens the interval. 49 are still to be labelled.');
  expect(text).toContain('71.0% (69.0% to 73.0%)');
  expect(text).toContain('31 more labels');
  expect(text).toContain('Accuracy fell by 20 points');
  expect(text).toContain('Macro-F1 rose by 1 point');
});

test('too little data gives reasons and no charts', () => {
  const base = changed();
  const absent = { accuracy: null, macroF1: null, missing: 'There are no labels.' };
  const { text, document } = open({
    ...base,
    verdict: 'too-little-data',
    reference: { ...base.reference, ...absent },
    current: { ...base.current, ...absent },
    drift: {
      ...base.drift,
      changed: false,
      pValue: null,
      effect: null,
      signals: null,
      terms: [],
      clusters: [],
    },
  });
  expect(text).toContain('Now: There are no labels.');
  expect(document.querySelector('svg, details')).toBeNull();
});

test("users' text stays text, in charts too", () => {
  const text = '"></text></svg><u>&lt;';
  const { document } = open(changed(text));
  expect(document.querySelector('u')).toBeNull();
  expect(document.querySelector('blockquote')?.textContent).toBe(text);
  expect([...document.querySelectorAll('svg text')].map((label) => label.textContent)).toContain(text);
});

test('loads nothing, and its policy allows exactly its own styles', () => {
  const { source, document } = open(changed());
  const hashes = [...document.querySelectorAll('style')].map(({ textContent }) =>
    createHash('sha256').update(textContent).digest('base64'),
  );
  expect(source).toContain(`default-src 'none'; style-src 'sha256-${hashes.join()}';`);
  expect(source).not.toMatch(/<script|url\(|\s(?:src|href|style)=/);
  expect(checkReport(changed())).toBe(source);
});

test('stays small at any input, and says what it left out', () => {
  const { source, text } = open(changed('"'.repeat(100_000), 1000));
  expect(Buffer.byteLength(source)).toBeLessThan(1_000_000);
  expect(text).toContain('994 more classes');
  expect(text).toContain('960 more terms');
});

import { execFileSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { type Row, textsOf } from './data-folder.js';
import { RESULTS } from './section.js';

type Peer = 'evidently' | 'nannyml' | 'fastapi' | 'schemathesis' | 'labels';

/** The Python of a peer's own environment, which is made on first use. */
export function python(peer: Peer): string {
  const folder = `build/peers/${peer}`;
  if (!existsSync(`${folder}/installed`)) {
    execFileSync('python3', ['-m', 'venv', folder]);
    execFileSync(`${folder}/bin/pip`, ['install', '-q', '-r', `bench/peers/${peer}.txt`], {
      stdio: ['ignore', 2, 2],
    });
    writeFileSync(`${folder}/installed`, '');
  }
  return `${folder}/bin/python`;
}

/** Runs a script of bench/peers on a file of jobs, and returns what it prints. */
export function askPeer<Result>(peer: Peer, [script, ...words]: string[], jobs: unknown[]): Result[] {
  const file = `${RESULTS}/jobs-${process.pid}.json`;
  writeFileSync(file, JSON.stringify(jobs));
  const printed = execFileSync(python(peer), ['-W', 'ignore', `bench/peers/${script}`, ...words, file], {
    maxBuffer: 2 ** 30,
  });
  rmSync(file);
  return JSON.parse(printed.toString());
}

export type LoggedRow = Row & { prediction: string; scores: Record<string, number> };

/** Fits scikit-learn's TF-IDF model, and logs its predictions beside each target's rows. */
export function logTfidf(training: readonly Row[], targets: readonly Row[][]): LoggedRow[][] {
  const job = {
    texts: textsOf(training),
    labels: training.map(({ label }) => label),
    targets: targets.map(textsOf),
  };
  const [{ classes, scores }] = askPeer<{ classes: string[]; scores: number[][][] }>(
    'evidently',
    ['tfidf_model.py'],
    [job],
  );
  return targets.map((rows, target) =>
    rows.map((row, at) => {
      const own = scores[target][at];
      const prediction = classes[own.indexOf(Math.max(...own))];
      return { ...row, prediction, scores: Object.fromEntries(classes.map((name, k) => [name, own[k]])) };
    }),
  );
}

/** Accuracy and macro-F1, worked out apart from the product's code. */
export function truthOf(rows: readonly LoggedRow[]): { accuracy: number; macroF1: number } {
  const count = (test: (row: LoggedRow) => boolean) => rows.filter(test).length;
  const f1s = [...new Set(rows.map(({ label }) => label))].map(
    (name) =>
      (2 * count(({ label, prediction }) => label === name && prediction === name)) /
      (count(({ label }) => label === name) + count(({ prediction }) => prediction === name)),
  );
  return {
    accuracy: count(({ label, prediction }) => label === prediction) / rows.length,
    macroF1: f1s.reduce((a, b) => a + b) / f1s.length,
  };
}

import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { Estimate } from 'stilltrue';
import type { DataFolder } from './data-folder.js';

export const RESULTS = 'build/bench-results';

/** Runs a step unless an earlier run finished it. */
export type Remember = <Result>(step: string, measure: () => Promise<Result>) => Promise<Result>;

/** Measures one thing, and returns it as Markdown. */
export type Section = (data: DataFolder, remember: Remember) => Promise<string>;

export function rememberIn(file: string): Remember {
  const results = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  return async (step, measure) => {
    if (step in results) return results[step];
    const start = performance.now();
    results[step] = await measure();
    writeFileSync(`${file}.part`, JSON.stringify(results));
    renameSync(`${file}.part`, file);
    console.error(`${step} (${((performance.now() - start) / 1000).toFixed(1)} s)`);
    return results[step];
  };
}

export function markdown(header: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export const mean = (values: readonly number[]) => values.reduce((a, b) => a + b, 0) / values.length;
export const points = (share: number, decimals = 1) => (share * 100).toFixed(decimals);
export const withInterval = (estimate: Estimate | null) =>
  estimate ? `${points(estimate.value)} (${points(estimate.low)}–${points(estimate.high)})` : '–';
export const covers = (estimate: Estimate | null, truth: number) =>
  estimate !== null && estimate.low <= truth && truth <= estimate.high;

/** Runs trials one after another, since they would only share the cores. */
export async function repeat<Result>(
  trials: number,
  run: (trial: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let trial = 1; trial <= trials; trial++) results.push(await run(trial));
  return results;
}

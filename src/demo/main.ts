// `npm start`: checks a year-old classifier against generated comic reviews, and writes the report.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { runProgram } from '../cli/program.js';
import { writeRows } from '../formats/write-rows.js';
import { comicReviews, LAST_MONTH, STEADY_YEAR } from './comic-reviews.js';

const FOLDER = 'stilltrue-demo';
const [old, fresh, labelled, report] = [
  'synthetic-2025.csv',
  'synthetic-2026-12.csv',
  'synthetic-2026-12-labelled.csv',
  'report.html',
].map((name) => join(FOLDER, name));

await mkdir(FOLDER, { recursive: true });
const december = comicReviews({ ...LAST_MONTH, count: 1000, seed: 1 });
await writeRows(old, comicReviews({ ...STEADY_YEAR, count: 2000, seed: 1 }));
await writeRows(labelled, december);
await writeRows(
  fresh,
  december.map(({ label, tags, ...review }) => review),
);

console.error(
  `Wrote synthetic comic reviews to ${FOLDER}/. Slang, irony and Spanish-English mixing arrive in 2026.\n`,
);
process.exitCode = await runProgram(['check', old, fresh, '--report', report, ...process.argv.slice(2)]);
if (process.exitCode === 0)
  console.error(`\nThe report is in ${report}. In this folder, run stilltrue as "npx stilltrue".`);

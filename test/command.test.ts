import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import Papa from 'papaparse';
import { beforeAll, expect, it } from 'vitest';
import { writeRows } from '../src/formats/write-rows.js';
import { check } from '../src/index.js';
import { shellIn } from './support/shell.js';
import { drifted, scratchFolder, steady, unlabelled } from './support/synthetic.js';

const path = scratchFolder();
const [old, moved] = [steady(600), drifted(500)];
const shell = shellIn(path());
const CHECK = `stilltrue check "last year's.csv" new.jsonl --encoder none`;

beforeAll(async () => {
  await writeRows(path("last year's.csv"), old);
  await writeRows(path('new.jsonl'), unlabelled(moved));
  await writeRows(path('same.csv'), unlabelled(steady(200, 2)));
  await writeRows(path('few.csv'), unlabelled(moved.slice(0, 8)));
});

it('leads from a suspicion to a new model by the commands that it prints', () => {
  const follow = ({ stdout }) => shell(stdout.trim().split('\n').at(-1));
  const drawn = follow(shell(CHECK));
  const { data } = Papa.parse(readFileSync(path('todo.csv'), 'utf8').trim(), { header: true });
  const labels = new Map(moved.map(({ id, label }) => [id, label.toUpperCase()]));
  const filled = data.map((row) => ({ ...row, label: `${labels.get(row.id)} ` }));
  writeFileSync(path('todo.csv'), Papa.unparse(filled, { delimiter: ';' }));
  const audited = follow(drawn);
  expect(audited.stdout).toMatch(/^HARMED/);
  expect(follow(audited).stdout).toMatch(/Trained retrained.stilltrue on 800 rows in 3 classes/);

  const PREDICT = 'stilltrue predict retrained.stilltrue few.csv --out';
  for (const line of [`${CHECK} --sample 200 --out`, `${CHECK} --report`, PREDICT]) {
    expect(shell(`${line} todo.csv`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('would replace a file'),
    });
  }
  for (const line of [
    'stilltrue train todo.csv --encoder none --out m.json',
    `${PREDICT} p.csv`,
    `${PREDICT} p.jsonl`,
    `${CHECK} --sample 9 --out b.xlsx`,
  ]) {
    expect(shell(`${line} && ${line}`).status).toBe(0);
  }
});

it('prints what the library returns, and writes the report', async () => {
  const { stdout } = shell(`${CHECK} --json --report report.html`);
  const { drift, current } = await check(old, unlabelled(moved), { encoder: 'none' });
  expect(JSON.parse(stdout)).toMatchObject({
    schemaVersion: 1,
    drift,
    current: { accuracy: current.accuracy },
  });
  expect(readFileSync(path('report.html'), 'utf8')).toContain('<svg');
});

it.each([
  ['new.jsonl --fail-on changed', 1],
  ['new.jsonl --fail-on harmed', 3],
  ['same.csv --fail-on changed', 0],
  ['few.csv --fail-on changed', 3],
  ['few.csv', 0],
])('exits as promised for %s', (rest, status) => {
  expect(shell(`stilltrue check "last year's.csv" ${rest} --encoder none`).status).toBe(status);
});

it.each([
  ['stilltrue check new.jsonl', /missing required argument/],
  [`${CHECK} --sample many --out a.csv`, /--sample can't be "many"/],
  [`${CHECK} --sample 10`, /Add --out/],
  [`${CHECK} --report ./new.jsonl`, /would replace a file/],
  ['stilltrue train new.jsonl', /--out is missing/],
  ['stilltrue train new.jsonl --out m --encoder none', /--label-column/],
  ['stilltrue predict absent new.jsonl', /can't be read/],
])('explains %s', (line, message) => {
  expect(shell(line)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

it('trains, predicts from standard input, and evaluates', () => {
  expect(shell(`stilltrue train "last year's.csv" --out model --encoder none`).status).toBe(0);
  const { stdout, stderr } = shell(
    'stilltrue predict model -',
    'id,text\n7,Gorgeous art and a great story.\n8,\n',
  );
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { id: '7', prediction: 'positive' },
    { id: '8', answer: null },
  ]);
  expect(stderr).toMatch(/1 empty text/);
  expect(shell(`stilltrue evaluate model "last year's.csv" --report quality.html`).stdout).toMatch(
    /majority class/,
  );
  expect(existsSync(path('quality.html'))).toBe(true);
});

it.each(['check', 'train', 'predict', 'evaluate'])('gives an example in the help of %s', (name) => {
  expect(shell(`stilltrue ${name} --help`)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`Examples:\n  stilltrue ${name} `),
  });
});

it("runs the manual's examples", async () => {
  await Promise.all([
    writeRows(path('old.csv'), old),
    writeRows(path('new.csv'), unlabelled(moved)),
    writeRows(path('labelled.csv'), moved),
  ]);
  mkdirSync(path('node_modules'));
  symlinkSync(resolve(), path('node_modules/stilltrue'));
  const printed = [
    ...['library', 'http', 'taste']
      .map((page) => readFileSync(`docs/${page}.md`, 'utf8'))
      .join()
      .matchAll(/```js\n(.*?)```/gs),
  ].map(([, code]) => {
    writeFileSync(path('example.mjs'), code);
    const { stdout, stderr } = shell(`"${process.execPath}" example.mjs`);
    return stdout + stderr;
  });
  expect(printed).toEqual([
    expect.stringMatching(/^changed .* 200$/m),
    expect.stringMatching(/^changed [a-z-]+$/m),
    expect.stringMatching(/^negative /),
    'model positive\n',
    expect.stringMatching(/Fantasy, lately and for long/),
  ]);
});

it('runs the demo', () => {
  const { status, stdout } = shell(`"${process.execPath}" "${resolve('dist/demo/main.js')}" --encoder none`);
  expect([status, stdout.split('\n')[0], existsSync(path('stilltrue-demo/report.html'))]).toEqual([
    0,
    'CHANGED',
    true,
  ]);
});

it('keeps Node and every package out of the edge entry', () => {
  const seen = new Set([resolve('dist/predict.js')]);
  for (const file of seen) {
    for (const [, name] of readFileSync(file, 'utf8').matchAll(/^(?:import|export) .*from '(.+)'/gm)) {
      expect(name, file).toMatch(/^\./);
      seen.add(resolve(file, '..', name));
    }
  }
  expect(seen.size).toBeGreaterThan(5);
});

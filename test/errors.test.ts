import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { writeRows } from '../src/formats/write-rows.js';
import { checkLabels, evaluate, train } from '../src/index.js';
import { DATABASES } from './support/databases.js';
import { fakeLlm } from './support/fakes.js';
import { scratchFolder, uniform, unlabelled } from './support/synthetic.js';
import { filled, history, month, started } from './support/workspaces.js';

const [[, inFolder]] = DATABASES;
const path = scratchFolder();
const task = 't';
const other = (label) => (label === 'positive' ? 'negative' : 'positive');
const lines = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const model = await train(history(1000), { encoder: 'none' });

/** Synthetic reviews whose labels are the model's answers, but for those that `isWrong` picks. */
async function withErrors(count, isWrong, seed = 0) {
  const rows = month(seed, count);
  const answers = await model.predict(
    rows.map(({ text }) => text),
    { minConfidence: 0 },
  );
  return rows.map((row, at) => ({
    ...row,
    truth: undefined,
    source: `s${at % 8}`,
    label: isWrong(at) ? other(answers[at].prediction) : answers[at].prediction,
  }));
}

it('ranks swapped labels first, and finds duplicates that conflict', async () => {
  const rows = history(800).map((row, at) =>
    at % 20 ? row : { ...row, id: `swapped ${at}`, label: other(row.label) },
  );
  const twins = ['positive', 'negative'].map((label) => ({
    id: label,
    text: 'The binding of this one is glued.',
    label,
  }));
  const { suspects, conflicts } = await checkLabels([...rows, ...twins], { encoder: 'none', top: 40 });
  expect(suspects.filter(({ id }) => id.startsWith('swapped')).length).toBeGreaterThan(15);
  expect(conflicts.some(({ exact, rows }) => exact && rows.some(({ id }) => id === 'negative'))).toBe(true);
});

describe('evaluate', () => {
  it('finds a planted weak slice, and none where errors fall at random', async () => {
    const draw = uniform(1);
    const slices = async (rate, seed) =>
      (await evaluate(model, await withErrors(1200, (at) => draw() < rate(at), seed), { errors: true })).card
        .errors.weakSlices;
    expect((await slices((at) => (at % 8 === 3 ? 0.5 : 0.1), 0))[0]).toMatchObject({
      name: 'source=s3',
      kind: 'metadata',
    });
    const alarms = [];
    for (let seed = 1; seed <= 8; seed++) alarms.push(...(await slices(() => 0.15, seed)));
    expect(alarms).toEqual([]);
  });

  it('estimates noise from a blind batch, and takes confirmed causes back from a file', async () => {
    const rows = await withErrors(600, (at) => at % 5 === 0);
    const [relabel, mistakes] = [path('relabel.jsonl'), path('mistakes.jsonl')];
    await evaluate(model, rows, { relabel, mistakes });
    const answers = new Map(lines(mistakes).map(({ id, predicted }) => [id, predicted]));
    const batch = filled(lines(relabel), rows);
    expect(lines(relabel).map((row) => [Object.keys(row).join(), row.label])).toEqual(
      batch.map(() => ['id,text,label', '']),
    );
    let turn = 0;
    const relabelled = batch.map((row) =>
      answers.has(row.id) && turn++ % 4 === 0 ? { ...row, label: answers.get(row.id) } : row,
    );
    await writeRows(
      mistakes,
      lines(mistakes).map((row, at) => ({ ...row, cause: at < 7 ? 'Irony' : '' })),
    );
    const { errors } = (await evaluate(model, rows, { relabelled, causes: mistakes })).card;
    expect(errors.noise).toMatchObject({
      mistakes: 100,
      share: { value: expect.closeTo(0.25, 1) },
      overturned: { value: 0 },
    });
    expect(errors.plan.find(({ cause }) => cause === 'irony').confirmed).toBe(7);
    await expect(
      evaluate(model, rows, { causes: [{ text: rows[0].text, cause: 'weather' }] }),
    ).rejects.toThrow(/"weather" is not a cause/);
  });

  it('names a template and an unseen language, with a gain that mending them would give', async () => {
    const form = Array.from({ length: 30 }, (_, at) => ({
      text: `Gorgeous art and a great story, I loved it! Click the link below to win free comics every single week ${at}`,
      label: 'neutral',
    }));
    const finnish = ['kirja', 'tarina', 'loppu', 'kansi', 'piirros', 'juoni'].flatMap((noun) =>
      ['surkea', 'tylsä', 'kamala'].map((word, at) => ({
        text: `${noun} ${word} ${['mielestäni', 'valitettavasti', 'kyllä'][at]}`,
        language: 'fi',
        label: at % 2 ? 'neutral' : 'negative',
      })),
    );
    const rest = await withErrors(300, () => false);
    const { card, macroF1 } = await evaluate(model, [...rest, ...form, ...finnish], {
      errors: true,
      actions: ['neutral=ignore', 'positive=ignore'],
    });
    expect(card.errors.plan.map(({ cause }) => cause)).toEqual(['template', 'unseen-language']);
    const mended = await evaluate(model, [
      ...rest,
      ...finnish,
      ...rest.filter(({ label }) => label === 'neutral').slice(0, 30),
    ]);
    expect(card.errors.plan[0].mostGain).toBeCloseTo(mended.macroF1.value - macroF1.value, 6);
    expect(card.errors.merges[0]).toMatchObject({ classes: ['neutral', 'positive'], reason: 'same-action' });
  });

  it("writes the card in both forms, with users' text as text and what is missing", async () => {
    const rows = (await withErrors(200, (at) => at % 9 === 0)).map((row) => ({
      ...row,
      item: '<img src=x> | [a](http://x)',
    }));
    const [html, markdown] = [path('card.html'), path('card.md')];
    const { card } = await evaluate(model, rows, { report: markdown });
    await evaluate(model, rows, { report: html });
    expect(card).toMatchObject({
      missing: [{ item: 'agreement' }, { item: 'noise' }],
      relabelling: { kind: 'sentiment', days: 180 },
    });
    expect(readFileSync(markdown, 'utf8')).toContain(String.raw`| \<img src=x\> \| \[a\](http\://x) | 200 |`);
    expect(readFileSync(html, 'utf8')).toMatch(/Missing.*--relabel relabel\.csv/s);
    expect(readFileSync(html, 'utf8')).not.toContain('<img');
  });
});

it('proposes a class for a new intent', async () => {
  const draw = uniform(2);
  const pick = (words) => words[Math.floor(draw() * words.length)];
  const say = (topic) =>
    `${pick(['please', 'can you', 'i need to', 'help me'])} ${pick(['check', 'change', 'fix', 'find'])} my ${topic} ${pick(['today', 'now', 'again', 'soon', 'first'])}`;
  const topics = ['card', 'pin', 'address', 'balance', 'loan', 'transfer', 'statement', 'limit'];
  const rows = (count) =>
    Array.from({ length: count }, (_, at) => ({ text: say(topics[at % 8]), label: topics[at % 8] }));
  const intents = await train(rows(500), { encoder: 'none' });
  const found = async (fresh) =>
    (await evaluate(intents, [...rows(400), ...fresh], { errors: true })).card.errors.newClasses;
  expect(await found([])).toEqual([]);
  expect(
    (await found(Array.from({ length: 30 }, () => ({ text: say('voucher'), label: 'card' }))))[0].words[0],
  ).toBe('voucher');
});

describe.each(DATABASES)('on %s', (_, empty) => {
  it("measures noise without touching the audit's labels, and keeps confirmed causes", async () => {
    const workspace = await started(empty, { from: history(1000) });
    const rows = month(0, 900);
    const noisy = rows.map((row, at) => (at % 4 ? row : { ...row, label: other(row.label) }));
    await workspace.import(task, unlabelled(rows), { defer: true });
    await workspace.import(
      task,
      filled((await workspace.sample(task, { for: 'audit', size: 300 })).rows, noisy),
    );
    const before = await workspace.call('card', { task });
    expect(before.card.missing.find(({ item }) => item === 'noise').command).toMatch(
      /sample t --for relabel/,
    );

    await workspace.import(task, filled((await workspace.sample(task, { for: 'relabel' })).rows, rows));
    const after = await workspace.call('card', { task, out: path(`${_}.html`) });
    expect(after.card.accuracy).toEqual(before.card.accuracy);
    expect(after.card.errors.noise.share.low).toBeGreaterThan(0.4);
    expect(after.card.errors.plan[0].cause).toBe('wrong-label');

    const { mistakes, unconfirmed } = await workspace.call('reviewErrors', { task });
    expect(mistakes).toHaveLength(50);
    await workspace.call('confirmCauses', {
      task,
      ids: [mistakes[0].id],
      cause: 'template',
      regression: true,
    });
    expect(await workspace.call('confirmCauses', { task })).toMatchObject({ confirmed: 49 });
    expect((await workspace.call('reviewErrors', { task })).unconfirmed).toBe(unconfirmed - 50);
    expect(
      (await workspace.call('errors', { task })).plan.find(({ cause }) => cause === 'template').confirmed,
    ).toBe(1);
    const later = month(1, 100);
    await workspace.import(task, later, { drawn: 'random', defer: true });
    await workspace.retire(task, 1);
    await workspace.export(task, { out: path(`${_}.jsonl`) });
    expect(
      lines(path(`${_}.jsonl`)).filter((row) => JSON.stringify(row).includes('"role":"regression"')),
    ).toHaveLength(1);
  });
});

it("marks an LLM's causes as only proposed", async () => {
  const [workspace, llm] = [await started(inFolder), await fakeLlm(() => 'irony')];
  await workspace.call('setLlm', { task, tier: 'cheap', model: 'm', url: `${llm.url}/v1` });
  const { mistakes } = await workspace.call('reviewErrors', { task });
  expect(new Set(mistakes.map(({ cause, by }) => `${cause} ${by}`))).toEqual(new Set(['irony llm']));
  expect(
    (await workspace.call('errors', { task })).plan.find(({ cause }) => cause === 'irony'),
  ).toMatchObject({ confirmed: 0 });
});

import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { loadModel, train } from '../src/index.js';
import { loadModel as loadAtEdge } from '../src/predict.js';
import { DATABASES } from './support/databases.js';
import { encoderSandbox } from './support/encoder-sandbox.js';
import { fake } from './support/fakes.js';
import { referenceLogits } from './support/reference-encoder.js';
import { scratchFolder, steady, uniform, unlabelled } from './support/synthetic.js';
import { TINY_VOCABULARY, writeTinyCheckpoint } from './support/tiny-checkpoint.js';
import { history, labelBatch, month, opened, started } from './support/workspaces.js';

const [[, inFolder]] = DATABASES;
const path = scratchFolder();
const LABELS = ['POSITIVE', 'neutral', 'Negative'];

it.each(['bert', 'roberta', 'distilbert'])(
  "runs a %s checkpoint's head as the textbook does",
  async (family) => {
    const folder = join(encoderSandbox(), 'model');
    const tensors = writeTinyCheckpoint(folder, { family, labels: LABELS });
    const workspace = await opened(await inFolder());
    expect(await workspace.init('t', { from: history(60), model: folder, encoder: 'none' })).toMatchObject({
      model: { kind: 'checkpoint' },
    });
    const ids = ['[CLS]', 'g', '##o', 'u', '##p', '[SEP]'].map((token) => TINY_VOCABULARY.indexOf(token));
    const odds = referenceLogits(tensors, ids, { family }).map(Math.exp);
    const { answers } = await workspace.classify('t', ['go up', ' ']);
    for (const [at, label] of LABELS.entries())
      expect(answers[0].scores[label.toLowerCase()]).toBeCloseTo(odds[at] / odds.reduce((a, b) => a + b), 2);
    expect(answers[1].abstainReason).toBe('empty');
  },
);

it('matches classes by name, and refuses a checkpoint that has no head or has changed', async () => {
  const [sandbox, location] = [encoderSandbox(), await inFolder()];
  const [folder, workspace] = [join(sandbox, 'model'), await started(async () => location)];
  writeTinyCheckpoint(join(sandbox, 'bare'));
  await expect(workspace.addModel('t', join(sandbox, 'bare'))).rejects.toThrow(/no head/);
  const labels = ['LABEL_0', 'LABEL_1'];
  writeTinyCheckpoint(folder, { labels });
  await expect(workspace.addModel('t', folder)).rejects.toThrow(/"LABEL_0".*--rename/);
  const add = () => workspace.addModel('t', folder, { rename: 'LABEL_0=negative, LABEL_1=positive' });
  expect([await add(), await add()]).toMatchObject([
    { version: 2, isNew: true },
    { version: 2, isNew: false },
  ]);
  await workspace.promote('t', 2, { force: true, reason: 'A test' });
  writeTinyCheckpoint(folder, { labels, seed: 2 });
  await expect((await opened(location)).classify('t', ['a'])).rejects.toThrow(/has changed since/);
  expect(await add()).toMatchObject({ version: 3 });
});

it.each(['/predict', '/models/own'])('monitors, gates and serves an endpoint at %s', async (route) => {
  const rows = month(0, 400, { drifted: true });
  const truth = new Map(rows.map(({ text, label }) => [text, label]));
  const scoresOf = (text) =>
    LABELS.map((label) => ({
      label,
      score: label.toLowerCase() === (truth.get(text) ?? 'neutral') ? 0.9 : 0.05,
    }));
  // As TEI does, it takes a flat list for one pair of sentences.
  const endpoint = await fake(({ inputs }) =>
    route === '/predict' && !Array.isArray(inputs[0]) ? scoresOf('') : inputs.flat().map(scoresOf),
  );
  vi.stubEnv('OWN_KEY', 'sk-own');
  const workspace = await started(inFolder);
  await workspace.import('t', unlabelled(rows), { defer: true });
  expect(await workspace.addModel('t', endpoint.url + route, { keyVariable: 'OWN_KEY' })).toMatchObject({
    kind: 'endpoint',
  });
  await labelBatch(workspace, rows, { for: 'audit', size: 300 });
  expect((await workspace.gate('t')).figures.accuracy.value).toBeCloseTo(1);
  await workspace.promote('t', 2, { force: true, reason: 'A test' });
  expect((await workspace.status('t')).model).toMatchObject({ version: 2, runs: 'endpoint' });
  expect((await workspace.classify('t', [rows[0].text, rows[1].text])).answers).toMatchObject(
    rows.slice(0, 2).map(({ label }) => ({ answer: label })),
  );
  expect(endpoint.requests[0].headers.authorization).toBe('Bearer sk-own');

  await workspace.export('t', { out: path(`${route.length}.jsonl`) });
  const other = await opened(await inFolder());
  const { length } = endpoint.requests;
  await other.import('t', path(`${route.length}.jsonl`));
  await expect(other.classify('t', ['a'])).rejects.toThrow(/came with an export/);
  expect(endpoint.requests).toHaveLength(length);

  endpoint.reply = () => 400;
  expect(await workspace.classify('t', ['a secret'])).toMatchObject({
    answers: [{ answer: null, abstainReason: 'model-failed' }],
    notes: [expect.stringMatching(/HTTP 400\.$/)],
  });
  vi.unstubAllEnvs();
});

it('learns from a numeric column, and still works without it', async () => {
  const draw = uniform(1);
  // Half of the texts say nothing, and only the stars tell.
  const rated = (rows) =>
    rows.map(({ id, text, label }) => ({
      id,
      label,
      text: draw() < 0.5 ? `Order ${id} came` : text,
      stars: { negative: 1, neutral: 3, positive: 5 }[label],
    }));
  const [old, fresh] = [rated(steady(600)), rated(steady(300, 2))];
  const [plain, model] = [
    await train(old, { encoder: 'none' }),
    await train(old, { encoder: 'none', featureColumns: 'Stars' }),
  ];
  const [reloaded, edge] = [await loadModel(model.toBytes()), loadAtEdge(model.toBytes())];
  let right = 0;
  for (const { text, label, stars } of fresh) {
    const found = await reloaded.predict(text, { metadata: { stars } });
    right += Number(found.prediction === label);
    expect(edge.predict(text, { metadata: { stars: String(stars) } })).toEqual(found);
    expect(await model.predict(text)).toEqual(await plain.predict(text));
  }
  expect([
    right > 285,
    plain.summary.heldOut.accuracy.value < 0.8,
    model.summary.heldOut.accuracy.value > 0.95,
  ]).toEqual([true, true, true]);
  await expect(train(old, { encoder: 'none', featureColumns: 'starz' })).rejects.toThrow(
    /Only 0 labelled texts/,
  );

  const workspace = await opened(await inFolder());
  await workspace.init('t', { from: old, encoder: 'none', featureColumns: 'stars' });
  const { answers } = await workspace.classify(
    't',
    [1, 5].map((rating) => ({ text: 'Order 7 came', rating })),
  );
  expect(answers.map(({ prediction }) => prediction)).toEqual(['negative', 'positive']);
});

import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { dealFolds } from '../src/classifier/splits.js';
import { comicReviews } from '../src/demo/comic-reviews.js';
import { evaluate, loadModel, predict, train } from '../src/index.js';
import { loadModel as loadForEdge } from '../src/predict.js';
import { encoderSandbox } from './support/encoder-sandbox.js';
import { scratchFolder, steady, uniform } from './support/synthetic.js';
import { writeTinyCheckpoint } from './support/tiny-checkpoint.js';

const path = scratchFolder();
const none = { encoder: 'none' };
const [rows, fresh] = [steady(600), steady(1000, 2)];
const texts = fresh.slice(0, 50).map(({ text }) => text);
const model = await train(rows, none);

describe('training', () => {
  it('learns, is calibrated, and reports what fresh rows confirm', async () => {
    const { accuracy, calibration, baselines } = await evaluate(model, fresh);
    expect(accuracy.value).toBeGreaterThan(baselines.majority.accuracy.value + 0.25);
    expect(calibration.error).toBeLessThan(0.07);
    expect(Math.abs(accuracy.value - model.summary.heldOut.accuracy.value)).toBeLessThan(0.06);
  });

  it('gives the same model whatever the row order and class names', async () => {
    const names = { positive: 'a', neutral: '__proto__', negative: 'constructor' };
    const repeats = rows.slice(0, 30).map((row) => ({ ...row, label: 'neutral' }));
    const all = [...rows, ...repeats];
    const [first, second] = [
      await train(all, none),
      await train(
        all.toReversed().map((row) => ({ ...row, label: names[row.label] })),
        none,
      ),
    ];
    const said = async (own, rename) =>
      (await own.predict(texts)).map(({ prediction, confidence }) => [rename(prediction), confidence]);
    expect(await said(second, String)).toEqual(await said(first, (name) => names[name]));
  });

  it('is not fooled by near-duplicates with arbitrary labels', async () => {
    const draw = uniform(1);
    const copies = rows
      .slice(0, 200)
      .filter(({ text }) => text.length > 60)
      .flatMap(({ text }) => {
        const label = draw() < 0.5 ? 'heads' : 'tails';
        return [text, text.toUpperCase(), `${text} ok`].map((copy) => ({ text: copy, label }));
      });
    expect((await train(copies, none)).summary.heldOut.accuracy.value).toBeLessThan(0.65);
  });

  it('keeps a group in one fold', () => {
    const folds = dealFolds(new Int32Array(6), Int32Array.of(0, 1, 0, 3, 1, 0), 1).map((fold) =>
      fold.join(''),
    );
    expect(folds.slice(0, 3)).toEqual(['101001', '010010', '000100']);
  });

  it('scores on the latest rows when there are times', async () => {
    const dated = comicReviews({ from: '2025-01-01', to: '2026-12-31', count: 800, seed: 1 });
    const [latest, folds] = [
      await train(dated, none),
      await train(dated, { ...none, timeColumn: 'none' }),
    ].map(({ summary }) => summary.heldOut);
    expect([latest.method, folds.method]).toEqual(['latest', 'folds']);
    expect(latest.rows).toBeLessThanOrEqual(160);
    expect(latest.accuracy.value).toBeLessThan(folds.accuracy.value);
  });

  it('works from 100 rows, and names a class with one example', async () => {
    const { summary } = await train(
      [...rows.slice(0, 99), { text: 'Where is my parcel?', label: 'shipping' }],
      none,
    );
    expect(summary.needExamples).toContain('shipping');
    expect(summary.heldOut.accuracy.value).toBeGreaterThan(0.5);
  });

  it('finds more of a rare class for macro-F1 than for accuracy', async () => {
    const lopsided = steady(2500, 3).filter(({ label }, at) => label !== 'neutral' || at % 12 === 0);
    const recall = async (metric) =>
      (await evaluate(await train(lopsided, { ...none, metric }), fresh)).classes[1].recall.value;
    expect(await recall('macro-f1')).toBeGreaterThan(await recall('accuracy'));
  });

  it('learns from a script without spaces, and from emoji alone', async () => {
    const subjects = [...'书画字纸色线页图文封'].flatMap((first) =>
      [...'山水花鸟风月'].map((second) => `这本${first}${second}`),
    );
    const examples = subjects.flatMap((subject, at) => [
      { text: subject + (at % 2 ? '非常精彩' : '😍'), label: 'good' },
      { text: subject + (at % 2 ? '实在无聊' : '🤮'), label: 'bad' },
    ]);
    const predictions = await (await train(examples, none)).predict([
      '故事非常精彩',
      '结局实在无聊',
      '😍',
      '🤮',
    ]);
    expect(predictions.map(({ prediction }) => prediction)).toEqual(['good', 'bad', 'good', 'bad']);
  });

  it.each([
    [rows.slice(0, 8), {}, /Label at least 12 more/],
    [rows.map(({ text }) => ({ text, label: 'same' })), {}, /Every label is "same"/],
    [rows, { labelColumn: 'id', idColumn: 'none' }, /600 different labels/],
    [rows, { order: 'negative,positive' }, /List each class once/],
    [rows, { seeed: 2 }, /seeed/],
    [
      rows.with(4, { ...rows[4], label: 'postive' }),
      {},
      /"postive" in 1 row, first in row 5.*--exact-labels/,
    ],
  ])('refuses what it cannot learn from (%#)', async (input, options, message) => {
    await expect(train(input, { ...none, ...options })).rejects.toThrow(message);
  });
});

describe('predicting', () => {
  it('abstains on empty, unfamiliar and doubtful texts', async () => {
    const predictions = await model.predict(['', ' ?! ', 'Zxqv wklj prtk', 'Превосходный выпуск']);
    expect(predictions.map(({ answer, abstainReason }) => answer ?? abstainReason)).toEqual([
      'empty',
      'empty',
      'unfamiliar',
      'unfamiliar',
    ]);
    expect(await model.predict(texts[0], { minConfidence: 1 })).toMatchObject({
      answer: null,
      abstainReason: 'doubtful',
    });
    expect((await model.predict(texts)).filter(({ answer }) => answer).length).toBeGreaterThan(30);
  });

  it('gives the same answer alone, in a batch, from a file and at the edge', async () => {
    await model.save(path('model'));
    const [batch, edge] = [await model.predict(texts), loadForEdge(readFileSync(path('model')))];
    expect(await (await loadModel(path('model'))).predict(texts[7])).toEqual(batch[7]);
    expect(texts.map((text) => edge.predict(text))).toEqual(batch);
    expect(await predict(model, [{ text: texts[7], shop: 'north' }])).toMatchObject([
      { ...batch[7], id: '1', metadata: { shop: 'north' } },
    ]);
  });

  it('never scores itself on what it memorised', async () => {
    const { accuracy, remembered } = await evaluate(
      model,
      rows.map((row) => ({ ...row, text: `${row.text.toUpperCase()}!` })),
    );
    expect(remembered).toBe(600);
    expect(accuracy.value).toBeCloseTo(model.summary.heldOut.accuracy.value, 2);
  });

  it('reports an absent class as undefined, and an unknown one as mistakes', async () => {
    const { classes, notes } = await evaluate(model, [
      ...fresh.filter(({ label }) => label === 'positive'),
      { text: 'buy pills', label: 'spam' },
    ]);
    expect(classes.map(({ name, f1 }) => [name, f1 && f1.value > 0])).toEqual([
      ['negative', null],
      ['neutral', null],
      ['positive', true],
      ['spam', false],
    ]);
    expect(notes.join()).toMatch(/"spam", which the model does not know/);
    await expect(
      evaluate(
        model,
        fresh.map(({ text }) => ({ text, label: 1 })),
      ),
    ).rejects.toThrow(/Use the same names/);
  });
});

describe('the model file', () => {
  it.each([1, 2])('of format version %d opens with the same answers', async (version) => {
    const { predictions } = JSON.parse(
      readFileSync(`test/fixtures/synthetic-model-v${version}.json`, 'utf8'),
    );
    const kept = await loadModel(`test/fixtures/synthetic-model-v${version}.stilltrue`);
    for (const { text, metadata, confidence, ...rest } of predictions) {
      expect(await kept.predict(text, { metadata })).toMatchObject({
        ...rest,
        confidence: expect.closeTo(confidence, 4),
      });
    }
    expect(predictions).toHaveLength(5);
  });

  it('holds none of the training text', () => {
    expect(Buffer.from(model.toBytes()).includes('story')).toBe(false);
    expect(rows.some(({ text }) => text.includes('story'))).toBe(true);
  });

  it.each([
    [(bytes) => bytes.subarray(0, 5000), /damaged or cut short/],
    [(bytes) => bytes.with(9000, bytes[9000] ^ 1), /damaged or cut short/],
    [(bytes) => bytes.with(12, 99), /format version 99/],
    [() => Buffer.from('id,text,label\n1,a review of some length,positive\n'), /not a Stilltrue model/],
  ])('is refused when it is not whole (%#)', async (spoil, message) => {
    await expect(loadModel(spoil(model.toBytes()))).rejects.toThrow(message);
  });
});

describe('with an encoder', () => {
  it('trains, saves, and runs again only on the same encoder', async () => {
    const folder = encoderSandbox();
    await writeTinyCheckpoint(`${folder}/tiny`);
    const own = await train(rows.slice(0, 200), { encoder: `${folder}/tiny` });
    const again = await loadModel(own.toBytes());
    expect(own.summary.heldOut.accuracy.value).toBeGreaterThan(0.6);
    expect((await again.predict(texts[3])).confidence).toBeCloseTo(
      (await own.predict(texts))[3].confidence,
      4,
    );
    expect(() => loadForEdge(own.toBytes())).toThrow(/--encoder none/);
    await expect(loadModel(own.toBytes(), { encoder: 'none' })).rejects.toThrow(/can't run without/);
    await Promise.all([own.close(), again.close()]);
  });

  it('goes on without a default that is unavailable, but not without a named one', async () => {
    encoderSandbox();
    const own = await train(rows.slice(0, 100));
    expect([own.summary.encoder, own.notes.join()]).toEqual([
      null,
      expect.stringContaining('intfloat/e5-small-v2 is not available'),
    ]);
    const spanish = rows
      .slice(0, 100)
      .map((row, at) =>
        at % 2 ? row : { ...row, text: `La historia número ${at} me ha gustado mucho y el dibujo también` },
      );
    expect((await train(spanish)).notes.join()).toContain('multilingual');
    await expect(train(rows, { encoder: 'intfloat/e5-small-v2' })).rejects.toMatchObject({
      code: 'encoder-unavailable',
    });
  });
});

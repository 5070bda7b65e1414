import { describe, expect, it } from 'vitest';
import { checkResult } from '../src/drift/check-result.js';
import { check, predict, train } from '../src/index.js';
import { encoderSandbox } from './support/encoder-sandbox.js';
import { drifted, steady, unlabelled, withLog } from './support/synthetic.js';
import { writeTinyCheckpoint } from './support/tiny-checkpoint.js';

const [old, same, moved] = [steady(800), steady(500, 2), drifted(500)];

/** Every result must fit the published schema, which also rules out NaN. */
const run = async (reference, current, options = {}) =>
  checkResult.parse(await check(reference, current, { encoder: 'none', ...options }));

describe('changed?', () => {
  it('names what arrived, and asks for labels', async () => {
    const { verdict, drift, current, model, next } = await run(old, unlabelled(moved));
    expect([verdict, model.kind, current.accuracy.basis, next.action]).toEqual([
      'changed',
      'stand-in',
      'label-free',
      'audit',
    ]);
    expect(drift.signals.languages.shares.find(({ name }) => name === 'mixed').current).toBeGreaterThan(0.1);
    expect(
      ['wordPsi', 'ngramKl', 'coverage', 'centroid', 'domainClassifier'].filter(
        (name) => !drift.signals[name].beyond,
      ),
    ).toEqual([]);
    expect(drift.terms[0].examples[0].text.toLowerCase()).toContain(drift.terms[0].term);
    expect(drift.clusters[0].current).toBeGreaterThan(2 * drift.clusters[0].reference);
  });

  it('finds no change between data and itself, and gives no all-clear', async () => {
    const { verdict, drift, summary, lastAudit, next } = await run(old, unlabelled(old));
    expect([verdict, drift.terms, lastAudit, next.action]).toEqual(['unchanged', [], null, 'audit']);
    expect(summary).toMatch(/no audit/);
  });

  it('keeps false alarms under 5%', async () => {
    let alarms = 0;
    for (let seed = 1; seed <= 60; seed++) {
      const size = [50, 80, 150][seed % 3];
      alarms += Number(
        (await run(steady(size, seed), unlabelled(steady(200 - size, 1000 + seed)), { seed })).drift.changed,
      );
    }
    expect(alarms).toBeLessThanOrEqual(3);
  });

  it('catches a small foreign share, unless it is under the minimum effect', async () => {
    const foreign = Array.from({ length: 25 }, (_, at) => ({
      text: `Courier lost parcel ${at}, refund please`,
    }));
    const mixed = [...unlabelled(same), ...foreign];
    const { drift } = await run(old, mixed);
    expect(drift.changed).toBe(true);
    expect(drift.terms.map(({ term }) => term).join()).toMatch(/courier lost parcel/);
    expect((await run(old, mixed, { minEffect: 0.2 })).drift).toMatchObject({
      changed: false,
      pValue: drift.pValue,
    });
  });

  it('sees the class mix swing', async () => {
    const swung = steady(900, 2).filter(({ label }, at) => label === 'positive' || at % 4 === 0);
    const { drift } = await run(old, unlabelled(swung));
    expect([drift.changed, drift.signals.classes.beyond]).toEqual([true, true]);
  });

  it('counts empty texts as a finding', async () => {
    const { verdict, current, notes } = await run(
      old,
      unlabelled(same).map((row, at) => (at % 4 ? row : { ...row, text: '' })),
    );
    expect([verdict, current.emptyTexts]).toEqual(['changed', 125]);
    expect(notes.join()).toMatch(/125 empty texts/);
  });

  it.each([
    [800, 8, '42 more texts for NEW'],
    [8, 500, '42 more texts for OLD'],
    [800, 0, '50 more texts for NEW'],
  ])('says how much more it needs for %i against %i rows', async (before, after, need) => {
    const { verdict, next } = await run(old.slice(0, before), unlabelled(same.slice(0, after)));
    expect([verdict, next.message]).toEqual(['too-little-data', expect.stringContaining(need)]);
  });

  it('gives the same result whatever the row order', async () => {
    const figures = ({ reference, current, drift }) => [reference, current, drift.pValue, drift.signals];
    const texts = unlabelled(moved);
    expect(figures(await run(old.toReversed(), texts.toReversed()))).toEqual(figures(await run(old, texts)));
  });
});

describe('whose accuracy', () => {
  it('judges logged predictions, from the top class alone', async () => {
    const { model, reference, current } = await run(withLog(old, 0.9), unlabelled(withLog(same, 0.7, 2)));
    expect([model.kind, current.estimator]).toEqual(['logged', 'atc']);
    expect(reference.accuracy.value).toBeCloseTo(0.9, 1);
    expect(current.accuracy.value).toBeLessThan(0.8);
  });

  it("says what it can't compare when OLD has no predictions", async () => {
    const { model, reference, current, drift } = await run(old, withLog(moved, 0.7));
    expect([model.kind, reference.accuracy, drift.changed, current.accuracy.basis]).toEqual([
      'logged',
      null,
      true,
      'all-rows',
    ]);
    expect(reference.missing).toMatch(/no logged predictions/);
  });

  it('does not trust a memorised reference', async () => {
    const { verdict, reference } = await run(withLog(old, 1), withLog(same, 0.85));
    expect([verdict, reference.accuracy, reference.missing]).toEqual([
      'unchanged',
      null,
      expect.stringContaining('memorised'),
    ]);
  });

  it('agrees for a stand-in, the same model given, and its own logged output', async () => {
    const model = await train(old, { encoder: 'none' });
    const results = [
      await run(old, moved),
      await run(old, moved, { model }),
      await run(await predict(model, old), await predict(model, moved)),
    ];
    expect(results.map((result) => [result.model.kind, result.verdict])).toEqual(
      ['stand-in', 'given', 'logged'].map((kind) => [kind, 'harmed']),
    );
    for (const { reference, current } of results) {
      expect([reference.accuracy, current.accuracy]).toEqual([
        results[0].reference.accuracy,
        results[0].current.accuracy,
      ]);
    }
  });

  it('refuses predictions and labels that name the classes differently', async () => {
    const numbered = (rows) =>
      withLog(rows, 0.9).map((row) => ({ ...row, prediction: row.prediction.length }));
    await expect(run(numbered(old), unlabelled(numbered(same)))).rejects.toThrow(/Use the same class names/);
  });

  it('refuses classes that were renamed in NEW alone', async () => {
    const renamed = withLog(same, 0.9).map((row) => ({ ...row, prediction: row.prediction.slice(0, 3) }));
    await expect(run(withLog(old, 0.9), unlabelled(renamed))).rejects.toThrow(/NEW mostly predicts/);
  });

  it('warns of a model that is stuck on one class, and does not blame the texts', async () => {
    const stuck = unlabelled(withLog(same, 0.9, 2)).map((row) => ({ ...row, prediction: 'positive' }));
    const { drift, summary } = await run(withLog(old, 0.9), stuck);
    expect([drift.changed, drift.textsChanged]).toEqual([true, false]);
    expect(summary).toMatch(/predictions have changed.*looks worse/);
  });

  it('uses a witness with an encoder, on a sample that it owns up to', async () => {
    const encoder = `${encoderSandbox()}/tiny`;
    await writeTinyCheckpoint(encoder);
    const { verdict, current, drift, notes } = await run(withLog(old, 0.9), unlabelled(withLog(moved, 0.7)), {
      encoder,
      encodeTokens: 30_000,
    });
    expect([verdict, current.estimator]).toEqual(['changed', 'witness']);
    expect(drift.compared.reference).toBeLessThan(800);
    expect(notes.join()).toMatch(/seeded sample/);
  });
});

describe('proving it', () => {
  const [reference, traffic] = [withLog(old, 0.9), withLog(same, 0.65, 2)];
  const labels = new Map(traffic.map(({ id, label }) => [id, label]));
  const audited = async (keep, options = {}) => {
    const { batch } = await run(reference, unlabelled(traffic), { sample: 200, seed: 9 });
    const audit = batch.map((row, at) => (keep(at) ? { ...row, label: labels.get(row.id) } : row));
    return run(reference, unlabelled(traffic).toReversed(), { audit: audit.toReversed(), ...options });
  };
  const width = ({ current }) => current.accuracy.high - current.accuracy.low;

  it('finds harm that leaves the texts alone', async () => {
    const { verdict, drift, current, lastAudit, next } = await audited(() => true);
    expect([verdict, current.accuracy.basis, lastAudit.labelled, next.action]).toEqual([
      'harmed',
      'audit',
      200,
      'retrain',
    ]);
    expect(drift.terms).toEqual([]);
    expect(current.accuracy.value).toBeCloseTo(0.65, 1);
  });

  it('takes a half-finished batch as a sample, and widens for skipped rows', async () => {
    const [half, gappy] = [await audited((at) => at < 100), await audited((at) => at < 125 && at % 5 > 0)];
    expect(half.lastAudit).toMatchObject({ labelled: 100, skipped: 0, pending: 100 });
    expect(gappy.lastAudit).toMatchObject({ labelled: 100, skipped: 25, pending: 75 });
    expect(width(gappy)).toBeGreaterThan(width(half) + 0.1);
  });

  it('carries labels over into a larger batch', async () => {
    const { batch } = await audited((at) => at < 150, { sample: 300 });
    expect(batch.map(({ label }) => label)).toEqual(
      batch.map(({ id }, at) => (at < 150 ? labels.get(id) : '')),
    );
  });

  it('uses labels of unknown origin only when they are declared random', async () => {
    const partly = [...traffic.slice(0, 200), ...unlabelled(traffic.slice(200))];
    expect((await run(reference, partly)).current.accuracy.basis).toBe('label-free');
    const declared = await run(reference, partly, { drawn: 'random' });
    const own = traffic.slice(0, 200).map(({ id, text, label }) => ({ id, text, label }));
    const separate = await run(reference, unlabelled(traffic), { audit: own, drawn: 'random' });
    expect([declared.verdict, separate.lastAudit.plainAccuracy]).toEqual([
      'harmed',
      declared.lastAudit.plainAccuracy,
    ]);
    await expect(run(reference, unlabelled(traffic), { audit: own })).rejects.toMatchObject({
      code: 'bad-audit',
    });
  });

  it('counts a text that fits no class as one mistake', async () => {
    const healthy = withLog(same, 0.9, 2).map((row, at) => (at % 100 ? row : { ...row, label: 'other' }));
    const { verdict, harm } = await run(reference, healthy);
    expect(verdict).toBe('unchanged');
    expect(Math.abs(harm.macroF1Fall.value - harm.accuracyFall.value)).toBeLessThan(0.02);
  });

  it('takes the one blank of a labelled file as a skip', async () => {
    const { lastAudit } = await run(reference, traffic.with(3, { ...traffic[3], label: '' }));
    expect(lastAudit).toMatchObject({ labelled: 499, skipped: 1 });
  });

  it('gives no all-clear from a log of the easy texts', async () => {
    const easy = withLog(same, 1).map(({ prediction, confidence, ...row }, at) =>
      at % 2 ? row : { ...row, prediction },
    );
    const { harm, next } = await run(reference, easy);
    expect([harm.harmed, next.message]).toEqual([
      null,
      expect.stringContaining('Log a prediction for every text'),
    ]);
  });

  it('clears a healthy model once labels rule a fall out', async () => {
    const { verdict, harm, next } = await run(reference, withLog(steady(2000, 4), 0.91, 3));
    expect([verdict, harm.harmed, next.action]).toEqual(['unchanged', false, 'none']);
  });
});

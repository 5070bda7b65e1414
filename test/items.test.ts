import { describe, expect, it } from 'vitest';
import { DATABASES } from './support/databases.js';
import { unlabelled, withLog } from './support/synthetic.js';
import { DAY, history, labelBatch, month, opened, started } from './support/workspaces.js';

const [[, inFolder]] = DATABASES;
const summaryOf = (workspace, item) => workspace.call('summariseItem', { task: 't', item });

describe.each(DATABASES)('on %s', (_, empty) => {
  it('corrects the mix for abstentions that fall on one class, and never quotes them', async () => {
    const workspace = await opened(await empty());
    await workspace.init('t', {
      from: withLog(history(100), 0.9).map(({ item, ...row }) => row),
      encoder: 'none',
    });
    // The model doubts four negative texts in five.
    const rows = month(0, 1200).map((row, at) => ({
      ...row,
      item: at % 2 ? 'Iron Tide' : 'Other',
      isDoubted: row.label === 'negative' && at % 5 > 0,
    }));
    await workspace.import(
      't',
      rows.map(({ label, isDoubted, ...row }) => ({
        ...row,
        prediction: label,
        confidence: isDoubted ? 0.5 : 0.9,
      })),
      { defer: true },
    );
    const own = rows.filter(({ item }) => item === 'Iron Tide');
    const truth = own.filter(({ label }) => label === 'negative').length / own.length;

    const plain = await summaryOf(workspace, 'iron tide');
    expect(plain).toMatchObject({
      item: 'Iron Tide',
      texts: 600,
      abstained: own.filter(({ isDoubted }) => isDoubted).length,
      audit: null,
      mix: { negative: { basis: 'label-free' } },
    });
    expect([plain.mix.negative.value < truth / 2, plain.mix.negative.high > truth]).toEqual([true, true]);
    await labelBatch(workspace, rows, { for: 'audit', size: 400 });
    const { mix, quotes, verdict } = await summaryOf(workspace, 'Iron Tide');
    expect([verdict, mix.negative.basis, Math.abs(mix.negative.value - truth) < 0.06]).toEqual([
      'mixed',
      'audit',
      true,
    ]);
    expect(quotes).toHaveLength(5);
    await workspace.settings('t', { minConfidence: 0.4 });
    expect((await summaryOf(workspace, 'iron_tide')).mix.negative.value).toBeCloseTo(truth, 1);
    for (const { id, sentiment } of quotes)
      expect(rows.find((row) => row.id === id)).toMatchObject({ label: sentiment, isDoubted: false });
  });

  it('records spot checks and pushback, and tells when disagreement is credibly too high', async () => {
    let now = Date.now();
    const workspace = await opened(await empty(), { now: () => now });
    await workspace.init('t', { from: history(), encoder: 'none' });
    await workspace.import(
      't',
      unlabelled(month(0, 1600)).map((row, at) => ({ ...row, item: `Title ${at % 16}` })),
      { defer: true },
    );
    await workspace.settings('t', { spotChecks: 12 });
    const draw = () => workspace.call('drawSpotChecks', { task: 't' });
    const { waiting, drawn } = await draw();
    expect([drawn, waiting[0].texts.length, (await draw()).drawn]).toEqual([12, 10, 0]);
    const answer = async (at, opinion) =>
      (await workspace.call('answerSpotCheck', { task: 't', check: waiting[at].check, opinion })).disagreement
        .spotChecks;
    for (let at = 0; at < 11; at++) await answer(at, at < 3 ? 'disagree' : 'agree');
    expect(await answer(11, 'agree')).toMatchObject({ disagreed: 3, of: 12, tooHigh: false });
    await answer(10, 'disagree');
    expect(await answer(11, 'disagree')).toMatchObject({ disagreed: 5, of: 12, tooHigh: true });

    for (let shown = 0; shown < 12; shown++) await summaryOf(workspace, 'Title 1');
    const { disagreement } = await workspace.call('feedback', {
      task: 't',
      item: 'Title 1',
      opinion: 'disagree',
    });
    expect(disagreement.feedback).toMatchObject({ disagreed: 1, of: 12, tooHigh: false });
    expect((await workspace.call('routine', {})).tasks[0].raised).toContain('disagreement');
    now += 7 * DAY;
    expect((await draw()).drawn).toBe(12);
  });
});

it('gives a verdict, a trend and sentiment by aspect', async () => {
  const workspace = await started(inFolder, { from: history(1500) });
  const of = (label, number) => month(number, 150).filter((row) => row.label === label);
  const split = Array.from({ length: 30 }, (_, at) => ({
    text: `The watercolours are beautiful and practically glow, but the plot is a boring mess and goes nowhere. Volume ${at}.`,
    item: 'Split',
  }));
  const turned = [...of('positive', 0).slice(0, 40), ...of('negative', 3).slice(0, 40)];
  const rows = [
    ...unlabelled(turned).map((row) => ({ ...row, item: 'Turned' })),
    ...unlabelled(of('positive', 1)).map((row) => ({ ...row, item: 'Loved' })),
    ...split,
    { text: 'Gorgeous', item: 'Rare' },
  ];
  await workspace.import('t', rows, { defer: true });
  await workspace.call('setAspect', { task: 't', name: 'story', keywords: 'plots' });
  const { aspects } = await workspace.call('setAspect', {
    task: 't',
    name: 'art',
    examples: ['The watercolours are stunning.'],
  });
  expect(aspects[1].keywords).toEqual(['art', 'watercolours']);

  expect(await summaryOf(workspace, 'Loved')).toMatchObject({
    verdict: 'positive',
    summary: expect.stringMatching(/^Readers like it/),
  });
  expect(await summaryOf(workspace, 'Rare')).toMatchObject({ verdict: 'too-few', mix: null });
  expect((await summaryOf(workspace, 'Turned')).trend).toMatchObject({
    direction: 'falling',
    periods: [
      { period: '2026-01', verdict: 'positive' },
      { period: '2026-04', verdict: 'negative' },
    ],
  });
  expect((await summaryOf(workspace, 'Split')).aspects).toMatchObject([
    { name: 'story', verdict: 'negative', texts: 30 },
    // The model abstains on each whole text, so none is quoted.
    { name: 'art', verdict: 'positive', quotes: [] },
  ]);
  await expect(summaryOf(workspace, 'Love')).rejects.toThrow(/Did you mean "Loved"/);
});

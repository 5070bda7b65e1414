import { hash } from 'node:crypto';
import { evaluate, train } from 'stilltrue';
import { type Row, shuffled, textsOf, unlabelled } from './data-folder.js';
import { inWorkspace, TASK } from './scratch-workspace.js';
import { markdown, repeat, type Section } from './section.js';

const [CLEAN_TRIALS, PLANTED_TRIALS] = [100, 40];
const [LABELLERS, ANCHORS, ROUNDS] = [['a', 'b', 'c', 'd'], 300, 6];
// On these tweets, that is a weighted kappa just over the bar of 0.75.
const ACCURACY = 0.925;
const CLASSES = ['negative', 'neutral', 'positive'];

const chance = (...key: unknown[]) => Number.parseInt(hash('sha1', key.join(' ')).slice(0, 8), 16) / 2 ** 32;

/** The label, or with the remaining chance one of the other two. */
function slip(label: string, accuracy: number, ...key: unknown[]): string {
  return chance(...key) < accuracy
    ? label
    : CLASSES[(CLASSES.indexOf(label) + 1 + Number(chance('other', ...key) < 0.5)) % 3];
}

type Plant = 'nothing' | 'drift' | 'guideline';

/** Four labellers answer the anchors in six rounds, with new guidelines after two. The findings of every round count. */
function labelling(all: readonly Row[], plant: Plant, trial: number) {
  const rows = shuffled(all.slice(0, 5000), trial)
    .slice(0, 600)
    .map((row, at) => ({ ...row, id: `row ${at}` }));
  const [history, anchors, pilot] = [
    rows.slice(0, 100),
    rows.slice(100, 100 + ANCHORS),
    rows.slice(100 + ANCHORS),
  ];
  return inWorkspace(async (workspace) => {
    await workspace.init(TASK, { from: history, encoder: 'none' });
    await workspace.import(TASK, anchors, { role: 'anchor', defer: true });
    const answer = (own: readonly Row[], labellers: string[], isLate: boolean) => {
      const answers = labellers.flatMap((labeller) =>
        own.map((row) => {
          const isMoved =
            plant === 'guideline' &&
            isLate &&
            row.label === 'neutral' &&
            chance(trial, row.id, 'moved') < 0.3;
          const accuracy = plant === 'drift' && isLate && labeller === 'a' ? 0.7 : ACCURACY;
          return {
            ...row,
            labeller,
            label: slip(isMoved ? 'negative' : row.label, accuracy, trial, row.id, labeller),
          };
        }),
      );
      return workspace.import(TASK, answers, {
        vendor: 'vendor',
        guideline: isLate ? '2' : '1',
        defer: true,
      });
    };
    await workspace.import(TASK, unlabelled(pilot), { defer: true });
    await answer(pilot, LABELLERS.slice(0, 2), false);
    const seen = { drift: false, driftSoon: false, guideline: false, agreement: false };
    for (let round = 0; round < ROUNDS; round++) {
      await answer(
        anchors.filter((_, at) => at % ROUNDS === round),
        LABELLERS,
        round >= 2,
      );
      const found = await workspace.call('agreement', { task: TASK, labellers: LABELLERS });
      const drifting = [...found.anchors.labellers, ...found.anchors.vendors].filter(({ drift }) => drift);
      seen.drift ||= drifting.some(({ name }) => plant !== 'drift' || name === 'a');
      seen.driftSoon ||= seen.drift && round < 4;
      seen.guideline ||= found.shifts.length > 0;
      seen.agreement ||= Boolean(found.agreement?.tooLow);
    }
    return seen;
  });
}

export const labelAlerts: Section = async (data, remember) => {
  const all = shuffled(data.distinct('tweets/semeval_3class'), 1);
  const runs = (plant: Plant, trials: number) =>
    remember(plant, () => repeat(trials, (trial) => labelling(all, plant, trial)));
  const [clean, drift, guideline] = [
    await runs('nothing', CLEAN_TRIALS),
    await runs('drift', PLANTED_TRIALS),
    await runs('guideline', PLANTED_TRIALS),
  ];

  const model = await train(all.slice(0, 3000), { encoder: 'none' });
  /** The labels are the model's own answers with errors at random, so that no slice is weak but the planted one. */
  const slices = (plant: 'nothing' | 'column' | 'phrase', trials: number) =>
    remember(`slices: ${plant}`, () =>
      repeat(trials, async (trial) => {
        const drawn = shuffled(all.slice(3000, 15_000), trial).slice(0, 2000);
        const answers = await model.predict(textsOf(drawn), { minConfidence: 0 });
        const rows = drawn.map(({ id, text, label }, at) => {
          const [source, hasPhrase] = [
            `s${Math.floor(10 * chance(trial, id, 'source'))}`,
            /\btomorrow\b/i.test(text),
          ];
          const isWeak = (plant === 'column' && source === 's0') || (plant === 'phrase' && hasPhrase);
          return {
            id,
            text,
            source,
            label: slip(answers[at].answer ?? label, isWeak ? 0.6 : 0.85, trial, id, 'slip'),
          };
        });
        const found = (await evaluate(model, rows, { errors: true })).card?.errors.weakSlices ?? [];
        return found.some(
          ({ name }) =>
            ({ nothing: true, column: name === 'source=s0', phrase: name.includes('tomorrow') })[plant],
        );
      }),
    );
  const [noSlice, column, phrase] = [
    await slices('nothing', CLEAN_TRIALS),
    await slices('column', PLANTED_TRIALS),
    await slices('phrase', PLANTED_TRIALS),
  ];
  const share = (outcomes: boolean[]) => `${outcomes.filter(Boolean).length} of ${outcomes.length}`;
  return markdown(
    ['Alert', 'Found where planted', 'Raised on clean data'],
    [
      ['A labeller drifts, within 100 anchors', share(drift.map((own) => own.driftSoon)), ''],
      ['The same, within 200', share(drift.map((own) => own.drift)), share(clean.map((own) => own.drift))],
      [
        'A guideline changes',
        share(guideline.map((own) => own.guideline)),
        share(clean.map((own) => own.guideline)),
      ],
      ['Agreement is too low', '', share(clean.map((own) => own.agreement))],
      ['A weak slice, by a column', share(column), share(noSlice)],
      ['A weak slice, by a phrase', share(phrase), ''],
    ],
  );
};

import { train } from 'stilltrue';
import { cut, type DataFolder, type Row, shuffled, textsOf, unlabelled } from './data-folder.js';
import { inWorkspace, labelBatch, TASK } from './scratch-workspace.js';
import { markdown, mean, points, repeat, type Section } from './section.js';

const [TRIALS, TRAINED, TRAFFIC, MAX_ERROR] = [40, 4000, 4000, 0.05];

const DOMAINS = [
  'apparel',
  'books',
  'camera_photo',
  'dvd',
  'electronics',
  'kitchen_housewares',
  'toys_games',
  'video',
];
const SETS: Record<string, (data: DataFolder) => Row[]> = {
  Banking77: (data) => data.distinct('intents/banking77'),
  CLINC150: (data) => data.distinct('intents/clinc150'),
  'Product reviews': (data) => data.distinct(...DOMAINS.map((name) => `domains/fdu_${name}`)),
  'Game reviews': (data) => data.distinct('streams/games'),
  Tweets: (data) => data.distinct('tweets/semeval_3class'),
};

/** Each trial has traffic and an audit of its own. Its fresh rows are all those that were neither trained on nor traffic. */
async function trials(all: Row[], remember: Parameters<Section>[1], name: string) {
  const rows = shuffled(all, 1).map((row, at) => ({ ...row, id: `row ${at}` }));
  const [history, rest] = [rows.slice(0, TRAINED), rows.slice(TRAINED)];
  const model = await train(history, { encoder: 'none', exactLabels: true });
  const predictions = await model.predict(textsOf(rest), { minConfidence: 0 });
  const judged = rest.map((row, at) => ({
    ...row,
    answer: predictions[at].answer,
    confidence: predictions[at].confidence,
  }));
  const outcome = (fresh: typeof judged, threshold: number) => {
    const answered = fresh.filter(({ answer, confidence }) => answer !== null && confidence >= threshold);
    return {
      answered: answered.length / fresh.length,
      error: mean(answered.map(({ answer, label }) => Number(answer !== label))),
    };
  };
  const results = await repeat(TRIALS, (seed) =>
    remember(`${name} ${seed}`, () =>
      inWorkspace(async (workspace) => {
        const [own, fresh] = cut(shuffled(judged, seed), TRAFFIC / judged.length);
        const traffic = own.map(({ id, text, label }) => ({ id, text, label }));
        await workspace.init(TASK, {
          from: history.slice(0, 600),
          model,
          encoder: 'none',
          exactLabels: true,
          seed,
        });
        await workspace.import(TASK, unlabelled(traffic), { defer: true });
        await labelBatch(workspace, traffic, { for: 'audit' });
        const { certificate } = await workspace.call('certify', { task: TASK, maxError: MAX_ERROR });
        return certificate?.certified ? outcome(fresh, certificate.threshold) : null;
      }),
    ),
  );
  const thresholds = Array.from({ length: 1000 }, (_, step) => outcome(judged, step / 1000));
  return {
    certified: results.filter((own) => own !== null),
    usual: outcome(judged, 0.7),
    best: thresholds.find(({ error }) => error <= MAX_ERROR),
  };
}

export const certificates: Section = async (data, remember) => {
  const rows = [];
  for (const [name, read] of Object.entries(SETS)) {
    const { certified, usual, best } = await trials(read(data), remember, name);
    const average = (figure: 'answered' | 'error') =>
      certified.length > 0 ? `${points(mean(certified.map((own) => own[figure])))}%` : '–';
    rows.push([
      name,
      `${certified.length}/${TRIALS}`,
      `${certified.filter(({ error }) => error <= MAX_ERROR).length}/${certified.length}`,
      average('error'),
      average('answered'),
      `${points(best?.answered ?? 0)}%`,
      `${points(usual.answered)}% at ${points(usual.error)}% error`,
    ]);
  }
  return markdown(['', 'Certified', 'Held', 'Mean error', 'Answered', 'With every label', 'At 0.7'], rows);
};

import { createHash } from 'node:crypto';

import { count } from '../../base/words.js';
import { judgeCandidate } from '../../evaluation/gate.js';
import type { Judgement } from '../../evaluation/judgement.js';
import { estimateAudit, plainDesign } from '../../evaluation/weighted-audit.js';
import { type Batch, listBatches } from '../../store/batches.js';
import { answersOn, labelOf, readAudit, type Sample, scorecardOf, withAnswers } from '../workspace/audits.js';
import { newestAudit, overlap } from '../workspace/batches.js';
import { freshAudit } from '../workspace/fresh-audit.js';
import { readLog, record } from '../workspace/log.js';
import type { Flip, GateEntry } from '../workspace/log-entries.js';
import { changeTask, type Task } from '../workspace/task.js';
import { batchSizes } from '../workspace/task-settings.js';
import { examplesOf, type Text } from '../workspace/texts.js';
import { VersionClassifier } from '../workspace/version-classifier.js';
import { alreadySeen } from './already-seen.js';
import { checkTrainingDrift } from './training-drift.js';

const MOST_REGRESSION = 1_000_000;

/** Gates a version and records the verdict. The same evidence gives the recorded verdict, and is no new look. */
export async function gateVersion(task: Task, { version }: { version: number }): Promise<GateEntry> {
  const { classes, settings, onProgress } = task;
  const [live, candidate] = [await VersionClassifier.open(task), await VersionClassifier.open(task, version)];
  const batches = await listBatches(task);
  const batch = await freshAudit(task, batches);
  const sample: Sample = batch
    ? await readAudit(task, batch)
    : { name: '', design: plainDesign(0).design, rows: [] };
  const [before, after] = [await answersOn(task, sample, live), await answersOn(task, sample, candidate)];
  const leftOut = await alreadySeen(
    task,
    sample.rows.map(({ text }) => text),
    [live, candidate],
  );
  const rows = sample.rows.map((row, at) => ({
    ...row,
    leftOut: leftOut[at],
    live: before[at],
    candidate: after[at],
    tags: row.text.stored.tags ?? [],
  }));

  const hard = await examplesOf(task, { roles: ['regression'] }, MOST_REGRESSION);
  const [old, fresh] = [
    await live.answer(hard, onProgress, true),
    await candidate.answer(hard, onProgress, true),
  ];
  const regression = hard.flatMap((text, at) =>
    outcome(text, labelOf(task, text), old[at]?.predicted, fresh[at]?.predicted),
  );
  const compared = rows.flatMap((row) =>
    row.leftOut ? [] : outcome(row.text, row.label, row.live?.predicted, row.candidate?.predicted),
  );
  const unpredictedCases = hard.length - regression.length;
  const unpredicted =
    unpredictedCases + rows.filter((row) => !row.leftOut && !(row.live && row.candidate)).length;

  const lacks = (onAudit: typeof before, onCases: typeof before) =>
    [...onAudit.filter((_, at) => !leftOut[at]), ...onCases].includes(undefined);
  const unpredictedBy = [
    ...(lacks(before, old) ? [live.version] : []),
    ...(lacks(after, fresh) ? [version] : []),
  ];

  const { margin, regressionBudget, floor, calibrationRise, byStratum: strata, maxTrainingPsi } = settings;
  const rules = { margin, regressionBudget, floor, calibrationRise, strata };
  const outcomes = [compared, regression].map((cases) => cases.map(({ text, ...rest }) => [text.line, rest]));
  const pending = rows.filter((row) => row.pending).length;
  const basis = createHash('sha256')
    .update(
      JSON.stringify([
        version,
        live.version,
        batch?.number,
        pending,
        unpredicted,
        rules,
        maxTrainingPsi,
        outcomes,
      ]),
    )
    .digest('hex');
  const gates = (await readLog(task, 'gated')).map(({ detail }) => detail);
  const latest = gates.findLast((gate) => gate.version === version);
  if (latest?.basis === basis) return latest;

  const sharesRows = ({ audit }: GateEntry) =>
    batch && batches.some((other) => other.number === audit?.batch && overlap(other, batch));
  const look = 1 + gates.filter((gate) => gate.overall.accuracy && sharesRows(gate)).length;
  let judged = judgeCandidate(
    { design: sample.design, rows, regression, classNames: classes.names },
    { ...rules, look },
  );
  if (!batch)
    judged = {
      ...judged,
      checks: judged.checks.with(0, noAudit(batches)),
      labelsNeeded: judged.labelsNeeded && batchSizes(settings).audit,
    };
  if (unpredictedCases > 0) {
    const detail = `${count(unpredictedCases, 'case')} of the regression set lack a logged prediction.`;
    const checks = judged.checks.filter(({ name }) => name !== 'regression' || regression.length > 0);
    judged = withCheck(
      { ...judged, checks },
      { name: 'predictions', outcome: 'insufficient-evidence', detail },
    );
  }
  if (maxTrainingPsi !== undefined)
    judged = withCheck(judged, await checkTrainingDrift(task, version, maxTrainingPsi));

  const figures = batch && estimateAudit(sample.design, withAnswers(sample, after), classes.size);
  const flips = (set: Flip['set'], cases: typeof compared): Flip[] =>
    cases
      .filter(({ label, live, candidate }) => (live === label) !== (candidate === label))
      .map(({ text, label, live, candidate }) => ({
        text: text.line,
        set,
        label: classes.names[label],
        live: classes.names[live],
        candidate: classes.names[candidate],
      }));
  const sizes = {
    drawn: rows.length,
    compared: compared.length,
    pending,
    leftOut: leftOut.filter(Boolean).length,
    unpredicted,
    unpredictedBy,
  };
  const entry: GateEntry = {
    version,
    live: live.version,
    ...judged,
    audit: batch ? { batch: batch.number, ...sizes, look } : null,
    figures: figures ? scorecardOf(task, sample.name, figures) : null,
    flipped: [...flips('regression', regression), ...flips('audit', compared)],
    basis,
  };
  await changeTask(task, (task) => record(task, 'gated', entry));
  return entry;
}

function outcome(text: Text, label?: number, live?: number, candidate?: number) {
  return label === undefined || live === undefined || candidate === undefined
    ? []
    : [{ text, label, live, candidate, tags: text.stored.tags ?? [] }];
}

type Check = Judgement['checks'][number];

function noAudit(batches: readonly Batch[]): Check {
  const old = newestAudit(batches);
  const detail = old
    ? `Audit ${old.number} is too old to speak for today's traffic.`
    : 'There is no audit to compare the two on. A test set plays no part.';
  return { name: 'labels', outcome: 'insufficient-evidence', detail };
}

function withCheck(judged: Judgement, check: Check): Judgement {
  const verdict = judged.verdict === 'fail' || check.outcome === 'pass' ? judged.verdict : check.outcome;
  return {
    ...judged,
    verdict,
    labelsNeeded: verdict === 'fail' ? null : judged.labelsNeeded,
    checks: [...judged.checks, check],
  };
}

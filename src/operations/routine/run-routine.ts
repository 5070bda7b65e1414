import { DAY } from '../../base/calendar.js';
import { InputError, unlessTooLittle } from '../../base/errors.js';
import { reasonOf } from '../../base/shown.js';
import { count } from '../../base/words.js';
import { listAlerts } from '../../store/alerts.js';
import { dropRepliesBefore } from '../../store/llm-replies.js';
import { dropOldResponses } from '../../store/responses.js';

import { runCertify } from '../cascade/certify-version.js';
import { thresholdOf } from '../cascade/threshold.js';
import { RESULT } from '../fields.js';
import { runGate } from '../gate/run-gate.js';
import { scaleOf } from '../items/item-reader.js';
import { drawSpotChecks } from '../items/opinions.js';
import { promoteVersion } from '../models/promotion.js';
import type { WorkspaceContext } from '../operation.js';
import { runRetrain } from '../retrain/run-retrain.js';
import type { Round, RoutineInput, RoutineResult } from '../routine.js';
import { runSample } from '../sample/run-sample.js';
import { statusOf } from '../status/run-status.js';
import { openCatalogues } from '../taste/catalogue.js';
import { batchName, isFinished } from '../workspace/batches.js';
import { yardstickOf } from '../workspace/fresh-audit.js';
import { openTask, openTasks, reopen, type Task } from '../workspace/task.js';
import { MOST_CACHE_DAYS } from '../workspace/task-settings.js';
import { findVersion, isOurOwn } from '../workspace/versions.js';
import { dueBatches } from './due-batches.js';
import { type Alerted, alertScope, raise, reviewAlerts } from './raise-alerts.js';
import { deliverAlerts } from './webhooks.js';

/** Every task's alerts go out before any long work starts. One task's failure is an alert, and stops no other. */
export async function runRoutine(input: RoutineInput, context: WorkspaceContext): Promise<RoutineResult> {
  const { workspace } = context;
  await dropOldResponses(workspace.serving);
  await dropRepliesBefore(workspace.serving, workspace.now() - MOST_CACHE_DAYS * DAY);
  const isMeant = ({ name }: { name: string }) => input.task === undefined || name === input.task;
  const catalogues = (await openCatalogues(context)).filter(isMeant);
  const names =
    input.task && catalogues.length === 0
      ? [input.task]
      : (await openTasks(context)).filter(isMeant).map(({ name }) => name);
  const roundOf = (task: string): Round => ({ task, did: [], raised: [], failure: null });
  const tasks = names.map(roundOf);
  let delivered = 0;
  for (const step of [watch, work])
    for (const round of tasks.filter(({ failure }) => !failure)) {
      const task = await openTask(round.task, context);
      if (!(await failedLately(task, input.retryAfter)))
        await step(task, round).catch((error: unknown) => recordFailure(task, round, error));
      delivered += await deliverAlerts(context);
    }
  for (const catalogue of catalogues) {
    const [round, scope] = [roundOf(catalogue.name), alertScope(catalogue)];
    const { tendCatalogue } = await import('../taste/tend-catalogue.js');
    if (!(await failedLately(scope, input.retryAfter)))
      await tendCatalogue(catalogue, round).catch((error: unknown) => recordFailure(scope, round, error));
    tasks.push(round);
    delivered += await deliverAlerts(context);
  }
  return { ...RESULT, tasks, delivered };
}

async function watch(opened: Task, round: Round): Promise<void> {
  const task = await reopen(opened);
  round.raised.push(...(await reviewAlerts(task, await statusOf(task))));
}

async function work(task: Task, round: Round): Promise<void> {
  const { did } = round;
  const [named, context] = [{ task: task.name }, { workspace: task.workspace, onProgress: task.onProgress }];
  const standing = async () => statusOf(await reopen(task));
  if (await needsCertifying(task)) {
    const { certificate } = await runCertify(named, context);
    did.push(`${certificate?.certified ? 'Certified' : 'Could not certify'} version ${task.live}.`);
  }
  if (task.settings.schedule === 'on') {
    for (const purpose of await dueBatches(task, await standing())) {
      const batch = await runSample({ ...named, for: purpose }, context).catch(unlessTooLittle);
      if (batch) did.push(`Drew ${batchName(purpose, batch.batch)}: ${count(batch.size, 'text')}.`);
    }
    const { next, retrain } = await standing();
    const isOurs = isOurOwn(await findVersion(task, task.live));
    if (isOurs && ['retrain', 'recalibrate'].includes(retrain.decision)) {
      const made = await runRetrain({ ...named, ifNeeded: true }, context).catch(unlessTooLittle);
      if (made?.version && made.did !== 'reused')
        did.push(`Made version ${made.version}. Its gate: ${made.verdict}.`);
    } else if (next.action === 'gate') {
      const { version, verdict } = await runGate(named, context);
      did.push(`Gated version ${version}: ${verdict}.`);
    }
    const { candidate } = await standing();
    if (task.settings.promotion === 'on-pass' && candidate?.gate === 'pass')
      await promote(task, candidate.version, round);
    const checks = scaleOf(task) ? await drawSpotChecks(await reopen(task)) : 0;
    if (checks > 0) did.push(`Drew ${count(checks, 'spot check')}.`);
  }
  if (did.length > 0) await watch(task, round);
}

/** A model of ours never replaces the team's own unasked. */
async function promote(task: Task, version: number, { did, raised }: Round): Promise<void> {
  if (isOurOwn(await findVersion(task, version)) && !isOurOwn(await findVersion(task, task.live))) return;
  const { replaced } = await promoteVersion(
    { task: task.name, version, reason: 'It passed its gate.' },
    task,
  );
  if (replaced === null) return;
  did.push(`Promoted version ${version}.`);
  raised.push(
    ...(await raise(task, [
      ['promoted', version, `Version ${version} passed its gate, and has replaced version ${replaced}.`],
    ])),
  );
}

/** Once for each finished audit, since every look at a growing one would be another chance to pass by luck. */
async function needsCertifying(task: Task): Promise<boolean> {
  const [{ maxError, certificate }, audit] = [await thresholdOf(task), await yardstickOf(task)];
  if (maxError === null) return false;
  if (!certificate || !audit) return certificate?.audit !== null;
  return (
    isFinished(audit) &&
    (audit.number !== certificate.audit || !isFinished({ ...audit, answered: certificate.labelled }))
  );
}

async function failedLately(task: Alerted, minutes: number): Promise<boolean> {
  const since = task.workspace.now() - minutes * 60_000;
  return minutes > 0 && (await listAlerts(task)).some(({ kind, seen }) => kind === 'failed' && seen > since);
}

async function recordFailure(task: Alerted, round: Round, error: unknown): Promise<void> {
  round.failure = error instanceof InputError ? error.message : reasonOf(error);
  // Our own messages may quote a text, and an alert leaves the machine.
  const code = error instanceof InputError ? error.code : 'an error of ours';
  round.raised.push(
    ...(await raise(task, [['failed', '', `The routine failed (${code}). "stilltrue routine" shows why.`]])),
  );
}

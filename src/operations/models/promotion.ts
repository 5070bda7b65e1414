import { InputError } from '../../base/errors.js';
import { percent } from '../../base/words.js';
import { type Batch, listBatches } from '../../store/batches.js';
import { touchTraffic } from '../../store/tasks.js';
import { thresholdOf } from '../cascade/threshold.js';
import type { WorkspaceContext } from '../operation.js';
import type { PromoteInput, PromoteResult } from '../promote.js';
import { isFinished, newestAudit } from '../workspace/batches.js';
import { readLog, record, standingPromotions } from '../workspace/log.js';
import type { Certificate } from '../workspace/log-entries.js';
import type { Step } from '../workspace/steps.js';
import { changeTask, nextOn, openTask, resultOn, type Task, Unchanged } from '../workspace/task.js';
import { findChallenger, findVersion, type Version } from '../workspace/versions.js';

export async function promoteVersion(input: PromoteInput, context: WorkspaceContext): Promise<PromoteResult> {
  const { force = false, reason = null } = input;
  if (force && !reason)
    throw new InputError('usage', '--force needs a reason for the log.', 'Add --reason "why".');
  const opened = await openTask(input.task, context);
  const chosen = await findChallenger(opened, input.version);
  const isLikely = force || chosen.gate?.verdict === 'pass';
  const certificate = isLikely ? await certificateFor(opened, chosen.version) : undefined;
  return changeTask<PromoteResult>(opened, async (task) => {
    const challenger = await findChallenger(task, chosen.version);
    const { version } = challenger;
    const audit = newestAudit((await listBatches(task)).filter(isFinished));
    const objection = await objectionTo(task, challenger, audit);
    if (objection && !force) {
      const step: Step = {
        action: 'gate',
        message: 'Gate it to see what it lacks. To promote it anyway, add --force and --reason.',
        command: ['gate', [version]],
      };
      return new Unchanged({
        ...resultOn(task),
        live: task.live,
        replaced: null,
        forced: false,
        refused: { version, ...objection },
        next: nextOn(task, step),
      });
    }
    const heldTo = (objection ? audit?.number : challenger.gate?.audit?.batch) ?? null;
    await record(task, 'promoted', {
      version,
      replaced: task.live,
      forced: Boolean(objection),
      reason,
      audit: heldTo,
    });
    if (certificate) await record(task, 'certified', certificate);
    return { ...(await makeLive(task, challenger)), forced: Boolean(objection) };
  });
}

/** A version's threshold is set before it answers anything, where the task has named an error rate. */
async function certificateFor(task: Task, version: number): Promise<Certificate | undefined> {
  const { maxError } = task.settings;
  return maxError === undefined
    ? undefined
    : (await import('../cascade/certify-version.js')).certifyVersion(task, version, maxError);
}

export async function rollBack(
  input: Pick<PromoteInput, 'task' | 'reason'>,
  context: WorkspaceContext,
): Promise<PromoteResult> {
  return changeTask(await openTask(input.task, context), async (task) => {
    const version = (await standingPromotions(task)).at(-2)?.version;
    if (version === undefined)
      throw new InputError(
        'conflict',
        `Version ${task.live} is the first, so there is nothing to go back to.`,
        'Use "stilltrue promote" for another version.',
      );
    await record(task, 'rolled-back', { version, replaced: task.live, reason: input.reason ?? null });
    return makeLive(task, await findVersion(task, version));
  });
}

async function objectionTo(task: Task, { version, gate }: Version, audit?: Batch) {
  const lacking = (why: string) => ({
    verdict: 'insufficient-evidence' as const,
    why: `Version ${version} ${why}.`,
  });
  if (!gate) return lacking('has not been gated');
  if (gate.live !== task.live)
    return lacking(`was gated against version ${gate.live}, which is no longer live`);
  if (gate.verdict === 'fail')
    return { verdict: 'fail' as const, why: `Version ${version} failed its gate.` };
  if (gate.verdict !== 'pass') return lacking('has too little evidence to pass its gate');
  if (audit && audit.number > (gate.audit?.batch ?? 0))
    return lacking(`passed before audit ${audit.number}, which is now the yardstick`);
  const log = await readLog(task, 'gated', 'rolled-back');
  const last = log.findLast(
    (entry) => (entry.kind === 'gated' ? entry.detail.version : entry.detail.replaced) === version,
  );
  return last?.kind === 'rolled-back' ? lacking('was rolled back after it passed') : undefined;
}

async function makeLive(task: Task, { version, kind }: Version): Promise<PromoteResult> {
  await touchTraffic(task, { live: version });
  const step: Step =
    kind === 'logged'
      ? {
          action: 'collect',
          message: `Deploy it yourself. Predictions that you import now count as version ${version}'s; until it is deployed, import them with --model ${task.live}.`,
          command: ['import', ['FILE']],
        }
      : {
          action: 'none',
          message: `A running server answers with it from now on.${kind === 'built-in' ? ' To use it elsewhere, write it to a file.' : ''}`,
          command: kind === 'built-in' ? ['model save', [], { out: `version-${version}.stilltrue` }] : null,
        };
  const { maxError, certificate, value } = await thresholdOf(task, version);
  const notes =
    maxError === null || certificate?.certified
      ? []
      : [
          `Version ${version} is not certified at ${percent(maxError)} error, and answers from a confidence of ${value.toFixed(3)}. ${certificate?.why ?? 'Run "stilltrue certify".'}`,
        ];
  return {
    ...resultOn(task, notes),
    live: version,
    replaced: task.live,
    forced: false,
    refused: null,
    next: nextOn(task, step),
  };
}

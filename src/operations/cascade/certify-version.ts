import { InputError } from '../../base/errors.js';
import { count, percent } from '../../base/words.js';
import { route } from '../../classifier/cascade/route.js';
import { reached } from '../../evaluation/audit-design.js';
import { scoreTiers } from '../../evaluation/cascade-scores.js';
import { certifyThreshold, fewestToCertify } from '../../evaluation/certify.js';
import { listBatches } from '../../store/batches.js';
import { textsUsedBy } from '../../store/models.js';
import { writeSettings } from '../../store/tasks.js';
import type { CertifyInput, CertifyResult } from '../cascade.js';
import type { WorkspaceContext } from '../operation.js';
import { readAudit } from '../workspace/audits.js';
import { yardstickOf } from '../workspace/fresh-audit.js';
import { record } from '../workspace/log.js';
import type { Certificate } from '../workspace/log-entries.js';
import { draw } from '../workspace/steps.js';
import { changeTask, nextOn, openTask, resultOn, type Task } from '../workspace/task.js';
import { Cascade } from './cascade.js';
import { thresholdOf } from './threshold.js';

export async function runCertify(input: CertifyInput, context: WorkspaceContext): Promise<CertifyResult> {
  const task = await openTask(input.task, context);
  const { maxError = task.settings.maxError, off } = input;
  const none = (message: string) => nextOn(task, { action: 'none', message, command: ['cascade'] });
  if (off) {
    await changeTask(task, async (task) => {
      await writeSettings(task, { ...task.stored.settings, maxError: undefined });
      await record(task, 'configured', {
        did: 'Removed',
        what: 'error rate',
        name: String(task.settings.maxError ?? 'none'),
      });
    });
    return {
      ...resultOn(task),
      certificate: null,
      threshold: task.settings.minConfidence,
      next: none('See what the cascade answers.'),
    };
  }
  if (maxError === undefined)
    throw new InputError('usage', 'No error rate has been named.', 'Add one, as in --max-error 0.05.');
  const certificate = await certifyVersion(task, task.live, maxError);
  // A new rate that can't be certified leaves everything as it was.
  const holds = certificate.certified || maxError === task.settings.maxError;
  if (holds)
    await changeTask(task, async (task) => {
      await writeSettings(task, { ...task.stored.settings, maxError });
      await record(task, 'certified', certificate);
    });
  const more = draw(
    { ...task, batches: await listBatches(task) },
    'audit',
    'Name a higher rate, or label a larger audit.',
  );
  return {
    ...resultOn(task),
    certificate,
    threshold: holds ? certificate.threshold : (await thresholdOf(task)).value,
    next: certificate.certified ? none('See what the cascade answers.') : nextOn(task, more),
  };
}

/** Stores nothing. Where the rate can't be shown, the threshold is never lower than the one in force. */
export async function certifyVersion(task: Task, version: number, maxError: number): Promise<Certificate> {
  const batch = await yardstickOf(task);
  const held = (await thresholdOf(task, version)).value;
  const asked = { version, maxError, audit: batch?.number ?? null, labelled: batch?.answered ?? 0 };
  const lacking = (why: string, threshold = held) => ({
    ...asked,
    certified: false,
    threshold,
    answered: null,
    why,
  });
  if (!batch) return lacking("There is no audit of today's traffic.");

  const { design, rows } = await readAudit(task, batch);
  const seen = await (await Cascade.open({ ...task, live: version })).seeStored(rows.map(({ text }) => text));
  const rulingsAt = (threshold: number) =>
    seen.map((own) => route(own, { threshold, strongBelow: 0, llms: [] }));
  const [anyDoubt, tuned] = [rulingsAt(0), new Set((await textsUsedBy(task, version)).tuned)];
  // A text that the labellers passed over may be a hard one, so it counts as an error.
  const judged = reached(rows, ({ label }) => label !== undefined).flatMap(
    ({ text, label, probability }, at) => {
      const [{ tier, index }, confidence] = [anyDoubt[at], seen[at].answer?.confidence];
      const counts =
        tier === 'model' && index !== undefined && confidence !== undefined && !tuned.has(text.stored.number);
      return counts ? { confidence, weight: 1 / probability, wrong: label !== index } : [];
    },
  );
  const { threshold, strictest } = certifyThreshold(judged, maxError);
  if (strictest === null)
    return lacking(
      `Audit ${batch.number} has ${count(judged.length, 'label')} on texts that the model could answer with a confidence. That rate takes at least ${fewestToCertify(maxError)} of equal weight, with no error among them.`,
    );
  if (threshold === null)
    return lacking(
      `At no threshold does audit ${batch.number} show that the error is within ${percent(maxError)}.`,
      Math.max(held, strictest),
    );
  const answers = rulingsAt(threshold).map(({ tier, index }, at) => ({ ...rows[at], tier, answer: index }));
  const { answered } = scoreTiers(design, answers, ['model'], task.classes.size);
  return { ...asked, certified: true, threshold, answered, why: null };
}

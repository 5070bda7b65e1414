import { count } from '../../base/words.js';
import type { Batch } from '../../store/batches.js';
import type { Next } from '../fields.js';
import { batchName } from './batches.js';
import type { Task } from './task.js';
import { MOST_DRAWN } from './task-settings.js';
import type { Version } from './versions.js';

/** A next step whose command is still in parts, since its `--workspace` depends on who asks. */
export interface Step extends Omit<Next, 'command'> {
  command: [verb: string, words?: unknown[], options?: Record<string, unknown>] | null;
}

/** What a step's file name and size depend on. */
export interface Routine extends Pick<Task, 'name' | 'settings'> {
  batches: readonly Batch[];
}

export const fillIn = ({ purpose, number, size, answered }: Batch, file = 'FILE'): Step => ({
  action: 'label',
  message: `Label ${answered > 0 ? 'the other ' : 'the '}${count(size - answered, 'text')} of ${batchName(purpose, number)}, from the top down, and import the file.`,
  command: ['import', [file]],
});

export const draw = (
  { name, batches }: Routine,
  purpose: 'audit' | 'train',
  message: string,
  size?: number,
): Step => ({
  action: purpose === 'audit' ? 'audit' : 'label',
  message,
  command: ['sample', [], { for: purpose, size, out: `${name}-${purpose}-${batches.length + 1}.csv` }],
});

/** What follows a gate: nothing if it failed, or if settling it is out of reach. */
export function afterGate(
  routine: Routine,
  { version, gate }: Pick<Version, 'version' | 'gate'>,
): Step | undefined {
  if (!gate || gate.verdict === 'fail') return undefined;
  if (gate.verdict === 'pass')
    return {
      action: 'promote',
      message: `Version ${version} has passed its gate. Make it live.`,
      command: ['promote', [version]],
    };
  const audit = routine.batches.find(({ number }) => number === gate.audit?.batch);
  if (!audit || !gate.audit)
    return draw(routine, 'audit', `Draw an audit, on which version ${version} can be gated.`);
  const [lacking] = gate.audit.unpredictedBy;
  if (lacking) {
    const message = `Version ${lacking} has no logged prediction for some texts of the gate. Export them, run that model on them, and import its predictions with --model ${lacking}.`;
    return {
      action: 'collect',
      message,
      command: ['export', [], { only: 'gate', out: `${routine.name}-gate-${version}.csv` }],
    };
  }
  if (audit.answered < audit.size) return fillIn(audit);
  const needed = gate.labelsNeeded ?? 0;
  const size = Math.min(MOST_DRAWN, Number(audit.design?.drawable ?? MOST_DRAWN), audit.size + needed);
  if (size - audit.size < Math.max(1, needed / 2) || size > affordable(routine, audit)) return undefined;
  return draw(
    routine,
    'audit',
    `About ${count(size - audit.size, 'more label')} should settle version ${version}'s gate. A larger audit keeps the labels so far, and favours texts on which the versions differ.`,
    size,
  );
}

/** The largest that an audit can be, beside the training batches of its window. */
function affordable(
  { batches, settings: { budget = Number.POSITIVE_INFINITY } }: Routine,
  audit: Batch,
): number {
  return batches
    .filter(({ purpose, until }) => purpose === 'train' && until > audit.since)
    .reduce((left, { size }) => left - size, budget);
}

import type { WorkspaceContext } from '../operation.js';
import { type Catalogue, jobOn, openCatalogue, resultOn, tasteCommand } from './catalogue.js';
import { chosenCandidate } from './rankers.js';
import type { ChosenVersion, RankerGate } from './upkeep.js';

export async function refresh({ catalogue: name }: { catalogue: string }, context: WorkspaceContext) {
  const job = jobOn(await openCatalogue(name, context), 'refreshCatalogue', {});
  const { past, notes } = await context.workspace.jobs.run(job, context.onProgress);
  return { ...resultOn(name, notes), ...past, version: (await openCatalogue(name, context)).state.live };
}

function nextAfter(catalogue: Catalogue, { verdict, version }: RankerGate) {
  if (verdict === 'pass')
    return { message: 'Make it live.', command: tasteCommand(catalogue, 'promote', [version]) };
  if (verdict === 'fail') return { message: 'Keep the live ranker.', command: null };
  return catalogue.state.split
    ? { message: 'Gate it again when more slates have been displayed.', command: null }
    : {
        message: 'Gate it again when more slates have been displayed, or try it on some users.',
        command: tasteCommand(catalogue, 'split', [version]),
      };
}

export async function gate({ catalogue: name, version }: ChosenVersion, context: WorkspaceContext) {
  const catalogue = await openCatalogue(name, context);
  const chosen = await chosenCandidate(catalogue, version);
  const result = await context.workspace.jobs.run(
    jobOn(catalogue, 'gateRanker', { version: chosen.version }),
    context.onProgress,
  );
  return { ...resultOn(name), ...result, next: nextAfter(catalogue, result) };
}

export async function train({ catalogue: name }: { catalogue: string }, context: WorkspaceContext) {
  const { version, lessons } = await context.workspace.jobs.run(
    jobOn(await openCatalogue(name, context), 'trainRanker', {}),
    context.onProgress,
  );
  const { live } = (await openCatalogue(name, context)).state;
  const made = { ...resultOn(name), version, lessons, live };
  if (version === live)
    return { ...made, gate: null, next: { message: 'It is live. Nothing more is needed.', command: null } };
  const { schemaVersion, catalogue, notes, next, ...result } = await gate(
    { catalogue: name, version },
    context,
  );
  return { ...made, gate: result, next };
}

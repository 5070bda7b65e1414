import { InputError } from '../../base/errors.js';
import { writeVersion } from '../../store/taste/versions.js';
import type { WorkspaceContext } from '../operation.js';
import {
  type Catalogue,
  changeCatalogue,
  openCatalogue,
  record,
  resultOn,
  tasteCommand,
} from './catalogue.js';
import { chosenCandidate, hasPassed, type RankerVersion } from './rankers.js';
import type { PromoteInput } from './upkeep.js';

/** A split of rankers ends with any change of the live one, since its arms would no longer compare. */
function endSplit({ state }: Catalogue): void {
  if (state.split?.vary === 'items') state.split = null;
}

export async function makeLive(catalogue: Catalogue, ranker: RankerVersion, why: string): Promise<void> {
  const { state } = catalogue;
  await writeVersion(catalogue, 'ranker', { ...ranker, wasLive: true });
  await record(catalogue, 'promoted', `Version ${ranker.version} replaced version ${state.live}. ${why}`);
  state.previous = [...state.previous, state.live];
  state.live = ranker.version;
  endSplit(catalogue);
}

export async function promote(
  { catalogue: name, version, force, reason }: PromoteInput,
  context: WorkspaceContext,
) {
  if (force && !reason)
    throw new InputError('usage', 'A forced promotion needs a reason.', 'Add --reason, for the log.');
  return changeCatalogue(await openCatalogue(name, context), async (catalogue) => {
    const ranker = await chosenCandidate(catalogue, version);
    const { live } = catalogue.state;
    const isCleared = hasPassed(ranker, live);
    if (!isCleared && !force) {
      const refused = `Version ${ranker.version} has not passed a gate against version ${live}. Run ${tasteCommand(catalogue, 'gate', [ranker.version])}, or add --force with --reason.`;
      return { ...resultOn(name), live, replaced: null, refused };
    }
    await makeLive(
      catalogue,
      ranker,
      `${isCleared ? 'It passed its gate.' : 'It was forced.'} ${reason ?? ''}`.trim(),
    );
    return { ...resultOn(name), live: ranker.version, replaced: live, refused: null };
  });
}

export async function rollback(
  { catalogue: name, reason = '' }: { catalogue: string; reason?: string },
  context: WorkspaceContext,
) {
  return changeCatalogue(await openCatalogue(name, context), async (catalogue) => {
    const { state } = catalogue;
    const [replaced, live] = [state.live, state.previous.at(-1)];
    if (live === undefined)
      throw new InputError(
        'conflict',
        `No earlier ranker is left than version ${replaced}.`,
        `See them with: ${tasteCommand(catalogue, 'log')}`,
      );
    state.previous = state.previous.slice(0, -1);
    state.live = live;
    endSplit(catalogue);
    await record(
      catalogue,
      'rolled-back',
      `Version ${live} is live again in place of version ${replaced}. ${reason}`.trim(),
    );
    return { ...resultOn(name), live, replaced, refused: null };
  });
}

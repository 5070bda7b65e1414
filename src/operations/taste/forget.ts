import { DAY } from '../../base/calendar.js';
import { InputError } from '../../base/errors.js';
import { type TasteEvent, usualType } from '../../base/taste-event.js';
import { count } from '../../base/words.js';
import { readUsers } from '../../formats/taste/read-items.js';
import { sum } from '../../stats/vector.js';
import { inGroups } from '../../store/bulk.js';
import { dropResponsesNaming } from '../../store/responses.js';
import { dropSlates } from '../../store/taste/slates.js';
import {
  dropLiveEvents,
  readHistories,
  readUserEvents,
  usersBefore,
  writeHistories,
} from '../../store/taste/user-events.js';
import { inOrder } from '../../taste/event-log.js';
import type { WorkspaceContext } from '../operation.js';
import {
  type Catalogue,
  changeCatalogue,
  openCatalogue,
  record,
  resultOn,
  tasteCommand,
} from './catalogue.js';
import type { EraseInput } from './upkeep.js';

export async function eraseUsers(
  { catalogue: name, user, users: file }: EraseInput,
  context: WorkspaceContext,
) {
  if ((user === undefined) === (file === undefined))
    throw new InputError(
      'usage',
      'It is not clear whom to erase.',
      'Name one user, or give a file with --users.',
    );
  const users = file === undefined ? [user as string] : [...(await readUsers(file, {})).keys()];
  return changeCatalogue(await openCatalogue(name, context), async (catalogue) => {
    const found = await readUserEvents(catalogue, users);
    const events = sum([...found.values()].map((own) => inOrder(own).length));
    await writeHistories(
      catalogue,
      users.map((own) => [own, []]),
    );
    await dropLiveEvents(catalogue, users);
    let slates = 0;
    for (const own of users) {
      slates += await dropSlates(catalogue, { user: own });
      await dropResponsesNaming(catalogue.serving, 'user', own);
    }
    const notes =
      found.size < users.length
        ? [`The catalogue had no events of ${count(users.length - found.size, 'user')}.`]
        : [];
    const erased = { ...resultOn(name, notes), users: found.size, events, slates };
    if (found.size === 0) return { ...erased, next: { message: 'Nothing more is needed.', command: null } };
    catalogue.state.changes++;
    catalogue.state.erasures++;
    await record(catalogue, 'erased', `Erased ${count(found.size, 'user')}.`);
    const message =
      'The routine will now fit the models again without them. With no server running, refresh the catalogue.';
    return { ...erased, next: { message, command: tasteCommand(catalogue, 'refresh') } };
  });
}

/** Deletes what is older than the setting. A user who stays keeps their date of joining and their exclusions. */
export async function applyRetention(opened: Catalogue): Promise<void> {
  if (opened.settings.retentionDays === 0) return;
  const before = opened.workspace.now() - opened.settings.retentionDays * DAY;
  await dropSlates(opened, { before });
  for (const users of inGroups(await usersBefore(opened, before))) {
    await changeCatalogue(opened, async (catalogue) => {
      const [all, imported] = [await readUserEvents(catalogue, users), await readHistories(catalogue, users)];
      const kept = users.map((user): [string, TasteEvent[]] => {
        const events = inOrder(all.get(user) ?? []);
        if (!events.some(({ time }) => time >= before)) return [user, []];
        const lasting = events.filter(({ time, type }) => time < before && usualType(type) === 'exclude');
        const recent = imported.get(user)?.filter(({ time }) => time >= before) ?? [];
        return [user, inOrder([{ type: 'signup', time: events[0].time }, ...lasting, ...recent])];
      });
      await writeHistories(catalogue, kept);
    });
    await dropLiveEvents(opened, users, before);
  }
}

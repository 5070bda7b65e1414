import { groupBy } from '../../base/group-by.js';
import { hashString } from '../../stats/hash.js';
import { inGroups } from '../../store/bulk.js';
import { findSlates } from '../../store/taste/slates.js';
import { displaysOf } from '../../taste/displays.js';
import type { Account } from '../../taste/health/observe.js';
import { historyOf } from '../../taste/history.js';
import type { Slate } from '../../taste/slate.js';
import type { OpenPast } from './past.js';

// Past this, a random sample of the users stands for all, which bounds time and memory.
const MOST = { displays: 50_000, events: 600_000 };

/** The users who were active from a time on, in random order, each with what they were displayed since. */
export async function accountsOf(
  past: OpenPast,
  since: number,
): Promise<{ accounts: Account[]; isSample: boolean }> {
  const { log, shelf, last: until, manner, catalogue, onProgress } = past;
  const users = log
    .users()
    .map((user) => ({ user, key: hashString(user) }))
    .sort((a, b) => a.key - b.key);
  const accounts: Account[] = [];
  const read = { users: 0, displays: 0, events: 0 };
  for (const some of inGroups(users)) {
    if (read.displays > MOST.displays || read.events > MOST.events) break;
    const active = some
      .map(({ user }) => ({ user, events: log.eventsOf(user) }))
      .filter(({ events }) => events.some(({ time }) => time >= since && time <= until));
    const logged = catalogue
      ? await findSlates<Slate>(
          catalogue,
          'user',
          active.map(({ user }) => user),
        )
      : [];
    const slates = groupBy(logged, ({ user }) => user);
    for (const { user, events } of active) {
      const history = historyOf(events, until, shelf, manner);
      const displays = displaysOf(user, history, slates.get(user)).filter(({ time }) => time >= since);
      accounts.push({ user, events, history, displays });
      read.displays += displays.length;
      read.events += events.length;
    }
    read.users += some.length;
    onProgress?.({ step: 'Reading slates', done: read.users, total: users.length });
  }
  return { accounts, isSample: read.users < users.length };
}

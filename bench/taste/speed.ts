import { appendFileSync, writeFileSync } from 'node:fs';
import { openWorkspace } from 'stilltrue';
import { createClient } from 'stilltrue/client';
import { serving, withServer } from '../load.js';
import { markdown, type Section } from '../section.js';
import { inScratch, stilltrue, timed } from '../whole-process.js';
import { logOf } from './logs.js';
import { DAY, World } from './world.js';

const REQUESTS = 2000;
const catalogue = 'shop';

/** A synthetic two years, with a long tail of items and of users, and a favourite genre for each user. */
function writeLog(files: { events: string; items: string }, events: number, items: number): void {
  const { random } = new World({ seed: 1, readers: 0, itemsAGenre: 0, joining: 1, rotates: false });
  const skewed = (limit: number, power: number) => Math.floor(limit * random() ** power);
  const words = () => Array.from({ length: 12 }, () => `word${skewed(20_000, 3)}`).join(' ');
  writeFileSync(
    files.items,
    `id,title,genres,text\n${Array.from({ length: items }, (_, id) => `i${id},Synthetic ${id},g${id % 40},${words()}\n`).join('')}`,
  );
  writeFileSync(files.events, 'user,item,time,type\n');
  const start = Date.now() - 731 * DAY;
  for (let done = 0; done < events; done += 100_000) {
    const rows = Array.from({ length: 100_000 }, (_, at) => {
      const user = skewed(events / 40, 2);
      const item = 40 * skewed(items / 40, 3) + (random() < 0.7 ? user % 40 : skewed(40, 1));
      return `u${user},i${item},${new Date(start + ((done + at) / events) * 730 * DAY).toISOString()},${random() < 0.2 ? 'buy' : 'click'}\n`;
    });
    appendFileSync(files.events, rows.join(''));
  }
}

/** The median and the 99th percentile in milliseconds, one request after another. */
async function latency(users: readonly string[], ask: (user: string) => Promise<unknown>): Promise<string> {
  const times: number[] = [];
  for (const user of users) {
    const start = performance.now();
    await ask(user);
    times.push(performance.now() - start);
  }
  const warm = times.slice(100).sort((a, b) => a - b);
  return [0.5, 0.99].map((share) => warm[Math.floor(share * warm.length)].toFixed(1)).join(' / ');
}

/** `users` are drawn by their events, so busy users come as often as they would. */
async function measure(files: { events: string; items: string }, folder: string, users: string[]) {
  const flags = ['--events', files.events, '--items', files.items];
  const shown = ({ seconds, megabytes }: ReturnType<typeof timed>) =>
    `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`;
  const onFiles = timed(stilltrue('taste', 'recommend', ...flags, '--user', users[0]));
  const imported = timed(stilltrue('taste', 'import', catalogue, ...flags, '--workspace', folder));
  const command = timed(
    stilltrue('taste', 'recommend', catalogue, '--user', users[0], '--workspace', folder),
  );
  const status = timed(stilltrue('taste', 'status', catalogue, '--workspace', folder));
  const workspace = await openWorkspace(folder);
  const library = await latency(users, (user) => workspace.call('recommend', { catalogue, user }));
  await workspace.close();
  const http = await withServer(serving(folder, '--every', '0'), { log: `${folder}/log` }, (url) => {
    const client = createClient({ url });
    return latency(users, (user) => client.recommend({ catalogue, user }));
  });
  return [...[onFiles, imported, command, status].map(shown), library, http];
}

export const tasteSpeed: Section = async (data, remember) => {
  const { files, ratings } = logOf(data, 'movielens');
  const some = () => ratings().flatMap(({ user }, at) => (at % 200 === 0 ? user : []));
  const rows = [
    [
      'MovieLens',
      ...(await remember('movielens', () => inScratch((path) => measure(files, path('workspace'), some())))),
    ],
  ];
  for (const events of [1_000_000, 10_000_000]) {
    const synthetic = () =>
      inScratch((path) => {
        const own = { events: path('events.csv'), items: path('items.csv') };
        writeLog(own, events, events / 100);
        const users = Array.from(
          { length: REQUESTS },
          (_, at) => `u${Math.floor((events / 40) * ((at * 0.618034 + 0.5) % 1) ** 2)}`,
        );
        return measure(own, path('workspace'), users);
      });
    rows.push([`${events / 1e6} million events`, ...(await remember(`${events}`, synthetic))]);
  }
  return markdown(
    ['Log', 'Fit on files', 'Import and fit', 'One command', 'Status', 'A slate, ms', 'Over HTTP, ms'],
    rows,
  );
};

import { iso } from '../../base/calendar.js';
import { printable, shown } from '../../base/shown.js';
import { count, list, percent } from '../../base/words.js';
import type { TaskLog } from '../history.js';
import { flagOf, type WorkspaceContext } from '../operation.js';
import { batchName } from '../workspace/batches.js';
import { readLog } from '../workspace/log.js';
import type { LogEntries, LogEntry } from '../workspace/log-entries.js';
import { openTask, resultOn } from '../workspace/task.js';

const because = (reason: string | null) => (reason ? `: ${printable(reason)}` : '');

const MESSAGES: { [Kind in keyof LogEntries]: (detail: LogEntries[Kind]) => string } = {
  created: ({ file, texts, classes }) =>
    `Made from ${printable(file)}: ${count(texts, 'text')} in ${classes.length} classes`,
  imported: ({ file, ...counts }) => {
    const brought = Object.entries(counts).flatMap(([what, amount]) =>
      amount > 0 ? count(amount, what.slice(0, -1)) : [],
    );
    return `Imported ${file}${brought.length > 0 ? `: ${list(brought)}` : ''}`;
  },
  drawn: ({ batch, purpose, size }) => `Drew ${batchName(purpose, batch)}: ${count(size, 'text')}`,
  retired: ({ batch }) => `Retired batch ${batch}, whose texts may join training`,
  added: ({ version, source }) => `Added version ${version}: ${printable(source)}`,
  scored: ({ version, figures }) => `Scored version ${version} on ${figures.on}`,
  gated: ({ version, live, verdict }) =>
    `Gated version ${version} against ${live}: ${verdict.replace('-', ' ')}`,
  promoted: ({ version, forced, reason }) =>
    `Promoted version ${version}${forced ? ', forced' : ''}${because(reason)}`,
  'rolled-back': ({ version, replaced, reason }) =>
    `Rolled back from version ${replaced} to ${version}${because(reason)}`,
  'class-added': ({ name }) => `Added the class ${shown(name)}`,
  'class-renamed': ({ name, to }) => `Renamed the class ${shown(name)} to ${shown(to)}`,
  'class-merged': ({ name, to }) => `Merged the class ${shown(name)} into ${shown(to)}`,
  certified: ({ version, maxError, certified, threshold }) =>
    `${certified ? 'Certified' : 'Could not certify'} version ${version} at ${percent(maxError)} error: it answers from ${threshold.toFixed(3)}`,
  guidelines: ({ version }) => `Set version ${version} of the guidelines`,
  configured: ({ did, what, name }) => `${did} the ${what} ${shown(name)}`,
  settings: ({ stratum, set, reset }) => {
    const changes = [
      ...Object.entries(set).map(([name, value]) => `${flagOf(name)} ${value}`),
      ...reset.map((name) => `${flagOf(name)} to its default`),
    ];
    return printable(`Set ${list(changes)}${stratum ? ` for ${stratum}` : ''}`);
  },
};

const messageOf = <Kind extends keyof LogEntries>({ kind, detail }: LogEntry<Kind>) => MESSAGES[kind](detail);

export async function showLog(name: string, context: WorkspaceContext): Promise<TaskLog> {
  const task = await openTask(name, context);
  const entries = await readLog(task, ...(Object.keys(MESSAGES) as (keyof LogEntries)[]));
  return {
    ...resultOn(task),
    events: entries.map((entry) => ({ ...entry, time: iso(entry.time), message: messageOf(entry) })),
  };
}

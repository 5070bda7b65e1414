import { printable } from '../base/shown.js';
import { count, excerpt, list } from '../base/words.js';
import {
  addClassOperation,
  type ClassesResult,
  listClassesOperation,
  mergeClassOperation,
  renameClassOperation,
} from '../operations/classes.js';
import { jobsOperation, logOperation } from '../operations/history.js';
import { flagOf } from '../operations/operation.js';
import { settingsOperation } from '../operations/settings.js';
import { presentation } from './command.js';
import { blocks, minute, paragraph, section, table } from './terminal.js';

function present({ classes }: ClassesResult): string {
  const rows = classes.map(({ name, trainingLabels, formerly }) => [
    excerpt(name, 40),
    trainingLabels.toLocaleString('en'),
    excerpt(list(formerly), 40),
  ]);
  return table([
    ['class', 'training labels', classes.some(({ formerly }) => formerly.length > 0) ? 'formerly' : ''],
    ...rows,
  ]);
}

export const classCommands = [
  presentation({ operation: listClassesOperation, examples: ['reviews'], present }),
  presentation({ operation: addClassOperation, examples: ['reviews spam'], present }),
  presentation({ operation: renameClassOperation, examples: ['reviews neg negative'], present }),
  presentation({ operation: mergeClassOperation, examples: ['reviews mixed neutral'], present }),
];

export const settingsCommand = presentation({
  operation: settingsOperation,
  examples: [
    'reviews',
    'reviews --budget 400 --strata genre,country',
    'reviews --stratum channel=speech --min-effect 0.1 --margin 0.05',
  ],
  present({ settings, set, byStratum, sizes }) {
    const rows = Object.entries(settings).map(([name, value]) => [
      flagOf(name),
      printable(String(value ?? '')) || '–',
      set.includes(name) ? 'set' : '',
    ]);
    const own = Object.entries(byStratum).map(([name, values]) => [
      printable(name),
      Object.entries(values)
        .map(([setting, value]) => `${flagOf(setting)} ${value}`)
        .join(' '),
    ]);
    return blocks(
      table([['setting', 'value', ''], ...rows]),
      own.length > 0 && section('By stratum', [['stratum', 'settings'], ...own]),
      paragraph(
        `An audit takes ${count(sizes.audit, 'label')} a month, and training ${sizes.train.toLocaleString('en')} a week.`,
      ),
    );
  },
});

export const logCommand = presentation({
  operation: logOperation,
  examples: ['reviews'],
  present: ({ events }) =>
    table([['time (UTC)', 'event'], ...events.map(({ time, message }) => [minute(time), message])]),
});

export const jobsCommand = presentation({
  operation: jobsOperation,
  examples: ['', '--cancel 3fa9c21b'],
  present({ jobs }) {
    const rows = jobs.map(({ id, task, kind, state, started, seconds, progress, error }) => [
      id,
      excerpt(task, 24),
      kind,
      minute(started),
      `${seconds.toFixed(1)} s`,
      [state, state === 'running' ? progress?.step : error].filter(Boolean).join(': '),
    ]);
    return rows.length > 0
      ? table([['id', 'task', 'kind', 'started (UTC)', 'took', 'state'], ...rows])
      : 'No job has run lately.';
  },
});

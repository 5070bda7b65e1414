import type { RowInput } from '../../formats/open-rows.js';
import { type Arrival, type Arrivals, KEPT_ROLES } from '../import/arrival.js';
import type { Task } from '../workspace/task.js';
import { nameOfExport, readExport } from './export-records.js';

/** An export's texts and labels, to join a task that exists. Its models and audits belong to its own history, and stay out. */
export function exportedArrivals(task: Task, file: RowInput): Arrivals {
  const name = nameOfExport(file);
  let isOwnPast = false;
  return {
    name,
    notes: () =>
      isOwnPast
        ? []
        : [
            `Only the texts and labels of ${name} can join a task that exists. For its models and audits too, import it under a new name.`,
          ],
    async *chunks() {
      const names: string[] = [];
      for await (const records of readExport(file)) {
        yield records.flatMap((entry): Arrival | [] => {
          if (entry.record === 'head')
            isOwnPast =
              entry.row.task.secret === task.stored.secret && entry.row.task.revision < task.stored.revision;
          if (entry.record === 'classes') names[entry.row.number] = entry.row.name;
          if (entry.record !== 'texts') return [];
          const { role, origin, labels, ...text } = entry.row;
          const given = labels.map(({ class: number, labeller, vendor, guideline, tags, time, kind }) => ({
            ...(kind && { kind }),
            name: number === null ? null : names[number],
            labeller,
            vendor,
            guideline,
            tags,
            time,
          }));

          return {
            ...text,
            line: entry.line,
            origin: origin === 'history' ? 'added' : origin,
            role: isOwnPast ? undefined : KEPT_ROLES.find((kept) => kept === role),
            labels: given,
            standing: text.class === null ? undefined : names[text.class],
          };
        });
      }
    },
  };
}

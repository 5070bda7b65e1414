import leven from 'leven';
import { InputError } from '../base/errors.js';
import { printable, shown } from '../base/shown.js';
import type { TextRow } from '../base/text-row.js';
import { classKey } from '../text/class-key.js';
import type { ClassList } from '../text/class-list.js';

const SKIP = /^(skip|skipped|unsure|not sure|unclear|unknown|idk|(don.?t|do not) know|x|\?+|-+)$/;

/**
 * A label as a labeller typed it: undefined for a skip, and an error for what looks like a slip. Anything
 * else that the model does not know is a class that it lacks, and so one of its mistakes.
 */
export function typedLabel({ label, line }: TextRow, classes: ClassList, file: string): string | undefined {
  if (label === undefined || classes.find(label) >= 0) return label;
  const key = classKey(label);
  if (SKIP.test(key)) return undefined;
  const meant = classes.names.find(
    (name) =>
      classKey(name).startsWith(key) || leven(key, classKey(name)) <= Math.min(2, key.length / 3 + 0.7),
  );
  if (meant === undefined || key === 'other') return label;
  throw new InputError(
    'bad-value',
    `Row ${line} of ${printable(file)} has the label ${shown(label)}, which is not a class but is close to ${shown(meant)}.`,
    'Correct it, or write "other" for a text that fits no class.',
  );
}

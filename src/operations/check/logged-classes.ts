import { InputError } from '../../base/errors.js';
import { printable, shownList } from '../../base/shown.js';
import { count } from '../../base/words.js';
import { MOST_CLASSES } from '../../classifier/examples.js';
import { ClassList } from '../../text/class-list.js';
import type { Survey } from './survey.js';

const OTHER_COLUMNS = 'name other columns with --prediction-column and --label-column';

/** The classes of a logged model: the reference's labels, and all that its log mentions. */
export function loggedClasses(old: Survey, fresh: Survey): ClassList {
  const { examples } = old.examples.length > 0 ? old : fresh;
  const classes = ClassList.of(examples.map(({ label }) => label));
  const labelled = classes.names.slice();
  for (const { sample, source } of [old, fresh]) {
    const logs = sample.flatMap(({ logged }) => logged ?? []);
    const strange = logs.map(({ prediction }) => prediction).filter((name) => classes.find(name) < 0);
    const names = [...new Set(strange)];
    // A few labels can't be expected to name every class.
    const allowed =
      examples.length >= 10 * (labelled.length + names.length) ? logs.length / 2 : logs.length - 0.5;
    if (labelled.length > 1 && logs.length > 0 && strange.length > allowed) {
      const problem = `${printable(source.name)} mostly predicts ${shownList(names)}, but the labels are ${shownList(labelled)}.`;
      throw new InputError('bad-value', problem, `Use the same class names for both, or ${OTHER_COLUMNS}.`);
    }
    for (const { prediction, scores = {} } of logs)
      for (const name of [prediction, ...Object.keys(scores)]) classes.add(name);
  }
  if (classes.size <= MOST_CLASSES) return classes;
  const problem = `The labels and logged predictions name over ${count(MOST_CLASSES, 'class', 'classes')}.`;
  throw new InputError('over-limit', problem, `Merge some, or ${OTHER_COLUMNS}.`);
}

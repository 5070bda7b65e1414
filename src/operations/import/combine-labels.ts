import { groupBy } from '../../base/group-by.js';
import { combineVotes } from '../../labelling/dawid-skene.js';
import { isContested, rulingAmong, type Vote, voterOf, votesAmong } from '../../labelling/settle-labels.js';
import { lastNumber } from '../../store/bulk.js';
import { labelledTwice, labelsOf } from '../../store/labels.js';
import { countAtMost, updateTexts } from '../../store/texts.js';
import type { Task } from '../workspace/task.js';

// With fewer, nothing can be learned of who errs how, and the majority stands.
const FEWEST_TO_LEARN = 50;
const MOST_RARE = 200;

/** Settles every text whose votes differ, and that has no ruling, by Dawid-Skene. Anchors and rulings teach it who is reliable. */
export async function combineLabels(task: Task): Promise<void> {
  const { classes } = task;
  const texts = await labelledTwice(task);
  const labels = await labelsOf(
    task,
    texts.map(({ number }) => number),
  );
  const voted = texts.flatMap((text) => {
    const own = labels.get(text.number) ?? [];
    const isAnchor = text.role === 'anchor';
    const votes: Vote[] = isAnchor ? own.filter(({ kind }) => kind === 'check') : votesAmong(own);
    const ballots = votes.flatMap((vote) =>
      vote.class === null
        ? []
        : { labeller: voterOf(vote) ?? vote.vendor, label: classes.indexOf(vote.class) },
    );
    const known = isAnchor ? (text.class ?? undefined) : rulingAmong(own);
    if (ballots.length < (known === undefined ? 2 : 1)) return [];
    return {
      text,
      ballots,
      known: known === undefined ? undefined : classes.indexOf(known),
      isOpen: !isAnchor && isContested(own),
    };
  });
  if (voted.length < FEWEST_TO_LEARN) return;
  const combined = combineVotes(
    voted.map(({ ballots }) => ballots),
    classes.size,
    voted.map(({ known }) => known),
  );
  const changed = voted.flatMap(({ text, isOpen }, at) =>
    isOpen && classes.indexOf(text.class ?? 0) !== combined[at] ? { ...text, index: combined[at] } : [],
  );
  for (const [index, own] of groupBy(changed, ({ index }) => index))
    await updateTexts(
      task,
      own.map(({ number }) => number),
      { class: classes.numberAt(index) },
    );
}

/** Whether a class has under a tenth of an even share of the labels. */
export async function isRare(task: Task, number: number): Promise<boolean> {
  const { classes } = task;
  const enough = Math.min(MOST_RARE, Math.floor((await lastNumber(task, 'labels')) / classes.size / 10));
  const same = classes.records.flatMap((own) =>
    classes.indexOf(own.number) === classes.indexOf(number) ? own.number : [],
  );
  return same.length === 0 || (await countAtMost(task, { roles: ['train'], classes: same }, enough)) < enough;
}

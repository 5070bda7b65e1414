import { onTestFinished } from 'vitest';
import { comicReviews, LAST_MONTH, STEADY_YEAR } from '../../src/demo/comic-reviews.js';
import { openWorkspace } from '../../src/index.js';

export const DAY = 86_400_000;

/** Synthetic reviews that arrive over the four weeks of one month of 2026, counted from 0. */
export function month(number, count, { drifted = false } = {}) {
  const reviews = comicReviews({ ...(drifted ? LAST_MONTH : STEADY_YEAR), count, seed: 100 + number });
  return reviews.map(({ text, label, item }, at) => ({
    id: `m${number}-${at}`,
    text,
    label,
    item,
    time: new Date(Date.UTC(2026, number, 1) + Math.floor((at * 28 * DAY) / count)).toISOString(),
  }));
}

export const history = (count = 400) => month(-1, count);

export async function opened(location, options?) {
  const workspace = await openWorkspace(location, options);
  onTestFinished(() => workspace.close());
  return workspace;
}

/** A workspace with the task "t". */
export async function started(empty, options = {}) {
  const workspace = await opened(await empty());
  await workspace.init('t', { from: history(), encoder: 'none', ...options });
  return workspace;
}

export function filled(batch, truth) {
  const labels = new Map(truth.map(({ id, label }) => [id, label]));
  return batch.map((row) => ({ ...row, label: labels.get(row.id) }));
}

/** Draws a batch, and labels it from `truth`. */
export async function labelBatch(workspace, truth, options) {
  const batch = await workspace.sample('t', options);
  return { ...batch, imported: await workspace.import('t', filled(batch.rows, truth), { defer: true }) };
}

/** A text of the history, so that a model of it is sure of the class. */
export const clearly = (label) =>
  history().findLast((row) => row.label === label && row.text.length > 120).text;

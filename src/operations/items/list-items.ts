import { InputError } from '../../base/errors.js';
import { shown, shownList } from '../../base/shown.js';
import { countTexts, itemsOf } from '../../store/texts.js';

import { pageOf } from '../fields.js';
import type { ItemList, ListItemsInput } from '../items.js';
import type { WorkspaceContext } from '../operation.js';
import { openTask, resultOn, type Task } from '../workspace/task.js';

export async function listItems(input: ListItemsInput, context: WorkspaceContext): Promise<ItemList> {
  const task = await openTask(input.task, context);
  const [items, nextCursor] = pageOf(await itemsLike(task, input.search ?? ''), input);
  return { ...resultOn(task), items, nextCursor };
}

/** `Café Noir` and `cafe_noir` are one name. */
const bare = (name: string) =>
  name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]|[^\p{L}\p{M}\p{N}]/gu, '');

async function itemsLike(task: Task, search: string): Promise<ItemList['items']> {
  const [items, part] = [await itemsOf(task), bare(search)];
  return items
    .filter(({ item }) => !search || (part ? bare(item).includes(part) : item.includes(search)))
    .sort((a, b) => b.texts - a.texts || (a.item < b.item ? -1 : 1));
}

/** The item as its texts spell it. */
export async function findItem(task: Task, given: string): Promise<string> {
  if ((await countTexts(task, { item: given })).texts > 0) return given;
  const alike = (await itemsLike(task, given)).map(({ item }) => item);
  const same = alike.filter((item) => bare(item) === bare(given));
  if (same.length === 1) return same[0];
  throw new InputError(
    'not-found',
    `No text is about the item ${shown(given)}.`,
    alike.length > 0
      ? `Did you mean ${shownList(alike.slice(0, 5))}?`
      : 'List the items to see those that texts name in their "item" column.',
  );
}

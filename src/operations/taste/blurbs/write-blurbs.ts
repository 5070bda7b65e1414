import { InputError } from '../../../base/errors.js';
import type { OnProgress } from '../../../base/progress.js';
import type { TasteItem } from '../../../base/taste-event.js';
import { LlmLine } from '../../../llm/llm-line.js';
import { topOf } from '../../../stats/top-list.js';
import { inGroups } from '../../../store/bulk.js';
import { findItems } from '../../../store/taste/catalogues.js';
import { latestSlates } from '../../../store/taste/slates.js';
import { addBlurb, findBlurbs } from '../../../store/taste/versions.js';
import { blurbIn, blurbPrompt, FAITHFUL, judgePrompt, scoreIn } from '../../../taste/blurb-prompts.js';
import type { Slate } from '../../../taste/slate.js';
import type { WorkspaceContext } from '../../operation.js';
import { type Catalogue, openCatalogue, resultOn, tasteCommand } from '../catalogue.js';
import { liveCounter } from '../counter.js';
import { templatesInUse } from './shown-blurbs.js';
import { chosenTemplate, type Template } from './templates.js';

const [AT_ONCE, TIMEOUT_MS, SLATES] = [4, 120_000, 1000];

export type Draft = { item: string; text: string; score: number } | { failure: string };

/** Writes a blurb for each item, unless `given` has one, and has the judge score it. */
export function draft(
  { template, writer, judge }: Pick<Template, 'template' | 'writer' | 'judge'>,
  items: readonly TasteItem[],
  onProgress?: OnProgress,
  given = new Map<string, string>(),
): Promise<Draft[]> {
  const [writing, judging] = [writer, judge].map((settings) => new LlmLine(settings, AT_ONCE, TIMEOUT_MS));
  const one = async (item: TasteItem): Promise<Draft> => {
    const failure = writing.resting ?? judging.resting;
    if (failure) return { failure };
    const reply = given.has(item.id)
      ? { text: given.get(item.id) as string }
      : await writing.complete(blurbPrompt(template, item));
    if ('failure' in reply) return reply;
    const text = blurbIn(reply.text);
    if (text === undefined) return { item: item.id, text: '', score: 1 };
    const verdict = await judging.complete(judgePrompt(text, item));
    if ('failure' in verdict) return verdict;
    const score = scoreIn(verdict.text);
    return score === undefined
      ? { failure: 'the judge gave no score from 1 to 5' }
      : { item: item.id, text, score };
  };
  let done = 0;
  return Promise.all(
    items.map(async (item) => {
      const made = (await writing.inTurn(() => one(item))) as Draft;
      onProgress?.({ step: 'Writing and judging blurbs', done: ++done, total: items.length });
      return made;
    }),
  );
}

/** The items that have something to write from: those of the latest slates, and then the most popular. */
export async function itemsToDescribe(
  catalogue: Catalogue,
  limit: number,
  lackedBy?: number,
): Promise<TasteItem[]> {
  const { shelf, heat } = (await liveCounter(catalogue)).recommender.scene;
  const scores = Float32Array.from(heat);
  for (const { slots } of await latestSlates<Slate>(catalogue, { limit: SLATES }))
    for (const { item } of slots) scores[shelf.find(item) ?? -1]++;
  const found: TasteItem[] = [];
  for (const some of inGroups(topOf(scores, shelf.size, (item) => shelf.shown[item] > 0))) {
    if (found.length >= limit) break;
    const ids = some.map((item) => shelf.items[item].id);
    const written = new Set(
      (await findBlurbs(catalogue, ids)).flatMap(({ item, template }) => (template === lackedBy ? item : [])),
    );
    const items = await findItems(catalogue, ids);
    found.push(
      ...ids.flatMap((id) => items.get(id) ?? []).filter(({ id, text }) => text && !written.has(id)),
    );
  }
  return found.slice(0, limit);
}

export async function writeDueBlurbs(catalogue: Catalogue, limit: number) {
  const drafts: Draft[] = [];
  for (const version of templatesInUse(catalogue)) {
    const template = await chosenTemplate(catalogue, version);
    for (const some of inGroups(await itemsToDescribe(catalogue, limit, version), 50)) {
      const made = await draft(template, some, catalogue.onProgress);
      for (const own of made) if ('score' in own) await addBlurb(catalogue, { ...own, template: version });
      drafts.push(...made);
      if (made.every((own) => 'failure' in own)) break;
    }
  }
  const failures = drafts.flatMap((own) => ('failure' in own ? own.failure : []));
  if (failures.length > 0 && failures.length === drafts.length)
    throw new InputError(
      'unavailable',
      `No blurb could be written: ${failures[0]}.`,
      'Check the LLM, and try again.',
    );
  const withheld = drafts.filter((own) => 'score' in own && own.score < FAITHFUL).length;
  return { written: drafts.length - failures.length - withheld, withheld, failed: failures.length };
}

export async function writeBlurbs(
  { catalogue: name, limit }: { catalogue: string; limit: number },
  context: WorkspaceContext,
) {
  const catalogue = await openCatalogue(name, context);
  if (templatesInUse(catalogue).length === 0)
    throw new InputError(
      'conflict',
      'Blurbs are off.',
      `Turn them on with: ${tasteCommand(catalogue, 'blurbs set', [], { model: 'NAME', url: 'URL' })}`,
    );
  return { ...resultOn(name), ...(await writeDueBlurbs(catalogue, limit)) };
}

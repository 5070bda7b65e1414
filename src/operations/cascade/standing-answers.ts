import { type Ruling, route } from '../../classifier/cascade/route.js';
import { latestAnswers } from '../../store/answers.js';
import type { Text } from '../workspace/texts.js';
import type { Cascade } from './cascade.js';

export interface Standing extends Ruling {
  isServed: boolean;
  confidence?: number;
}

/** Each text's answer as it was served, by `version` if one is given. Any other text gets today's, with no LLM. */
export async function standingAnswers(
  cascade: Cascade,
  texts: readonly Text[],
  version?: number,
): Promise<Standing[]> {
  const { task, policy } = cascade;
  const served = await latestAnswers(
    task,
    texts.map(({ stored }) => stored.number),
    version,
  );
  const seen = await cascade.seeStored(texts.filter(({ stored }) => !served.has(stored.number)));
  let next = 0;
  return texts.map(({ stored }) => {
    const found = served.get(stored.number);
    if (!found)
      return { confidence: seen[next].answer?.confidence, ...route(seen[next++], policy), isServed: false };
    const index = found.class === null ? undefined : task.classes.indexOf(found.class);
    return { tier: found.tier, index, confidence: found.confidence ?? undefined, isServed: true };
  });
}

import { isLlmTier } from '../../base/tiers.js';
import { type Ruling, route } from '../../classifier/cascade/route.js';
import { latestAnswers } from '../../store/answers.js';
import type { Text } from '../workspace/texts.js';
import type { Cascade } from './cascade.js';

export interface Standing {
  /** What the rules and the live model say today. */
  today: Ruling;
  /** Its latest answer, if it has had one. */
  served?: Ruling;
}

export async function standingAnswers(cascade: Cascade, texts: readonly Text[]): Promise<Standing[]> {
  const { task, policy } = cascade;
  const [answers, seen] = [
    await latestAnswers(
      task,
      texts.map(({ stored }) => stored.number),
    ),
    await cascade.seeStored(texts),
  ];
  return texts.map(({ stored }, at) => {
    const found = answers.get(stored.number);
    const served = found && {
      tier: found.tier,
      index: found.class === null ? undefined : task.classes.indexOf(found.class),
    };
    return { today: route(seen[at], policy), served };
  });
}

/** Today's answer; or where that abstains, what an LLM said when the text was served. */
export function withLlm({ today, served }: Standing): number | undefined {
  return today.index ?? (isLlmTier(served?.tier) ? served.index : undefined);
}

/** Whether an LLM has seen nearly all the texts that today's model leaves open, so that its answers are a fair part. */
export function wentToLlm(answers: readonly Standing[]): boolean {
  const open = answers.filter(({ today }) => today.index === undefined && today.reason !== 'empty');
  return open.filter(({ served }) => isLlmTier(served?.tier)).length >= 0.9 * open.length;
}

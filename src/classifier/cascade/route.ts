import type { Answer } from '../../base/answer.js';
import type { AbstainReason, LlmTier, Tier } from '../../base/tiers.js';
import type { Rule } from './rule.js';

export interface Policy {
  /** The least confidence at which the model answers. */
  threshold: number;
  /** Under this confidence the doubt is for the strong LLM. */
  strongBelow: number;
  llms: readonly LlmTier[];
}

export interface Evidence {
  /** The rule that the text met, with the index of its class if it has one. */
  rule?: Rule & { index?: number };
  answer?: Answer;
  unfit?: 'empty' | 'unfamiliar';
}

/** A tier's last word: the index of a class, or why there is none. */
export interface Ruling {
  tier: Tier;
  index?: number;
  reason?: AbstainReason;
  /** The LLM to ask before settling for that. */
  ask?: LlmTier;
}

/** What the rules and the model make of a text, and which LLM should look at it if they can't answer. */
export function route({ rule, answer, unfit }: Evidence, { threshold, strongBelow, llms }: Policy): Ruling {
  // One LLM takes all the doubts.
  const nearest = (wanted: LlmTier) => (llms.includes(wanted) ? wanted : llms[0]);
  if (rule?.index !== undefined) return { tier: 'rule', index: rule.index };
  if (unfit === 'empty') return { tier: 'model', reason: 'empty' };
  if (rule?.to)
    return { tier: 'rule', reason: 'routed', ask: rule.to === 'abstain' ? undefined : nearest(rule.to) };
  if (unfit || !answer) return { tier: 'model', reason: unfit ?? 'model-failed', ask: nearest('strong-llm') };
  // A log with no confidence shows no doubt.
  const { predicted, confidence = 1 } = answer;
  if (confidence >= threshold) return { tier: 'model', index: predicted };
  return {
    tier: 'model',
    reason: 'doubtful',
    ask: nearest(confidence < strongBelow ? 'strong-llm' : 'cheap-llm'),
  };
}

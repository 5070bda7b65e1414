export const LLM_TIERS = ['cheap-llm', 'strong-llm'] as const;
export type LlmTier = (typeof LLM_TIERS)[number];

/** The steps of the cascade, in the order that a text meets them. */
export const TIERS = ['rule', 'model', ...LLM_TIERS] as const;
export type Tier = (typeof TIERS)[number];

export const isLlmTier = (tier: unknown): tier is LlmTier => LLM_TIERS.some((own) => own === tier);

export const ABSTAIN_REASONS = [
  'empty',
  'unfamiliar',
  'doubtful',
  'routed',
  'model-failed',
  'llm-unsure',
  'llm-invalid',
  'llm-failed',
  'llm-busy',
  'budget-spent',
] as const;
export type AbstainReason = (typeof ABSTAIN_REASONS)[number];

export const MODEL_KINDS = ['built-in', 'logged', 'checkpoint', 'endpoint'] as const;
export type ModelKind = (typeof MODEL_KINDS)[number];

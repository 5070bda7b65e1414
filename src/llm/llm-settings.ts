import { z } from 'zod';

export const PROVIDERS = ['openai-compatible', 'anthropic'] as const;

export const llmSettings = z.object({
  provider: z.enum(PROVIDERS),
  model: z.string(),
  url: z.string(),
  keyVariable: z.string().optional(),
  inputPrice: z.number().describe('For a million tokens.'),
  outputPrice: z.number(),
  maxTokens: z.number(),
});
export type LlmSettings = z.infer<typeof llmSettings>;

export interface Prompt {
  system: string;
  messages: { role: 'user' | 'assistant'; content: string }[];
}

// Room for the markup around a message.
const TOKENS_A_MESSAGE = 16;

/** The most that a call can cost: no tokenizer makes more tokens than there are bytes. */
export function costAtMost(
  { inputPrice, outputPrice, maxTokens }: LlmSettings,
  { system, messages }: Prompt,
): number {
  const tokens = [system, ...messages.map(({ content }) => content)].reduce(
    (total, text) => total + Buffer.byteLength(text) + TOKENS_A_MESSAGE,
    0,
  );
  return (tokens * inputPrice + maxTokens * outputPrice) / 1e6;
}

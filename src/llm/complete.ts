import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { APICallError, generateText, RetryError } from 'ai';
import { fetchDirectly, keyIn, whyUnreached } from '../base/address.js';
import { InputError } from '../base/errors.js';
import { costAtMost, type LlmSettings, type Prompt } from './llm-settings.js';

export type Completion = { cost: number } & ({ text: string } | { failure: string });

const RETRIES = 2;

// The SDK would print to standard output, which holds results.
globalThis.AI_SDK_LOG_WARNINGS ??= false;

function modelOf({ provider, model, url: baseURL, keyVariable }: LlmSettings) {
  const connection = { baseURL, apiKey: keyIn(keyVariable), fetch: fetchDirectly };
  // Given no key, the Anthropic provider would send the one in the environment to any address.
  return provider === 'anthropic'
    ? createAnthropic({ ...connection, apiKey: connection.apiKey ?? 'none' })(model)
    : createOpenAICompatible({ ...connection, name: 'llm' })(model);
}

/** One short reply, retried with back-off within the time. It never throws, and a failure quotes nothing that was sent. */
export async function complete(
  settings: LlmSettings,
  prompt: Prompt,
  timeoutMs: number,
): Promise<Completion> {
  const abortSignal = AbortSignal.timeout(timeoutMs);
  try {
    const { text, usage } = await generateText({
      model: modelOf(settings),
      ...prompt,
      temperature: 0,
      maxOutputTokens: settings.maxTokens,
      maxRetries: RETRIES,
      abortSignal,
    });
    const { inputTokens, outputTokens = settings.maxTokens } = usage;
    const cost = inputTokens
      ? (inputTokens * settings.inputPrice + outputTokens * settings.outputPrice) / 1e6
      : costAtMost(settings, prompt);
    return { text, cost };
  } catch (error) {
    // A call that we gave up on may be billed all the same.
    if (abortSignal.aborted) return { failure: 'it timed out', cost: costAtMost(settings, prompt) };
    return { failure: reasonFor(RetryError.isInstance(error) ? error.lastError : error), cost: 0 };
  }
}

function reasonFor(error: unknown): string {
  if (error instanceof InputError) return error.problem.replace(/^The (.*)\.$/, 'the $1');
  const status = APICallError.isInstance(error) ? error.statusCode : 200;
  if (status === undefined) return whyUnreached(error);
  return status < 300 ? "its reply is not in the provider's format" : `it answered HTTP ${status}`;
}

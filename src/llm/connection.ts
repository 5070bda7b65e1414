import { checkedAddress } from '../base/address.js';
import { InputError } from '../base/errors.js';
import type { LlmSettings } from './llm-settings.js';

const ANTHROPIC = 'https://api.anthropic.com/v1';

type Connection = Pick<LlmSettings, 'provider' | 'url' | 'keyVariable'>;

/** Fills in Anthropic's address and key, which goes to no other address unasked. */
export function connectionOf({ provider, ...given }: Omit<Connection, 'url'> & { url?: string }): Connection {
  const url = given.url ?? (provider === 'anthropic' ? ANTHROPIC : undefined);
  if (!url)
    throw new InputError(
      'usage',
      'An OpenAI-compatible LLM needs an address.',
      'Add --url, as in http://localhost:11434/v1 for Ollama.',
    );
  return {
    provider,
    url: checkedAddress(url).replace(/\/(chat\/completions|messages)?\/?$/, ''),
    keyVariable: given.keyVariable ?? (url === ANTHROPIC ? 'ANTHROPIC_API_KEY' : undefined),
  };
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A loopback server for one test. `reply` gives a JSON body, or a status; it can be replaced. */
export async function fake(reply) {
  const own = { reply, requests: [], mostAtOnce: 0, url: '' };
  let atOnce = 0;
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    const seen = { path: request.url, headers: request.headers, raw, body: JSON.parse(raw) };
    own.requests.push(seen);
    own.mostAtOnce = Math.max(own.mostAtOnce, ++atOnce);
    const answer = await own.reply(seen.body, response);
    atOnce--;
    response.writeHead(typeof answer === 'number' ? answer : 200, {
      'content-type': 'application/json',
      'retry-after-ms': '10',
    });
    response.end(JSON.stringify(typeof answer === 'number' ? { error: { message: `No: ${raw}` } } : answer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  own.url = `http://127.0.0.1:${server.address().port}`;
  return own;
}

export const askedIn = ({ messages }) => JSON.parse(messages.at(-1).content);

/** An OpenAI-compatible LLM that says what `say` makes of the text. Every call takes 100 tokens and gives 2. */
export async function fakeLlm(say) {
  const llm = await fake(async (body, response) => {
    const content = await llm.say(askedIn(body), response);
    const usage = { prompt_tokens: 100, completion_tokens: 2 };
    return typeof content === 'number'
      ? content
      : { choices: [{ message: { role: 'assistant', content }, finish_reason: 'stop' }], usage };
  });
  return Object.assign(llm, { say });
}

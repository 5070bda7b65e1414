import type { CascadeAnswer } from 'stilltrue';
import { shuffled } from './data-folder.js';
import { inWorkspace, TASK } from './scratch-workspace.js';
import { markdown, type Section } from './section.js';

const [TRAINED, ASKED] = [2000, 300];

/** Needs an OpenAI-compatible server, at the address in LLM_URL. */
export const localLlm: Section = async (data, remember) => {
  const { LLM_URL: url, LLM_MODEL: model = 'local' } = process.env;
  if (!url) return 'Skipped, since LLM_URL is not set.';
  const rows = shuffled(
    data.distinct('domains/fdu_mr', 'tweets/semeval_3class').filter(({ label }) => label !== 'neutral'),
    1,
  );
  const traffic = rows.slice(TRAINED, TRAINED + ASKED);
  const table = await remember(model, () =>
    inWorkspace(async (workspace) => {
      await workspace.init(TASK, { from: rows.slice(0, TRAINED), encoder: 'none', llmConcurrency: 1 });
      await workspace.call('setLlm', { task: TASK, tier: 'cheap', model, url });
      const passes = [];
      for (const pass of ['First', 'Again']) {
        const began = performance.now();
        const asked: (CascadeAnswer & { label: string })[] = [];
        for (const { text, label } of traffic) {
          const [answer] = (await workspace.classify(TASK, [text])).answers;
          if (answer.tier === 'cheap-llm') asked.push({ ...answer, label });
        }
        const answered = asked.filter(({ answer }) => answer !== null);
        const right = (field: 'answer' | 'prediction') =>
          answered.filter((own) => own[field] === own.label).length;
        const cached = asked.filter((own) => own.cached).length;
        passes.push([
          pass,
          asked.length,
          cached,
          answered.length,
          right('answer'),
          right('prediction'),
          `${((performance.now() - began) / 1000).toFixed(1)} s`,
        ]);
      }
      return passes;
    }),
  );
  return markdown(
    ['', 'For the LLM', 'From the cache', 'Answered', 'Right', 'The model would have been', 'Time'],
    table,
  );
};

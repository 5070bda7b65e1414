import type { Context } from 'hono';
import { InputError } from '../base/errors.js';
import { shownList } from '../base/shown.js';
import { awaitingAudit } from '../operations/cascade/awaiting-audit.js';
import { classifyOperation } from '../operations/classify.js';
import { parseInput } from '../operations/operation.js';
import { openTask, openTasks } from '../operations/workspace/task.js';
import { checkRole } from '../service/access.js';
import type { Service } from '../service/service.js';
import {
  modelVersion,
  predictRequest,
  readProject,
  setupRequest,
  suggestion,
  textIn,
} from './label-studio.js';
import { type Env, parsed, readJson } from './read-request.js';
import { teiAnswer, teiRequest, textsOf } from './tei.js';

/** Each base serves both protocols, so a client needs only its address. */
export const BASES = ['', '/v1/tasks/{task}'];

type Handler = (context: Context<Env>) => Promise<Response>;

/** TEI's `/predict` and Label Studio's model backend. Neither has a word for a rule or an LLM, so both get the model alone. */
export function otherProtocols(
  service: Service,
  usualTask?: string,
): [method: 'GET' | 'POST', path: string, handler: Handler][] {
  async function nameIn(context: Context<Env>): Promise<string> {
    checkRole('classify', context.get('caller'));
    const named = context.req.param('task') ?? usualTask;
    if (named !== undefined)
      return parsed(classifyOperation.input.pick({ task: true }), { task: named }).task;
    const names = (await openTasks({ workspace: await service.workspace() })).map(({ name }) => name);
    if (names.length === 1) return names[0];
    throw new InputError(
      'conflict',
      names.length === 0 ? 'The workspace has no task.' : `The workspace has the tasks ${shownList(names)}.`,
      'Use /v1/tasks/TASK as the base address, or start the server with --task.',
    );
  }
  const taskIn = async (context: Context<Env>) =>
    openTask(await nameIn(context), { workspace: await service.workspace() });
  const classify = (context: Context<Env>, task: string, texts: string[], record: boolean) =>
    service.call(
      'classify',
      parseInput(classifyOperation.input, { task, texts, record, modelOnly: true }),
      context.get('caller'),
    );

  const predict: Handler = async (context) => {
    const body = await readJson(context);
    if (!('tasks' in body) || 'inputs' in body) {
      const request = parsed(teiRequest, body);
      return context.json(
        teiAnswer(request, await classify(context, await nameIn(context), textsOf(request), true)),
      );
    }
    const [request, task] = [parsed(predictRequest, body), await taskIn(context)];
    const project = await readProject(request.label_config, task.classes.names);
    const texts = request.tasks.map(({ data }) => textIn(project, data));
    // Texts that are being labelled are not traffic.
    const [{ answers }, isBlind] = [
      await classify(context, task.name, texts, false),
      await awaitingAudit(task, texts),
    ];
    const results = answers.map((own, at) =>
      suggestion(project, task.name, isBlind[at] ? { ...own, answer: null, confidence: null } : own),
    );
    return context.json({ results });
  };
  const setup: Handler = async (context) => {
    const [{ schema }, task] = [parsed(setupRequest, await readJson(context)), await taskIn(context)];
    // A new project's config is a bare view, and Label Studio connects before it is filled in.
    if (schema && /<choices/i.test(schema)) await readProject(schema, task.classes.names);
    return context.json({ model_version: modelVersion(task.name, task.live) });
  };
  const webhook: Handler = async (context) => {
    await Promise.all([readJson(context), nameIn(context)]);
    return context.json({ status: 'ignored' });
  };
  return BASES.flatMap((base) => [
    ['POST', `${base}/predict`, predict],
    ['POST', `${base}/setup`, setup],
    ['POST', `${base}/webhook`, webhook],
    ['GET', `${base}/health`, async (context: Context<Env>) => context.json({ status: 'UP' })],
  ]);
}

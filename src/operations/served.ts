import type { z } from 'zod';
import { agreementOperation, suspectsOperation } from './agreement.js';
import {
  addWebhookOperation,
  alertsOperation,
  listWebhooksOperation,
  removeWebhookOperation,
  testWebhookOperation,
} from './alerts.js';
import { answersOperation, cascadeOperation, certifyOperation } from './cascade.js';
import {
  addClassOperation,
  listClassesOperation,
  mergeClassOperation,
  renameClassOperation,
} from './classes.js';
import { classifyOperation } from './classify.js';
import { removeLlmOperation, removeRuleOperation, setLlmOperation, setRuleOperation } from './configure.js';
import {
  cardOperation,
  confirmCausesOperation,
  reviewErrorsOperation,
  showErrorsOperation,
} from './errors.js';
import { exportOperation } from './export.js';
import * as field from './fields.js';
import { gateOperation } from './gate.js';
import { setGuidelinesOperation, showGuidelinesOperation } from './guidelines.js';
import { jobsOperation, logOperation } from './history.js';
import { importOperation } from './import.js';
import { initOperation } from './init.js';
import {
  answerSpotCheckOperation,
  feedbackOperation,
  listItemsOperation,
  removeAspectOperation,
  setAspectOperation,
  spotChecksOperation,
  summariseItemOperation,
} from './items.js';
import { addModelOperation, listModelsOperation, saveModelOperation } from './model.js';
import type { Operation, WorkspaceContext } from './operation.js';
import { promoteOperation, rollbackOperation } from './promote.js';
import {
  answerOperation,
  disputesOperation,
  labellerOperation,
  leaseFileOperation,
  leaseOperation,
  releaseOperation,
  rulingOperation,
  showQueueOperation,
} from './queue.js';
import { retireOperation } from './retire.js';
import { retrainOperation } from './retrain.js';
import { routineOperation } from './routine.js';
import { sampleOperation } from './sample.js';
import { settingsOperation } from './settings.js';
import { type TaskStatus, taskStatus } from './status/status-result.js';
import { statusOperation } from './status.js';
import { tasksOperation } from './tasks.js';
import { TASTE_SERVED } from './taste/served.js';
import { addTokenOperation, listTokensOperation, revokeTokenOperation } from './tokens.js';

/** The same operation, with its one list in pages. */
function paged<In extends z.ZodRawShape, Out extends z.ZodRawShape, Config extends z.core.$ZodObjectConfig>(
  operation: Operation<z.ZodObject<In, Config>, z.ZodObject<Out>, WorkspaceContext>,
  list: keyof Out & string,
) {
  return {
    ...operation,
    input: operation.input.extend(field.paging.shape),
    output: operation.output.extend({ nextCursor: field.nextCursor }),
    async run(input: never, context: WorkspaceContext) {
      const result: Record<string, unknown> = await operation.run(input, context);
      const [entries, nextCursor] = field.pageOf(result[list] as unknown[], input);
      return { ...result, [list]: entries, nextCursor };
    },
  };
}

/** They are other people's texts, with their ids. */
function withoutExamples({ drift, ...status }: TaskStatus): TaskStatus {
  const bare = <Found>(found: Found) => ({ ...found, examples: [] });
  return {
    ...status,
    labels: { ...status.labels, disputed: [], drifting: [] },
    drift: { ...drift, terms: drift.terms.map(bare), clusters: drift.clusters.map(bare) },
  };
}

/** What a server offers, over HTTP and MCP. A command that both reads and writes is split in two. */
export const SERVED = {
  classify: classifyOperation,
  answers: answersOperation,
  cascade: cascadeOperation,
  certify: certifyOperation,
  setLlm: setLlmOperation,
  removeLlm: removeLlmOperation,
  setRule: setRuleOperation,
  removeRule: removeRuleOperation,
  listItems: listItemsOperation,
  summariseItem: summariseItemOperation,
  feedback: feedbackOperation,
  drawSpotChecks: spotChecksOperation,
  answerSpotCheck: answerSpotCheckOperation,
  setAspect: setAspectOperation,
  removeAspect: removeAspectOperation,
  queue: showQueueOperation,
  lease: leaseOperation,
  answer: answerOperation,
  leaseFile: leaseFileOperation,
  release: releaseOperation,
  disputes: disputesOperation,
  ruling: rulingOperation,
  setLabeller: labellerOperation,
  agreement: agreementOperation,
  suspects: suspectsOperation,
  errors: showErrorsOperation,
  reviewErrors: reviewErrorsOperation,
  confirmCauses: confirmCausesOperation,
  card: cardOperation,
  tasks: paged(tasksOperation, 'tasks'),
  init: initOperation,
  import: importOperation,
  export: exportOperation,
  status: {
    ...statusOperation,
    input: statusOperation.input.extend({ task: field.task }),
    output: taskStatus,
    redact: withoutExamples,
  },
  sample: sampleOperation,
  retire: retireOperation,
  retrain: retrainOperation,
  gate: gateOperation,
  promote: promoteOperation,
  rollback: rollbackOperation,
  addModel: addModelOperation,
  listModels: paged(listModelsOperation, 'versions'),
  saveModel: saveModelOperation,
  settings: {
    ...settingsOperation,
    description: "Show a task's settings.",
    access: 'read' as const,
    input: settingsOperation.input.pick({ task: true }),
  },
  changeSettings: { ...settingsOperation, description: 'Change the settings that are given.' },
  guidelines: showGuidelinesOperation,
  setGuidelines: setGuidelinesOperation,
  listClasses: paged(listClassesOperation, 'classes'),
  addClass: addClassOperation,
  renameClass: renameClassOperation,
  mergeClass: mergeClassOperation,
  log: paged(logOperation, 'events'),
  alerts: paged(alertsOperation, 'alerts'),
  routine: routineOperation,
  jobs: paged(
    {
      ...jobsOperation,
      description: 'List the running and recent jobs.',
      access: 'read',
      input: jobsOperation.input.omit({ cancel: true }),
    },
    'jobs',
  ),
  cancelJob: {
    ...jobsOperation,
    description: 'Stop a job.',
    input: jobsOperation.input.extend({ cancel: field.name("The job's id.") }),
  },
  addWebhook: addWebhookOperation,
  listWebhooks: paged(listWebhooksOperation, 'webhooks'),
  testWebhook: testWebhookOperation,
  removeWebhook: removeWebhookOperation,
  addToken: addTokenOperation,
  listTokens: paged(listTokensOperation, 'tokens'),
  revokeToken: revokeTokenOperation,
  ...TASTE_SERVED,
};

export type Served = typeof SERVED;
export type ServedName = keyof Served;
export type InputOf<Name extends ServedName> = z.input<Served[Name]['input']>;
export type OutputOf<Name extends ServedName> = z.output<Served[Name]['output']>;

/** Any one of them, where it does not matter which. */
export const servedOperation = (name: ServedName) =>
  SERVED[name] as unknown as Operation<z.ZodObject, z.ZodObject, WorkspaceContext>;

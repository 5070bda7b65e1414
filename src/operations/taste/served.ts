import {
  listBlurbsOperation,
  setBlurbsOperation,
  useBlurbsOperation,
  writeBlurbsOperation,
} from './blurbs.js';
import { onCatalogue } from './define.js';
import { evaluateTasteOperation, replayOperation, tasteStatusOperation } from './evidence.js';
import * as serving from './serving.js';
import * as taste from './taste-fields.js';
import * as upkeep from './upkeep.js';

const { recommendManyOperation: many } = serving;
const batch = onCatalogue(many, 'at', 'user');
const settings = upkeep.catalogueSettingsOperation;

/** What a server offers of catalogues. Looking back to a moment reads the whole log, so requests can't. */
export const TASTE_SERVED = {
  recommend: serving.recommendOperation,
  recommendMany: {
    ...batch,
    description: 'Make a slate for each of up to 1,000 users, and log them.',
    pace: undefined,
    input: batch.input.extend({
      users: taste.user.array().min(1).max(1000).readonly().describe("The users' ids."),
    }),
  },
  rerank: onCatalogue(serving.rerankOperation, 'at'),
  similar: onCatalogue(serving.similarOperation, 'at'),
  record: serving.recordOperation,
  profile: onCatalogue(serving.profileOperation, 'at'),
  reanchor: serving.reanchorOperation,
  eraseUser: {
    ...upkeep.eraseUserOperation,
    input: upkeep.eraseUserOperation.input.omit({ users: true }).extend({ user: taste.user }),
  },
  slates: upkeep.slatesOperation,
  catalogues: upkeep.cataloguesOperation,
  importCatalogue: upkeep.importCatalogueOperation,
  refreshCatalogue: upkeep.refreshOperation,
  catalogueStatus: onCatalogue(tasteStatusOperation),
  replay: onCatalogue(replayOperation),
  evaluateCatalogue: onCatalogue(evaluateTasteOperation),
  trainRanker: upkeep.trainRankerOperation,
  gateRanker: upkeep.gateRankerOperation,
  promoteRanker: upkeep.promoteRankerOperation,
  rollbackRanker: upkeep.rollbackRankerOperation,
  split: upkeep.splitOperation,
  catalogueLog: upkeep.catalogueLogOperation,
  catalogueSettings: {
    ...settings,
    description: "Show a catalogue's settings.",
    access: 'read' as const,
    input: settings.input.pick({ catalogue: true }),
  },
  changeCatalogueSettings: { ...settings, description: "Change a catalogue's settings that are given." },
  listBlurbs: listBlurbsOperation,
  setBlurbs: setBlurbsOperation,
  useBlurbs: useBlurbsOperation,
  writeBlurbs: writeBlurbsOperation,
};

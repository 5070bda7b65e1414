import type { ServedName } from '../operations/served.js';

// The client reads this table too, so it imports nothing that runs.

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** Where each operation is, by heading. A field in braces comes from the path; the rest from the body or the query. */
export const SECTIONS = {
  Classifying: {
    classify: 'POST /v1/tasks/{task}/classify',
    answers: 'GET /v1/tasks/{task}/answers',
    cascade: 'GET /v1/tasks/{task}/cascade',
    certify: 'POST /v1/tasks/{task}/certify',
    setLlm: 'PUT /v1/tasks/{task}/llms/{tier}',
    removeLlm: 'DELETE /v1/tasks/{task}/llms/{tier}',
    setRule: 'PUT /v1/tasks/{task}/rules/{name}',
    removeRule: 'DELETE /v1/tasks/{task}/rules/{name}',
  },
  Items: {
    listItems: 'GET /v1/tasks/{task}/items',
    summariseItem: 'GET /v1/tasks/{task}/items/{item}',
    feedback: 'POST /v1/tasks/{task}/items/{item}/feedback',
    drawSpotChecks: 'POST /v1/tasks/{task}/spot-checks',
    answerSpotCheck: 'PUT /v1/tasks/{task}/spot-checks/{check}',
    setAspect: 'PUT /v1/tasks/{task}/aspects/{name}',
    removeAspect: 'DELETE /v1/tasks/{task}/aspects/{name}',
  },
  Labelling: {
    queue: 'GET /v1/tasks/{task}/queue',
    lease: 'POST /v1/tasks/{task}/queue/lease',
    answer: 'PUT /v1/tasks/{task}/queue/tickets/{ticket}',
    release: 'POST /v1/tasks/{task}/queue/release',
    leaseFile: 'POST /v1/tasks/{task}/queue/export',
    disputes: 'GET /v1/tasks/{task}/disputes',
    ruling: 'POST /v1/tasks/{task}/rulings',
    setLabeller: 'PATCH /v1/tasks/{task}/labellers/{name}',
    agreement: 'GET /v1/tasks/{task}/agreement',
    suspects: 'POST /v1/tasks/{task}/suspects',
    errors: 'GET /v1/tasks/{task}/errors',
    reviewErrors: 'POST /v1/tasks/{task}/errors/review',
    confirmCauses: 'POST /v1/tasks/{task}/errors/confirm',
    card: 'GET /v1/tasks/{task}/card',
  },
  Tasks: {
    tasks: 'GET /v1/tasks',
    init: 'POST /v1/tasks',
    status: 'GET /v1/tasks/{task}/status',
    import: 'POST /v1/tasks/{task}/import',
    sample: 'POST /v1/tasks/{task}/sample',
    retire: 'POST /v1/tasks/{task}/retire',
    export: 'POST /v1/tasks/{task}/export',
    settings: 'GET /v1/tasks/{task}/settings',
    changeSettings: 'PATCH /v1/tasks/{task}/settings',
    guidelines: 'GET /v1/tasks/{task}/guidelines',
    setGuidelines: 'PUT /v1/tasks/{task}/guidelines',
    listClasses: 'GET /v1/tasks/{task}/classes',
    addClass: 'POST /v1/tasks/{task}/classes',
    renameClass: 'POST /v1/tasks/{task}/classes/{name}/rename',
    mergeClass: 'POST /v1/tasks/{task}/classes/{name}/merge',
    log: 'GET /v1/tasks/{task}/log',
    alerts: 'GET /v1/tasks/{task}/alerts',
  },
  Models: {
    listModels: 'GET /v1/tasks/{task}/models',
    addModel: 'POST /v1/tasks/{task}/models',
    saveModel: 'POST /v1/tasks/{task}/models/save',
    retrain: 'POST /v1/tasks/{task}/retrain',
    gate: 'POST /v1/tasks/{task}/gate',
    promote: 'POST /v1/tasks/{task}/promote',
    rollback: 'POST /v1/tasks/{task}/rollback',
  },
  Recommending: {
    recommend: 'POST /v1/catalogues/{catalogue}/recommend',
    recommendMany: 'POST /v1/catalogues/{catalogue}/recommend-many',
    rerank: 'POST /v1/catalogues/{catalogue}/rerank',
    similar: 'POST /v1/catalogues/{catalogue}/similar',
    record: 'POST /v1/catalogues/{catalogue}/events',
    profile: 'GET /v1/catalogues/{catalogue}/users/{user}',
    reanchor: 'POST /v1/catalogues/{catalogue}/users/{user}/reanchor',
    eraseUser: 'DELETE /v1/catalogues/{catalogue}/users/{user}',
    slates: 'GET /v1/catalogues/{catalogue}/slates',
  },
  Catalogues: {
    catalogues: 'GET /v1/catalogues',
    importCatalogue: 'POST /v1/catalogues/{catalogue}/import',
    refreshCatalogue: 'POST /v1/catalogues/{catalogue}/refresh',
    catalogueStatus: 'GET /v1/catalogues/{catalogue}/status',
    replay: 'GET /v1/catalogues/{catalogue}/replay',
    evaluateCatalogue: 'GET /v1/catalogues/{catalogue}/evaluation',
    trainRanker: 'POST /v1/catalogues/{catalogue}/train',
    gateRanker: 'POST /v1/catalogues/{catalogue}/gate',
    promoteRanker: 'POST /v1/catalogues/{catalogue}/promote',
    rollbackRanker: 'POST /v1/catalogues/{catalogue}/rollback',
    split: 'POST /v1/catalogues/{catalogue}/split',
    catalogueLog: 'GET /v1/catalogues/{catalogue}/log',
    catalogueSettings: 'GET /v1/catalogues/{catalogue}/settings',
    changeCatalogueSettings: 'PATCH /v1/catalogues/{catalogue}/settings',
    listBlurbs: 'GET /v1/catalogues/{catalogue}/blurbs',
    setBlurbs: 'POST /v1/catalogues/{catalogue}/blurbs',
    useBlurbs: 'POST /v1/catalogues/{catalogue}/blurbs/use',
    writeBlurbs: 'POST /v1/catalogues/{catalogue}/blurbs/write',
  },
  'The workspace': {
    routine: 'POST /v1/routine',
    jobs: 'GET /v1/jobs',
    cancelJob: 'DELETE /v1/jobs/{cancel}',
    listWebhooks: 'GET /v1/webhooks',
    addWebhook: 'POST /v1/webhooks',
    testWebhook: 'POST /v1/webhooks/{id}/test',
    removeWebhook: 'DELETE /v1/webhooks/{id}',
    listTokens: 'GET /v1/tokens',
    addToken: 'POST /v1/tokens',
    revokeToken: 'DELETE /v1/tokens/{name}',
  },
} satisfies Record<string, { [Name in ServedName]?: `${Method} /v1/${string}` }>;

export interface Route {
  name: ServedName;
  section: string;
  method: Method;
  path: string;
  inPath: string[];
  hasBody: boolean;
}

export const ROUTES: Route[] = Object.entries(SECTIONS).flatMap(([section, routes]) =>
  Object.entries(routes).map(([name, route]) => {
    const [method, path] = route.split(' ') as [Method, string];
    const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, field]) => field);
    return {
      name: name as ServedName,
      section,
      method,
      path,
      inPath,
      hasBody: method !== 'GET' && method !== 'DELETE',
    };
  }),
);

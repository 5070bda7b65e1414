import { z } from 'zod';
import { PACKAGE } from '../base/package.js';
import { servedOperation } from '../operations/served.js';
import { reachingFields } from '../service/access.js';
import { KEY_HOURS } from '../service/idempotency.js';
import { MEANINGS } from './failures.js';
import { predictRequest, predictResponse, setupRequest } from './label-studio.js';
import { BASES } from './other-protocols.js';
import { ROUTES, type Route } from './routes.js';
import { teiRequest, teiResponse } from './tei.js';

export type Schema = z.core.JSONSchema.JSONSchema;

export interface Described {
  operationId: string;
  summary: string;
  description?: string;
  tags: string[];
  security?: object[];
  parameters: { name: string; in: string; required: boolean; description?: string; schema: Schema }[];
  requestBody?: { required: boolean; content: Content };
  responses: Record<string, { description?: string; content?: Content; $ref?: string }>;
}
type Content = Record<string, { schema: Schema }>;

export const IDEMPOTENCY_KEY = /^[!-~]{1,255}$/;

/** Results may gain fields, so none is closed. What only a program can pass, such as a model's bytes, is left out. */
function schemaOf(schema: z.ZodType, io: 'input' | 'output'): Schema {
  const { $schema, ...json } = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    override({ jsonSchema }) {
      for (const ours of ['readOnly', 'placeholder', 'group', 'fallback', 'reach', 'harmless'])
        delete jsonSchema[ours];
      if (io === 'output' && jsonSchema.additionalProperties === false)
        delete jsonSchema.additionalProperties;
    },
  });
  const tidy = (key: string, value: unknown) =>
    key === 'anyOf' && Array.isArray(value) ? value.filter((own) => Object.keys(own).length > 0) : value;
  return JSON.parse(JSON.stringify(json, tidy));
}

const asJson = (schema: Schema): Content => ({ 'application/json': { schema } });
const failures = (prefix = '') =>
  Object.fromEntries(
    Object.keys(MEANINGS).map((status) => [status, { $ref: `#/components/responses/${prefix}${status}` }]),
  );
const failuresAs = (schema: z.ZodType, prefix = '') =>
  Object.entries(MEANINGS).map(([status, description]) => [
    `${prefix}${status}`,
    { description, content: asJson(schemaOf(schema, 'output')) },
  ]);

function describeRoute({ name, section, inPath, hasBody }: Route): Described {
  const { description: summary, access, roles = [], needsToken, input, output } = servedOperation(name);
  const { properties = {}, required = [] } = schemaOf(input, 'input');
  const fields = Object.entries(properties) as [string, Schema][];
  const parameters: Described['parameters'] = fields
    .filter(([field]) => !hasBody || inPath.includes(field))
    .map(([field, schema]) => ({
      name: field,
      in: inPath.includes(field) ? 'path' : 'query',
      required: required.includes(field),
      description: schema.description,
      schema,
    }));
  if (access === 'write')
    parameters.push({
      name: 'Idempotency-Key',
      in: 'header',
      required: false,
      description: `Sent again within ${KEY_HOURS} hours, the request gets its first result and changes nothing.`,
      schema: { type: 'string', pattern: IDEMPOTENCY_KEY.source },
    });
  const inBody = required.filter((field) => !inPath.includes(field));
  const body: Schema = {
    type: 'object',
    properties: Object.fromEntries(fields.filter(([field]) => !inPath.includes(field))),
    required: inBody,
    additionalProperties: false,
  };
  const reaching = reachingFields(name)
    .map(({ field }) => field)
    .join(', ');
  const caution = needsToken
    ? " It always takes an admin's token."
    : reaching && ` A file or an address in ${reaching} always takes an admin's token.`;
  return {
    operationId: name,
    summary,
    description: `For: ${['admin', ...roles].join(', ')}.${caution}`,
    tags: [section],
    parameters,
    requestBody: hasBody ? { required: inBody.length > 0, content: asJson(body) } : undefined,
    responses: {
      200: { description: 'The result.', content: asJson(schemaOf(output, 'output')) },
      ...failures(),
    },
  };
}

function describeOthers(base: string): [string, string, Described][] {
  const describe = (id: string, summary: string, reply: z.ZodType, request?: z.ZodType): Described => ({
    operationId: base ? `${id}ForTask` : id,
    summary,
    tags: ['TEI and Label Studio'],
    security: request ? undefined : [],
    parameters: base
      ? [
          {
            name: 'task',
            in: 'path',
            required: true,
            schema: { type: 'string', minLength: 1, maxLength: 1000 },
          },
        ]
      : [],
    requestBody: request && { required: id === 'predict', content: asJson(schemaOf(request, 'input')) },
    responses: {
      200: { description: 'The result.', content: asJson(schemaOf(reply, 'output')) },
      ...failures(id === 'predict' ? 'tei' : ''),
    },
  });
  const status = z.object({ status: z.string() });
  return [
    [
      `${base}/predict`,
      'post',
      describe(
        'predict',
        "The live model's scores for TEI's clients, or its suggestions for Label Studio.",
        z.union([teiResponse, predictResponse]),
        z.union([teiRequest, predictRequest]),
      ),
    ],
    [
      `${base}/setup`,
      'post',
      describe(
        'setup',
        "Check a Label Studio project's config.",
        z.object({ model_version: z.string() }),
        setupRequest,
      ),
    ],
    [
      `${base}/webhook`,
      'post',
      describe('webhook', "Acknowledge Label Studio's events. They change nothing.", status, z.object({})),
    ],
    [`${base}/health`, 'get', describe('health', 'Tell Label Studio that the backend is up.', status)],
  ];
}

function describeUpkeep(): [string, string, Described][] {
  const describe = (operationId: string, summary: string, content: Content): Described => ({
    operationId,
    summary,
    tags: ['The server'],
    parameters: [],
    responses: { 200: { description: 'The result.', content }, ...failures() },
  });
  return [
    [
      '/healthz',
      'get',
      {
        ...describe(
          'healthz',
          'Tell that the server is up.',
          asJson(schemaOf(z.object({ status: z.literal('ok') }), 'output')),
        ),
        security: [],
      },
    ],
    [
      '/metrics',
      'get',
      describe('metrics', 'Counts, timings and quality, for Prometheus.', {
        'text/plain': { schema: { type: 'string' } },
      }),
    ],
  ];
}

export function openApiDocument() {
  const paths: Record<string, Record<string, Described>> = {};
  const ours = ROUTES.map((route): [string, string, Described] => [
    route.path,
    route.method.toLowerCase(),
    describeRoute(route),
  ]);
  for (const [path, method, described] of [...ours, ...BASES.flatMap(describeOthers), ...describeUpkeep()])
    paths[path] = { ...paths[path], [method]: described };
  const error = z.object({
    error: z.object({
      code: z.string().describe('For programs.'),
      message: z.string().describe('The cause, and the next step.'),
    }),
  });
  return {
    openapi: '3.1.0',
    info: { title: 'Stilltrue', version: PACKAGE.version, description: PACKAGE.description },
    security: [{ token: [] }, {}],
    paths,
    components: {
      securitySchemes: {
        token: {
          type: 'http',
          scheme: 'bearer',
          description: 'From "stilltrue token add". Not needed on loopback until the first is made.',
        },
      },
      responses: Object.fromEntries([
        ...failuresAs(error),
        ...failuresAs(z.object({ error: z.string(), error_type: z.string() }), 'tei'),
      ]),
    },
  };
}

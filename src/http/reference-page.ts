import { type Content, html } from '../report/html.js';
import { page } from '../report/page.js';
import { badge, small, table } from '../report/parts.js';
import { MEANINGS } from './failures.js';
import type { Described, openApiDocument, Schema } from './openapi.js';

const DEEPEST = 2;

const optionsOf = (schema: Schema): Schema[] =>
  (schema.anyOf as Schema[] | undefined)?.flatMap(optionsOf) ?? [schema];
const isEstimate = ({ properties = {} }: Schema) => 'basis' in properties && 'low' in properties;

function typeOf(schema: Schema): string {
  const names = optionsOf(schema).flatMap((own) => {
    if (own.enum || 'const' in own) return (own.enum ?? [own.const]).map((value) => JSON.stringify(value));
    if (own.type === 'array')
      return typeOf(own.items as Schema)
        .replace(/^.* .*$/, '($&)')
        .concat('[]');
    return isEstimate(own) ? 'estimate' : (own.type ?? 'any');
  });
  return [...new Set(names)].join(' | ');
}

/** A row for each field, and for the fields inside it. */
function rowsOf(schema: Schema, prefix = '', depth = 0): Content[][] {
  return optionsOf(schema).flatMap((own): Content[][] => {
    if (own.type === 'array') return rowsOf(own.items as Schema, prefix.replace(/\.?$/, '[].'), depth);
    if (isEstimate(own) || depth === DEEPEST) return [];
    return (Object.entries(own.properties ?? {}) as [string, Schema][]).flatMap(([name, field]) => [
      fieldRow(prefix + name, field, own.required?.includes(name)),
      ...rowsOf(field, `${prefix}${name}.`, depth + 1),
    ]);
  });
}

function fieldRow(
  name: string,
  schema: Schema,
  isRequired = false,
  description = schema.description,
): Content[] {
  const usual = schema.default === undefined ? '' : ` Default: ${JSON.stringify(schema.default)}.`;
  return [html`<code>${name}${isRequired ? '' : '?'}</code>`, typeOf(schema), `${description ?? ''}${usual}`];
}

function entry(
  path: string,
  method: string,
  { operationId, summary, description, parameters, requestBody, responses }: Described,
): Content {
  const body = requestBody?.content['application/json'].schema;
  const given = [
    ...parameters.map((own) =>
      fieldRow(`${own.name} (${own.in})`, own.schema, own.required, own.description),
    ),
    ...(body ? rowsOf(body) : []),
  ];
  const fields = (title: string, rows: Content[][]) =>
    rows.length > 0 &&
    html`<details class="fields"><summary>${title}</summary>${table(['Field', 'Type', 'Meaning'], rows)}</details>`;
  return html`<h3 id="${operationId}">${badge(method === 'get' ? 'good' : method === 'delete' ? 'bad' : 'action', method.toUpperCase())} <code>${path}</code></h3>
<p>${summary}</p>${description && small(`${description} In the client: ${operationId}.`)}
${fields('Request', given)}${fields('Result', rowsOf(responses[200].content?.['application/json']?.schema ?? {}))}`;
}

/** The OpenAPI document as a page, with no script and nothing from outside. */
export function referencePage({ info, paths }: ReturnType<typeof openApiDocument>): string {
  const sections = new Map<string, Content[]>();
  for (const [path, methods] of Object.entries(paths))
    for (const [method, described] of Object.entries(methods))
      sections.set(described.tags[0], [
        ...(sections.get(described.tags[0]) ?? []),
        entry(path, method, described),
      ]);
  const idOf = (title: string) => title.toLowerCase().replaceAll(' ', '-');
  return page(
    'HTTP API',
    html`<p class="masthead"><b>Stilltrue</b> ${info.version}</p><h1>HTTP API</h1>
<p class="lead">Requests and results are JSON. <a href="openapi.json">openapi.json</a> has the full schemas, and MCP is at <code>/mcp</code>.</p>
<p>Once the workspace has a token, send it as <code>Authorization: Bearer TOKEN</code>. A field marked <code>?</code> may be left out.
An estimate has a <code>value</code>, the <code>low</code> and <code>high</code> ends of its 95% interval, and its <code>basis</code>.</p>
<p>${[...sections.keys(), 'Errors'].map((title, at) => html`${at > 0 && ' · '}<a href="#${idOf(title)}">${title}</a>`)}</p>
${[...sections].map(([title, entries]) => html`<h2 id="${idOf(title)}">${title}</h2>${entries}`)}
<h2 id="errors">Errors</h2><p>Every error is <code>{"error": {"code", "message"}}</code>, but for those of <code>/predict</code>, which are TEI's.</p>
<div class="fields">${table(['Status', 'Meaning'], Object.entries(MEANINGS))}</div>`,
  );
}

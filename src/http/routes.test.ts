import { expect, it } from 'vitest';
import { readOptions } from '../formats/read-options.js';
import { SERVED } from '../operations/served.js';
import { settingFields } from '../operations/workspace/task-settings.js';
import { reachingFields } from '../service/access.js';
import { openApiDocument } from './openapi.js';
import { referencePage } from './reference-page.js';
import { ROUTES } from './routes.js';

it('has one route for each operation, whose path names its fields', () => {
  expect(ROUTES.map(({ name }) => name).sort()).toEqual(Object.keys(SERVED).sort());
  for (const { name, inPath, method } of ROUTES) {
    expect(Object.keys(SERVED[name].input.shape)).toEqual(expect.arrayContaining(inPath));
    if (method === 'GET') expect(SERVED[name].access).toBe('read');
  }
});

// A new field fails this until somebody has decided that it can name no file and no address.
it('marks every field that can reach outside the workspace', () => {
  const harmless =
    `task name to into class item itemColumn ratingColumn vendor guideline labeller tags at reason on cursor search comment cancel id
    pattern column equals text keywords examples rename reset stratum ticket label example labellers ids
    catalogue user exclude genres candidates type slate time since adjacent userColumn typeColumn valueColumn`.split(
      /\s+/,
    );
  const known = new Set([
    ...harmless,
    ...Object.keys(readOptions.shape),
    ...Object.keys(settingFields.shape),
  ]);
  const unmarked = ROUTES.filter(({ name }) => !SERVED[name].needsToken).flatMap(({ name }) =>
    Object.entries(SERVED[name].input.shape)
      .filter(
        ([field, schema]) =>
          schema.safeParse('/a/b').success &&
          !known.has(field) &&
          !reachingFields(name).some((own) => own.field === field),
      )
      .map(([field]) => `${name}.${field}`),
  );
  expect(unmarked).toEqual([]);
});

it('describes every route, on a page that loads nothing', () => {
  const document = openApiDocument();
  const page = referencePage(document);
  for (const { name, path, method } of ROUTES) {
    expect(document.paths[path][method.toLowerCase()].operationId).toBe(name);
    expect(page).toContain(`id="${name}"`);
  }
  expect(page).not.toMatch(/<script|src=|href="http/);
});

import { InputError } from '../../../base/errors.js';
import type { Interval } from '../../../base/estimate.js';
import type { Verdict } from '../../../base/verdict.js';
import type { LlmSettings } from '../../../llm/llm-settings.js';
import { readVersions } from '../../../store/taste/versions.js';
import type { WorkspaceContext } from '../../operation.js';
import type { Templates } from '../blurbs.js';
import {
  type Catalogue,
  changeCatalogue,
  openCatalogue,
  record,
  resultOn,
  tasteCommand,
} from '../catalogue.js';

/** Never changed once it is stored. */
export interface Template {
  version: number;
  template: string;
  writer: LlmSettings;
  judge: LlmSettings;
  verdict: Verdict;
  summary: string;
  score: Interval | null;
}

/** One that has passed its gate: by default the newest. */
export async function chosenTemplate(catalogue: Catalogue, version?: number): Promise<Template> {
  const found = (await readVersions<Template>(catalogue, 'template', version)).at(-1);
  if (found?.verdict === 'pass') return found;
  throw new InputError(
    found ? 'conflict' : 'not-found',
    found
      ? `Template ${found.version} has not passed its gate.`
      : `The catalogue has no template${version ? ` ${version}` : ''}.`,
    `Make one with: ${tasteCommand(catalogue, 'blurbs set', [], { model: 'NAME', url: 'URL' })}`,
  );
}

export async function templatesOf(catalogue: Catalogue, notes: string[] = []): Promise<Templates> {
  const templates = (await readVersions<Template>(catalogue, 'template'))
    .reverse()
    .map(({ writer, judge, ...own }) => ({
      ...own,
      isLive: own.version === catalogue.state.template,
      model: writer.model,
      judge: judge.model,
    }));
  return { ...resultOn(catalogue.name, notes), templates };
}

export const listTemplates = async (input: { catalogue: string }, context: WorkspaceContext) =>
  templatesOf(await openCatalogue(input.catalogue, context));

export async function makeTemplateLive(catalogue: Catalogue, version: number): Promise<void> {
  const { state } = catalogue;
  state.template = version;
  if (state.split?.vary === 'blurbs') state.split = null;
  await record(catalogue, 'blurbs', version === 0 ? 'Turned blurbs off.' : `Template ${version} is live.`);
}

export async function useTemplate(
  { catalogue: name, version }: { catalogue: string; version: number },
  context: WorkspaceContext,
) {
  return changeCatalogue(await openCatalogue(name, context), async (catalogue) => {
    if (version > 0) await chosenTemplate(catalogue, version);
    await makeTemplateLive(catalogue, version);
    return templatesOf(catalogue);
  });
}

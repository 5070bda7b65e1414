import { InputError } from '../../../base/errors.js';
import { count } from '../../../base/words.js';
import { connectionOf } from '../../../llm/connection.js';
import { Ratio } from '../../../stats/ratio.js';
import {
  addBlurb,
  findBlurbs,
  nextVersion,
  readVersions,
  writeVersion,
} from '../../../store/taste/versions.js';
import { FAITHFUL, USUAL_TEMPLATE } from '../../../taste/blurb-prompts.js';
import { compareRates } from '../../../taste/verdicts.js';
import type { WorkspaceContext } from '../../operation.js';
import type { TemplateInput, Templates } from '../blurbs.js';
import { changeCatalogue, openCatalogue, record } from '../catalogue.js';
import { makeTemplateLive, type Template, templatesOf } from './templates.js';
import { type Draft, draft, itemsToDescribe } from './write-blurbs.js';

const [SAMPLE, FEWEST, BAR, TOLERANCE] = [40, 10, 3.5, 0.1];
const FREE = { inputPrice: 0, outputPrice: 0 };

/** The judge stays as it was unless it is named, so that a new writer does not mark its own work. */
function pinned(
  { template, model, judgeModel, provider, url, keyVariable }: TemplateInput,
  before?: Template,
) {
  const address =
    url !== undefined || provider === 'anthropic' || !before
      ? connectionOf({ provider, url, keyVariable })
      : before.writer;
  const name = model ?? before?.writer.model;
  if (name === undefined) throw new InputError('usage', 'No LLM is set for blurbs.', 'Add --model.');
  const writer = { ...FREE, ...address, model: name, maxTokens: 120 };
  const judge =
    judgeModel === undefined && before
      ? before.judge
      : { ...writer, model: judgeModel ?? name, maxTokens: 8 };
  return { template: template ?? before?.template ?? USUAL_TEMPLATE, writer, judge };
}

function meanOf(drafts: readonly Draft[]): Ratio {
  const mean = new Ratio();
  for (const own of drafts) if ('score' in own) mean.add(own.item, own.score);
  return mean;
}

/** It must surely reach the bar, and surely be within the tolerance of the live template on the same items. */
function judged(
  drafts: readonly Draft[],
  ofLive?: readonly Draft[],
): Pick<Template, 'verdict' | 'summary' | 'score'> {
  const mean = meanOf(drafts);
  const failure = drafts.find((own) => 'failure' in own);
  if (mean.clusters < FEWEST || mean.clusters < drafts.length / 2)
    throw new InputError(
      'unavailable',
      `Too few blurbs could be judged: ${failure?.failure}.`,
      'Check the LLM and the judge, and try again.',
    );
  const { value, low, high } = mean.normal();
  const live = ofLive && meanOf(ofLive);
  const verdicts = [
    low >= BAR ? 'pass' : high < BAR ? 'fail' : 'insufficient-evidence',
    live ? compareRates(mean, live, TOLERANCE).verdict : 'pass',
  ] as const;
  const withheld = drafts.filter((own) => 'score' in own && own.score < FAITHFUL).length;
  return {
    verdict: verdicts.includes('fail') ? 'fail' : (verdicts.find((own) => own !== 'pass') ?? 'pass'),
    score: { value, low: Math.max(1, low), high: Math.min(5, high) },
    summary: `The judge gave ${count(mean.clusters, 'blurb')} ${value.toFixed(1)} of 5, where the bar is ${BAR}${live ? ` and the live template gets ${live.value.toFixed(1)}` : ''}. It found ${withheld} unfaithful.`,
  };
}

export async function addTemplate(input: TemplateInput, context: WorkspaceContext): Promise<Templates> {
  const opened = await openCatalogue(input.catalogue, context);
  const all = await readVersions<Template>(opened, 'template');
  const live = all.find(({ version }) => version === opened.state.template);
  const next = pinned(input, live ?? all.at(-1));
  const items = await itemsToDescribe(opened, SAMPLE);
  if (items.length < FEWEST)
    throw new InputError(
      'too-little-data',
      `The catalogue has ${count(items.length, 'item')} with a description, and a gate takes ${FEWEST}.`,
      'Import items with a "text" or "description" column.',
    );
  const drafts = await draft(next, items, context.onProgress);
  const shown = (
    await findBlurbs(
      opened,
      items.map(({ id }) => id),
    )
  ).filter(({ template }) => template === live?.version);
  const ofLive =
    live &&
    (await draft(
      { ...live, judge: next.judge },
      items,
      context.onProgress,
      new Map(shown.map(({ item, text }) => [item, text])),
    ));
  const gate = judged(drafts, ofLive);
  return changeCatalogue(opened, async (catalogue) => {
    const version = await nextVersion(catalogue, 'template');
    await writeVersion(catalogue, 'template', { version, ...next, ...gate });
    await record(catalogue, 'blurbs', `Template ${version}: ${gate.verdict}. ${gate.summary}`);
    for (const own of drafts) if ('score' in own) await addBlurb(catalogue, { ...own, template: version });
    if (gate.verdict === 'pass' && !input.candidate) await makeTemplateLive(catalogue, version);
    return templatesOf(catalogue, [
      `Items' titles, genres and descriptions are sent to ${new URL(next.writer.url).host}. Nothing of any user is.`,
    ]);
  });
}

import { z } from 'zod';
import { InputError } from '../base/errors.js';
import { shown } from '../base/shown.js';
import { type CascadeAnswer, MOST_TEXTS } from '../operations/classify.js';
import { classKey } from '../text/class-key.js';

const config = z.string().max(200_000);

export const setupRequest = z.object({
  schema: config.nullish().describe("The project's labelling config."),
});

export const predictRequest = z.object({
  tasks: z
    .array(z.object({ data: z.record(z.string(), z.unknown()) }))
    .min(1)
    .max(MOST_TEXTS),
  label_config: config.describe("The project's labelling config, which names the text and the choices."),
});

const choice = z.object({
  from_name: z.string(),
  to_name: z.string(),
  type: z.literal('choices'),
  value: z.object({ choices: z.array(z.string()) }),
});
export const predictResponse = z.object({
  results: z.array(z.object({ model_version: z.string(), score: z.number(), result: z.array(choice) })),
});

/** What a project's labelling config says of its text and its choices. */
export interface Project {
  from_name: string;
  to_name: string;
  dataKey: string;
  /** What Label Studio calls each class, by its key. Empty where the choices come with each task. */
  choices: Map<string, string>;
}

export const modelVersion = (task: string, version: number) => `${task} version ${version}`;

export async function readProject(xml: string, classes: readonly string[]): Promise<Project> {
  const { DOMParser } = await import('linkedom');
  const document = new DOMParser().parseFromString(xml, 'text/xml') as unknown as Document;
  const tags = [...document.querySelectorAll('*')];
  const attribute = (tag: Element | undefined, name: string) =>
    [...(tag?.attributes ?? [])].find((own) => own.name.toLowerCase() === name)?.value;
  const known = new Set(classes.map(classKey));
  for (const control of tags.filter(({ tagName }) => tagName.toLowerCase() === 'choices')) {
    const [from_name, to_name] = [attribute(control, 'name'), attribute(control, 'toname')];
    const dataKey = attribute(
      tags.find((tag) => attribute(tag, 'name') === to_name),
      'value',
    )?.replace(/^\$/, '');
    const choices = new Map(
      [...control.querySelectorAll('*')].flatMap((tag) => {
        const [value, alias] = [attribute(tag, 'value'), attribute(tag, 'alias')];
        return [value, alias].flatMap((name) =>
          name && value ? [[classKey(name), alias ?? value] as const] : [],
        );
      }),
    );
    const fits = choices.size === 0 || [...choices.keys()].some((key) => known.has(key));
    if (from_name && to_name && dataKey && fits) return { from_name, to_name, dataKey, choices };
  }
  throw new InputError(
    'bad-value',
    "The labelling config has no Choices on a text whose values are the task's classes.",
    `Add a Choice for each, such as ${shown(classes[0])}.`,
  );
}

export function textIn({ dataKey }: Project, data: Record<string, unknown>): string {
  const text = data[dataKey];
  if (Object.hasOwn(data, dataKey)) return typeof text === 'string' ? text : '';
  throw new InputError(
    'bad-value',
    `A task has no text under ${shown(dataKey)}.`,
    'Check the labelling config.',
  );
}

/** An abstention suggests nothing, and its low score sorts it first for labelling. */
export function suggestion(
  { from_name, to_name, choices }: Project,
  task: string,
  { answer, confidence, version }: CascadeAnswer,
) {
  const name = answer !== null && choices.size > 0 ? choices.get(classKey(answer)) : answer;
  const result = name ? [{ from_name, to_name, type: 'choices' as const, value: { choices: [name] } }] : [];
  return { model_version: modelVersion(task, version), score: confidence ?? 0, result };
}

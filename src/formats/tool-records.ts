import { createHash } from 'node:crypto';
import { InputError } from '../base/errors.js';
import type { Vote } from '../base/text-row.js';
import { extensionOf } from './open-records.js';
import type { Values } from './records.js';

export const TOOLS = ['label-studio', 'argilla', 'prodigy'] as const;
export type Tool = (typeof TOOLS)[number];

/** A text on its way to a labelling tool. `draw` brings it back to its place. */
export interface ToolRow {
  id: string;
  text: string;
  draw?: string;
  votes?: readonly Vote[];
}

const EXTENSIONS = { 'label-studio': 'json', argilla: 'json', prodigy: 'jsonl' };

export function checkToolFile(tool: Tool | undefined, out: string | undefined): void {
  if (tool && out && extensionOf(out) && extensionOf(out) !== EXTENSIONS[tool])
    throw new InputError(
      'usage',
      `A file for ${tool} ends in .${EXTENSIONS[tool]}.`,
      'Change the ending after --out.',
    );
}

/** Argilla takes only a UUID for a user. */
function uuidOf(name: string): string {
  return createHash('sha256')
    .update(name)
    .digest('hex')
    .replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

/** The question is called "label", and the text "text". */
export function toolRecords(
  tool: Tool,
  { id, text, draw, votes = [] }: ToolRow,
  classes: readonly string[],
): Values[] {
  if (tool === 'label-studio') {
    const annotations = votes.map(({ label, labeller, time }) => ({
      completed_by: labeller && { email: `${labeller}@labeller.invalid` },
      was_cancelled: label === null,
      created_at: time,
      result:
        label === null
          ? []
          : [{ from_name: 'label', to_name: 'text', type: 'choices', value: { choices: [label] } }],
    }));
    return [{ data: { id, text, draw }, annotations }];
  }
  if (tool === 'argilla') {
    const label = votes.map(({ label: value, labeller }, at) => ({
      value,
      user_id: uuidOf(labeller ?? String(at)),
      status: value === null ? 'discarded' : 'submitted',
    }));
    return [
      {
        id,
        fields: { text },
        metadata: { draw },
        suggestions: {},
        responses: votes.length > 0 ? { label } : {},
        vectors: {},
      },
    ];
  }
  const task = { text, meta: { id, draw }, options: classes.map((name) => ({ id: name, text: name })) };
  const answered = votes.map(({ label, labeller }) => ({
    ...task,
    accept: label === null ? [] : [label],
    answer: label === null ? 'ignore' : 'accept',
    _annotator_id: labeller,
  }));
  return answered.length > 0 ? answered : [task];
}

import { InputError } from '../../base/errors.js';
import { isTooDeep } from '../../base/nesting.js';
import { loggedFrom } from '../../formats/logged-prediction.js';
import type { ClassifyInput, ClassifyResult, GivenText } from '../classify.js';
import { storable } from '../import/arrival.js';
import { timeOption } from '../import/read-arrivals.js';
import type { WorkspaceContext } from '../operation.js';
import { resultOn } from '../workspace/task.js';
import { answerTexts } from './answer-texts.js';
import type { Asked } from './desk.js';

const ORIGIN = 'the texts';
const NESTING = 32;

export async function classifyTexts(
  input: ClassifyInput,
  { workspace }: WorkspaceContext,
): Promise<ClassifyResult> {
  const { task, texts, record, modelOnly } = input;
  const asked = texts.map((text, at) => ({
    ...askedFor(typeof text === 'string' ? { text } : text, at + 1),
    modelOnly,
  }));
  const notes = new Set<string>();
  const answers = await answerTexts(workspace, asked, {
    task,
    origin: ORIGIN,
    record,
    patient: false,
    notes,
  });
  return { ...resultOn({ name: task }, [...notes]), answers };
}

function askedFor(given: GivenText, line: number): Asked {
  const {
    id,
    text,
    time,
    language,
    item,
    rating = null,
    metadata = null,
    prediction,
    confidence,
    scores,
  } = given;
  const word = (value?: string | number | null) => storable(String(value ?? '').trim()) || null;
  if (isTooDeep(metadata, NESTING))
    throw new InputError(
      'over-limit',
      `Row ${line} of ${ORIGIN} has metadata nested over ${NESTING} deep.`,
      'Flatten it.',
    );
  return {
    line,
    id: word(id) ?? '',
    text: storable(text),
    time: time ? timeOption(time) : undefined,
    origin: 'traffic',
    language: word(language),
    item: word(item),
    rating,
    metadata,
    labels: [],
    logged: loggedFrom(
      prediction,
      confidence,
      Object.entries(scores ?? {}),
      () => `Row ${line} of ${ORIGIN}`,
    ),
  };
}

import { InputError } from '../base/errors.js';
import { shownList } from '../base/shown.js';
import { nestedValue } from './cells.js';
import { roleOf } from './column-names.js';
import type { Place } from './parse-json.js';
import type { ReadOptions } from './read-options.js';
import { isValues, type Reading, type RecordSource, type Values } from './records.js';

// Label Studio's, Argilla's and Prodigy's records, as plain ones with every labeller's answer under `votes`.

/** `chosen` is empty for a skip. */
interface Answer {
  chosen: unknown[];
  labeller?: unknown;
  time?: unknown;
}
type Unpacked = { fields: Values; answers: Answer[] };

const objectsIn = (list: unknown): Values[] => (Array.isArray(list) ? list.filter(isValues) : []);
const inside = (value: unknown): Values => (isValues(value) ? value : {});

/** With several questions, `--label-column` names ours. */
function ourQuestion(
  names: readonly string[],
  { labelColumn }: ReadOptions,
  place: Place,
): string | undefined {
  const distinct = [...new Set(names)];
  if (labelColumn) return labelColumn;
  if (distinct.length <= 1 || distinct.includes('label'))
    return distinct.includes('label') ? 'label' : distinct[0];
  throw new InputError(
    'ambiguous',
    `${place()} answers several questions: ${shownList(distinct)}.`,
    'Name one with --label-column.',
  );
}

function fromLabelStudio(
  { id, data, annotations, completions = annotations }: Values,
  options: ReadOptions,
  place: Place,
): Unpacked {
  const answers = objectsIn(completions).flatMap(
    ({ result, was_cancelled, completed_by: who, updated_at, created_at }): Answer | [] => {
      const choices = objectsIn(result).filter(({ type }) => type === 'choices');
      const question = ourQuestion(
        choices.map(({ from_name }) => String(from_name)),
        options,
        place,
      );
      const chosen = was_cancelled
        ? []
        : inside(choices.find(({ from_name }) => from_name === question)?.value).choices;
      return Array.isArray(chosen)
        ? { chosen, labeller: isValues(who) ? (who.email ?? who.id) : who, time: updated_at ?? created_at }
        : [];
    },
  );
  // Label Studio numbers its tasks anew, so its own id serves only where the data has none.
  const hasId = Object.keys(inside(data)).some((name) => roleOf(name, options) === 'id');
  return { fields: { ...(hasId || id === undefined ? {} : { id }), ...inside(data) }, answers };
}

function fromArgilla(
  { id, fields, metadata, responses }: Values,
  options: ReadOptions,
  place: Place,
): Unpacked {
  const given = objectsIn(
    inside(responses)[ourQuestion(Object.keys(inside(responses)), options, place) ?? ''],
  );
  const answers = given.flatMap(({ value, user_id: labeller, status }) =>
    status === 'draft' ? [] : { chosen: status === 'discarded' ? [] : [value].flat(), labeller },
  );
  return { fields: { id, ...inside(fields), metadata }, answers };
}

function fromFlatArgilla(values: Values, options: ReadOptions, place: Place): Unpacked {
  const questions = Object.keys(values).flatMap((name) => /^(.+)\.responses$/.exec(name)?.[1] ?? []);
  const question = ourQuestion(questions, options, place);
  const [said, users, states] = ['', '.users', '.status'].map((part) =>
    [nestedValue(values[`${question}.responses${part}`]) || []].flat(),
  );
  const responses = { label: said.map((value, at) => ({ value, user_id: users[at], status: states[at] })) };
  const fields = Object.entries(values).filter(
    ([name]) => !/\.(responses|suggestion)(\.|$)|^(_server_id|status)$/.test(name),
  );
  return { fields: Object.fromEntries(fields), answers: fromArgilla({ responses }, {}, place).answers };
}

function fromFirstArgilla({
  id,
  text,
  inputs,
  metadata,
  annotation,
  annotation_agent: labeller,
  status,
}: Values): Unpacked {
  const chosen = status === 'Discarded' ? [] : annotation === null ? undefined : [annotation].flat();
  return {
    fields: { id, text: text ?? inside(inputs).text, metadata },
    answers: chosen ? [{ chosen, labeller }] : [],
  };
}

/** A "reject" only rules one class out, so it is no answer. */
function fromProdigy({
  text,
  meta,
  answer,
  accept,
  label,
  _input_hash,
  _annotator_id,
  _session_id,
  _timestamp: time,
}: Values): Unpacked {
  const chosen = answer === 'ignore' ? [] : [accept ?? label ?? []].flat();
  const isAnswered = answer === 'ignore' || (answer === 'accept' && chosen.length > 0);
  return {
    fields: { id: _input_hash, ...inside(meta), text },
    answers: isAnswered ? [{ chosen, labeller: _annotator_id ?? _session_id, time }] : [],
  };
}

function unpackerFor(values: Values) {
  if (
    isValues(values.data) &&
    (Array.isArray(values.annotations ?? values.completions) ||
      Object.keys(values).every((name) => name === 'data' || name === 'id'))
  )
    return fromLabelStudio;
  if (isValues(values.fields) && !('text' in values)) return fromArgilla;
  if ('annotation_agent' in values) return fromFirstArgilla;
  if ('_input_hash' in values || (Array.isArray(values.options) && isValues(values.meta))) return fromProdigy;
  return Object.keys(values).some((name) => name.endsWith('.responses.users')) ? fromFlatArgilla : undefined;
}

export const isToolRecord = (value: unknown) => isValues(value) && unpackerFor(value) !== undefined;

function plain(
  { fields, answers }: Unpacked,
  { severalLabels, ...options }: ReadOptions,
  place: Place,
): Values {
  const votes = answers.map(({ chosen, ...rest }) => {
    if (chosen.length > 1 && !severalLabels)
      throw new InputError(
        'several-labels',
        `${place()} has several labels (${shownList(chosen)}), and a text has one class.`,
        'Keep one, or pass --several-labels with "first", "combine" or "skip".',
      );
    const label =
      chosen.length <= 1 || severalLabels === 'first'
        ? chosen[0]
        : severalLabels === 'combine'
          ? chosen.toSorted().join(', ')
          : null;
    return { label: label ?? null, ...rest };
  });
  // What the tool was given as a label is not what its labellers said.
  const own = Object.entries(fields).filter(([name]) => name !== 'label' && name !== options.labelColumn);
  const texts = own.filter(
    ([name, value]) => typeof value === 'string' && !roleOf(name, options) && name !== 'draw',
  );
  const lone =
    texts.length === 1 && !own.some(([name]) => roleOf(name, options) === 'text') ? texts[0][0] : undefined;
  return { ...Object.fromEntries(own.map(([name, value]) => [name === lone ? 'text' : name, value])), votes };
}

/** A file is a tool's if its first record is. Any other passes through untouched. */
export function withToolsUnpacked(source: RecordSource, reading: Reading): RecordSource {
  return {
    ...source,
    async *chunks() {
      let unpack: ReturnType<typeof unpackerFor> | null = null;
      for await (const records of source.chunks()) {
        if (unpack === null && records.length > 0) unpack = unpackerFor(records[0].values);
        const own = unpack;
        reading.isFromTool = Boolean(own);
        yield own
          ? records.map(({ line, values }) => {
              const place = () => `${reading.name}, ${source.unit} ${line},`;
              return { line, values: plain(own(values, reading.options, place), reading.options, place) };
            })
          : records;
      }
    },
  };
}

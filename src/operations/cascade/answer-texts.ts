import { randomUUID } from 'node:crypto';
import { DAY, iso } from '../../base/calendar.js';
import { InputError } from '../../base/errors.js';
import { shown } from '../../base/shown.js';
import { route } from '../../classifier/cascade/route.js';
import { rounded } from '../../classifier/prediction.js';
import type { CascadeAnswer } from '../classify.js';
import { ClassReader } from '../import/class-reader.js';
import { hashOfText, LONGEST_ID } from '../import/join-texts.js';
import type { OpenWorkspace } from '../workspace/open-workspace.js';
import type { Seen } from './cascade.js';
import type { Asked, Desk, Looked } from './desk.js';
import type { Served } from './store-served.js';

export interface Asking {
  task: string;
  /** What messages call the place that the texts came from. */
  origin: string;
  record: boolean;
  /** Whether texts may wait any time for an LLM. */
  patient: boolean;
  /** Gathers what went wrong without being an error. */
  notes: Set<string>;
}

/** Takes texts through the cascade. With `record`, they and their answers are durable before this resolves. */
export async function answerTexts(
  workspace: OpenWorkspace,
  texts: readonly Asked[],
  asking: Asking,
): Promise<CascadeAnswer[]> {
  const desk = await workspace.desk();
  const looked = await desk.look(asking.task, texts);
  const time = workspace.now();
  // All is checked before anything is paid for or stored.
  const evidence = texts.map((text, at) => withLogged(text, looked[at], asking.origin));
  if (asking.record) refuseUnstorable(texts, looked, { desk, now: time, origin: asking.origin });
  const done = await Promise.all(
    texts.map((text, at) => settle(text, { ...looked[at], seen: evidence[at] }, time, asking)),
  );
  if (asking.record) await desk.record(done.map(({ served }) => served));
  return done.map(({ answer }) => answer);
}

function refuseUnstorable(
  texts: readonly Asked[],
  looked: readonly Looked[],
  { desk, now, origin }: { desk: Desk; now: number; origin: string },
): void {
  for (const [at, { id, text, time = now, line }] of texts.entries()) {
    if (time > now + DAY)
      throw new InputError(
        'bad-value',
        `Row ${line} of ${origin} is dated ${iso(time)}, which is in the future.`,
        'Correct its time, or leave it out.',
      );
    if (id.length > LONGEST_ID)
      throw new InputError(
        'over-limit',
        `Row ${line} of ${origin} has an id of over ${LONGEST_ID} characters.`,
        'Give it a shorter one.',
      );
    if (!id) continue;
    const [{ cascade, stored }, hash] = [looked[at], hashOfText(text)];
    if (stored ? stored.hash !== hash : !desk.claim(cascade.task.task, id, hash))
      throw new InputError(
        'conflict',
        `Row ${line} of ${origin} has the id ${shown(id)} of an earlier text, but other words.`,
        'Give each text an id of its own, or none.',
      );
  }
}

/** A model that is known by its predictions has to send one with each text. */
function withLogged(
  { logged, line }: Asked,
  { cascade: { live, task }, seen }: Looked,
  origin: string,
): Seen {
  if (!live.isLogged) return seen;
  if (logged) {
    const prediction = new ClassReader(
      task.classes,
      origin,
      'fixed',
      'add it with "stilltrue class add"',
    ).prediction(logged, line);
    return { ...seen, prediction, answer: live.merged(prediction) };
  }
  if (seen.rule?.index !== undefined) return seen;
  throw new InputError(
    'conflict',
    `Version ${live.version} is known only by its predictions, and row ${line} of ${origin} has none.`,
    'Send "prediction" and "confidence" with each text, or promote a model that can be run here.',
  );
}

async function settle(
  asked: Asked,
  { cascade, seen }: Looked,
  now: number,
  { record, patient, notes }: Asking,
) {
  const { task, live, llms, policy } = cascade;
  const { ask, ...first } = route(seen, policy);
  const llm = ask && !asked.modelOnly ? llms.get(ask) : undefined;
  const outcome = await llm?.ask(asked.text, seen.answer?.predicted, patient);
  const tier = llm && ask ? ask : first.tier;
  if (seen.failure) notes.add(seen.failure);
  if (outcome?.reason === 'llm-invalid')
    notes.add(`The ${tier.replace('-llm', ' LLM')} gave a reply that is not a class.`);
  if (outcome?.failure) notes.add(`The ${tier.replace('-llm', ' LLM')} failed: ${outcome.failure}.`);

  const { index, reason = null } = outcome ?? first;
  const { names } = task.classes;
  const { predicted = index, confidence, scores } = seen.answer ?? {};
  const shared = {
    tier,
    version: live.version,
    source: llm?.source ?? (tier === 'rule' ? (seen.rule?.name ?? null) : null),
    confidence: confidence === undefined ? null : rounded(confidence),
    cached: outcome?.cached ?? null,
    cost: outcome?.cost ?? 0,
  };
  // Ids that start with the time keep their index compact.
  const id = asked.id || (record ? `s${now.toString(36)}${randomUUID().slice(-12)}` : '');
  const { text, time = now, language, item, rating, metadata } = asked;
  const answer: CascadeAnswer = {
    id: id || null,
    answer: index === undefined ? null : names[index],
    abstainReason: reason,
    ...shared,
    prediction: predicted === undefined ? null : names[predicted],
    scores: scores ? Object.fromEntries(names.map((name, at) => [name, rounded(scores[at])])) : null,
  };
  const served: Served = {
    task: task.task,
    text: { id, text, time, language, item, rating, metadata },
    answer: {
      ...shared,
      time: now,
      class: index === undefined ? null : task.classes.numberAt(index),
      reason,
    },
    prediction: live.kind === 'built-in' ? undefined : seen.prediction,
  };
  return { answer, served };
}

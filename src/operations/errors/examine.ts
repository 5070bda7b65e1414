import { InputError } from '../../base/errors.js';
import { learnVocabulary, Vocabulary } from '../../classifier/vocabulary.js';
import type { Case, Subject } from '../../diagnosis/case.js';
import { diagnose, guessKind } from '../../diagnosis/diagnose.js';
import { AuditScorer, FEWEST_LABELS } from '../../evaluation/audit-scorer.js';
import { tally } from '../../stats/vector.js';
import { type Batch, listBatches } from '../../store/batches.js';
import { labelsOf } from '../../store/labels.js';
import { readCauses } from '../../store/triage.js';
import { overlapOf } from '../labels/overlap.js';
import { answersOn, labelOf, plainSample, readAudit, withAnswers } from '../workspace/audits.js';
import { yardstickOf } from '../workspace/fresh-audit.js';
import { commandOn, type Task } from '../workspace/task.js';
import { examplesOf, sampleOf, type Text, windowOf } from '../workspace/texts.js';
import { VersionClassifier } from '../workspace/version-classifier.js';

const [MOST_HISTORY, MOST_TRAFFIC] = [10_000, 3000];
const [MOST_READ, MOST_NGRAMS] = [20_000, 200_000];

/** The blind labels of the batches that were drawn from this version's mistakes in this audit. Others' would be a biased pick. */
async function blindLabels(
  task: Task,
  batches: readonly Batch[],
  audit: Batch | undefined,
  version: number,
  texts: readonly Text[],
) {
  const own = batches.filter(
    ({ purpose, design }) =>
      purpose === 'relabel' && design?.audit === audit?.number && design?.version === version,
  );
  const labels = await labelsOf(task, own.length > 0 ? texts.map(({ stored }) => stored.number) : []);
  return texts.map(({ stored }) => {
    const found = labels
      .get(stored.number)
      ?.findLast((label) => own.some(({ number }) => number === label.batch));
    return found && found.class !== null ? task.classes.indexOf(found.class) : undefined;
  });
}

/** An outside model's training set is unknown, and the task's stands in for it. */
async function trainingOf(
  task: Task,
  version: VersionClassifier,
): Promise<Pick<Subject, 'examples' | 'vocabulary'>> {
  const [{ classes }, model] = [task, await version.model()];
  if (model) {
    const examples = new Array<number>(classes.size).fill(0);
    for (const { name, rows } of model.summary.classes) examples[classes.find(name)] += rows;
    return { examples, vocabulary: model.vocabulary };
  }
  const known = await examplesOf(task, { roles: ['train'] }, MOST_READ);
  if (known.length === 0) return {};
  const [texts, labels] = [known.map(({ text }) => text), known.map((text) => labelOf(task, text) ?? 0)];
  return {
    examples: [...tally(labels, classes.size)],
    vocabulary: new Vocabulary(learnVocabulary(texts, MOST_NGRAMS).data),
  };
}

async function subjectOf(task: Task, version: VersionClassifier): Promise<Subject> {
  return {
    classes: task.classes.names,
    ...(await trainingOf(task, version)),
    ask: async (rows) =>
      (await version.guess(rows, task.onProgress)).map(
        ({ prediction }) => prediction && version.merged(prediction),
      ),
  };
}

/** A version's answers on the best labels that there are: the newest audit, or the test set, or the history. */
export async function examine(task: Task, wanted?: number) {
  const [version, batches] = [await VersionClassifier.open(task, wanted), await listBatches(task)];
  const usable = (purpose: Batch['purpose']) =>
    batches.findLast((batch) => batch.purpose === purpose && batch.answered >= FEWEST_LABELS);
  const fresh = await yardstickOf(task);
  const audit =
    (fresh && fresh.answered >= FEWEST_LABELS ? fresh : undefined) ?? usable('audit') ?? usable('test');
  const sample = audit
    ? await readAudit(task, audit)
    : await plainSample(task, 'the history', await examplesOf(task, { origin: 'history' }, MOST_HISTORY));
  const rows = withAnswers(sample, await answersOn(task, sample, version)) as (ReturnType<
    typeof withAnswers
  >[number] & { text: Text })[];
  const { known } = new AuditScorer(sample.design, rows, task.classes.size);
  if (known.rows.length < FEWEST_LABELS)
    throw new InputError(
      'too-little-data',
      `Version ${version.version} has answered under ${FEWEST_LABELS} labelled texts of ${sample.name}.`,
      version.isLogged
        ? 'Import its predictions for them.'
        : `Draw an audit with "${commandOn(task, 'sample', [], { for: 'audit' })}".`,
    );
  const texts = (known.rows as typeof rows).map(({ text }) => text);
  const [causes, blind] = [
    await readCauses(task),
    await blindLabels(task, batches, audit, version.version, texts),
  ];
  const votes = new Map(
    (await overlapOf(task)).judged.map(({ id, sources }) => [id, sources.map(({ label }) => label)]),
  );
  const cases = known.rows.map(({ answer, strata }, at): Case => {
    const [row, given] = [texts[at], causes.get(texts[at].stored.number)];
    return {
      id: row.id,
      row,
      label: known.labels[at],
      predicted: known.predicted[at],
      confidence: answer?.confidence,
      weight: known.sample.weights[at],
      strata,
      tags: row.stored.tags ?? [],
      votes: votes.get(row.id),
      blind: blind[at],
      given: given && given.source !== 'evidence' ? { cause: given.cause, by: given.source } : undefined,
    };
  });
  const notes = audit
    ? []
    : [
        `There is no audit, so this is from the history. ${version.kind === 'built-in' ? 'Each text is scored as it was while held out.' : 'A model that learned from it looks better than it is.'}`,
      ];
  const kind = task.settings.kind ?? guessKind(task.classes.names, cases);
  return {
    version,
    sample,
    rows,
    texts,
    cases,
    kind,
    notes,
    isFresh: audit !== undefined && audit === fresh,
    subject: await subjectOf(task, version),
  };
}
export type Examined = Awaited<ReturnType<typeof examine>>;

export async function diagnoseVersion(task: Task, { version, cases, subject, kind }: Examined) {
  const window = kind === 'intent' ? await windowOf(task) : undefined;
  const texts = window ? await sampleOf(task, window, MOST_TRAFFIC) : [];
  const answers = await version.answer(texts, task.onProgress);
  const traffic = window && texts.map(({ text }, at) => ({ text, confidence: answers[at]?.confidence }));
  return (await diagnose(cases, subject, { kind, actions: task.settings.actions, traffic })).found;
}

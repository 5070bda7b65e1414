import { randomBytes } from 'node:crypto';
import { InputError } from '../../base/errors.js';
import { shownList } from '../../base/shown.js';
import { count } from '../../base/words.js';
import { chooseEncoder } from '../../classifier/choose-encoder.js';
import { FEWEST_ROWS } from '../../classifier/examples.js';
import { columnValue } from '../../labelling/strata.js';
import { listBatches } from '../../store/batches.js';
import { insertAll } from '../../store/bulk.js';
import { ROLES } from '../../store/rows.js';
import { touchTraffic } from '../../store/tasks.js';
import { countLabelled, countTexts } from '../../store/texts.js';
import { ingest } from '../import/ingest.js';
import type { Joined } from '../import/join-texts.js';
import { OwnSample } from '../import/own-sample.js';
import { readArrivals } from '../import/read-arrivals.js';
import type { InitInput } from '../init.js';
import { readGivenModel, versionOf } from '../models/given-model.js';
import type { WorkspaceContext } from '../operation.js';
import { trainVersion } from '../retrain/train-version.js';
import { referenceOf } from '../status/reference.js';
import { scorecardOf } from '../workspace/audits.js';
import { corpusOf } from '../workspace/corpus.js';
import { record } from '../workspace/log.js';
import { changeTask, reopen, type Task } from '../workspace/task.js';
import { settingsIn, withDefaults } from '../workspace/task-settings.js';
import { sampleOf } from '../workspace/texts.js';
import { VersionClassifier } from '../workspace/version-classifier.js';
import { addVersion, type NewVersion } from '../workspace/versions.js';
import { watchLive } from '../workspace/watch-live.js';
import { buildTask } from './new-task.js';

export async function makeTask(input: InitInput, context: WorkspaceContext): Promise<{ notes: string[] }> {
  const { task: name, seed, model } = input;
  const settings = settingsIn(input);
  withDefaults(settings);
  const source = model === 'logged' || model === 'train' ? undefined : model;
  const given = source ? await readGivenModel(source, input, context) : undefined;
  if (source && !given)
    throw new InputError(
      'bad-model',
      '--model is not "logged", "train", a Stilltrue model file, a checkpoint or an endpoint.',
      'For your own model, put its predictions in the history and give "logged".',
    );
  const row = {
    name,
    seed,
    settings,
    secret: randomBytes(16).toString('hex'),
    encoder: input.encoder ?? null,
    monitor: null,
    live: null,
    revision: 0,
    traffic_revision: 0,
  };

  return buildTask(row, context, async (scope) => {
    const notes: string[] = [];
    const isLogged =
      (await changeTask(scope, (task) => storeHistory(task, input, notes))) || model === 'logged';
    let task = await reopen(scope);
    const { onProgress, workspace } = task;
    const encoder = await chooseEncoder(input.encoder, [await sampleOf(task, { origin: 'history' }, 400)], {
      notes,
      onProgress,
      open: workspace.encoder,
    });
    const trained =
      given || isLogged ? undefined : await trainVersion(task, { encoder: encoder?.source ?? 'none' }, notes);
    await changeTask(scope, async (task) => {
      const logged = async (): Promise<NewVersion> => ({
        trained: (await corpusOf(task)).texts,
        provenance: { origin: 'predictions', source: 'your logged predictions' },
      });
      await addVersion(
        task,
        trained ?? (given ? await versionOf(task, given, { addClasses: true }) : await logged()),
      );
      await touchTraffic(task, {
        monitor: encoder && { source: encoder.source, fingerprint: encoder.fingerprint },
      });
    });

    task = { ...(await reopen(scope)), live: 1 };
    const live = await VersionClassifier.open(task);
    const reference = await referenceOf(task, live, await listBatches(task), async () => {
      const { memorised } = await watchLive(task, live);
      if (memorised)
        notes.push(
          "The history's predictions look memorised: they are right far more often than held-out ones would be.",
        );
      return memorised;
    });
    if (!reference.figures)
      notes.push(
        'The model has no score to be held to yet. Its first audit will be that score, or give a --test set with its predictions.',
      );
    await changeTask(scope, async (task) => {
      if (reference.figures)
        await record(task, 'scored', {
          version: 1,
          figures: scorecardOf(task, reference.name, reference.figures),
        });
      await record(task, 'promoted', {
        version: 1,
        replaced: null,
        forced: false,
        reason: null,
        audit: null,
      });
      await touchTraffic(task, { live: 1 });
    });
    return { notes };
  });
}

/** Tells whether the history has logged predictions that make the first model. */
async function storeHistory(task: Task, input: InitInput, notes: string[]): Promise<boolean> {
  const { from, test, model } = input;
  const version = model === undefined || model === 'logged' ? 1 : undefined;
  const held = new OwnSample();
  const isTest = ({ text }: Joined) =>
    /^test$/i.test(columnValue({ metadata: text.metadata ?? {} }, 'split') ?? '');
  let [texts, logged] = [0, 0];
  for (const file of test === undefined ? [from] : [from, test]) {
    const source = readArrivals(task, file, {
      ...input,
      origin: 'history',
      definesClasses: true,
      needsLabels: true,
    });
    const onJoined = (joined: readonly Joined[]) => held.add(file === test ? joined : joined.filter(isTest));
    const done = await changeTask(task, async (task) => {
      const done = await ingest(task, source, { classes: 'defines', version, onJoined });
      await insertAll(
        task,
        'imports',
        file === from
          ? [
              {
                digest: done.predictions > 0 ? `${done.digest} 1` : done.digest,
                revision: task.stored.revision,
                time: task.workspace.now(),
              },
            ]
          : [],
      );
      return done;
    });
    [texts, logged] = [texts + done.texts, logged + done.predictions];
    notes.push(...done.notes);
  }
  const whole = await reopen(task);
  await refuseUnusable(whole);
  whole.classes.scale(whole.settings.order);
  if (held.size > 0 && held.size < texts) {
    await held.save(whole, 'test');
    notes.push(
      `${count(held.size, 'text')} make the test set. It is a trend line, and joins training only if you retire it.`,
    );
  }
  await record(task, 'created', {
    file: typeof from === 'string' ? from : 'an array',
    texts,
    classes: whole.classes.names,
  });
  return logged > 0;
}

async function refuseUnusable(task: Task): Promise<void> {
  const { names } = task.classes;
  const groups = await countLabelled(task, ROLES);
  const labelled = groups.reduce((total, { texts }) => total + texts, 0);
  if (labelled < FEWEST_ROWS)
    throw new InputError(
      'too-little-data',
      `The history has ${count(labelled, 'labelled text')}.`,
      `Label at least ${FEWEST_ROWS - labelled} more; a useful task takes about 100.`,
    );
  if (groups.length < 2)
    throw new InputError(
      'too-little-data',
      `Every label is ${shownList(groups.map((group) => task.classes.nameOf(group.class ?? 0)))}.`,
      'Add examples of at least one other class.',
    );
  const { texts: predicted } = await countTexts(task, { predictedBy: 1 });
  const isLabel = new Set(groups.map((group) => group.class));
  const [labels, others] = [true, false].map((wanted) =>
    names.filter((_, number) => isLabel.has(number) === wanted),
  );
  if (predicted > 0 && others.length >= labels.length)
    throw new InputError(
      'bad-value',
      `The history predicts ${shownList(others)}, but its labels are ${shownList(labels)}.`,
      'Use the same class names for both, or name other columns with --prediction-column and --label-column.',
    );
}

import { InputError } from '../../base/errors.js';
import { printable } from '../../base/shown.js';
import { count } from '../../base/words.js';
import { MOST_CLASSES } from '../../classifier/examples.js';
import type { Model } from '../../classifier/model.js';
import { Scoreboard } from '../../evaluation/scoreboard.js';
import { noteUnknownLabels } from '../../evaluation/unknown-labels.js';
import { writeFileSafely } from '../../formats/write-file.js';
import { checkWritable } from '../../formats/write-rows.js';
import { displayOrder } from '../../text/class-list.js';
import { loadLanguageDetector, normaliseLanguage } from '../../text/language.js';
import type { EvaluateInput, EvaluateResult } from '../evaluate.js';
import { openLabelled, scoreRows, withModel } from '../files.js';
import type { Context } from '../operation.js';
import { checkOutputs } from '../outputs.js';

const CARD_OPTIONS = [
  'report',
  'errors',
  'mistakes',
  'causes',
  'relabel',
  'relabelled',
  'kind',
  'actions',
] as const;

export async function runEvaluate(input: EvaluateInput, context: Context): Promise<EvaluateResult> {
  const { report, relabel, mistakes } = input;
  await checkOutputs({ report, batch: relabel, mistakes }, [
    input.model,
    input.file,
    input.causes,
    input.relabelled,
  ]);
  for (const path of [relabel, mistakes]) if (path) await checkWritable(path);
  const result = await withModel(input.model, { encoder: input.encoder, ...context }, (model) =>
    evaluate(model, input, context),
  );
  if (report && result.card) {
    const { cardInMarkdown, isMarkdown } = await import('../../report/card/write-card.js');
    const { evaluationReport } = await import('../../report/evaluation-report.js');
    await writeFileSafely(
      report,
      isMarkdown(report) ? cardInMarkdown(result.card, result.notes) : evaluationReport(result, result.card),
    );
  }
  return result;
}

async function evaluate(
  model: Model,
  input: EvaluateInput,
  { onProgress }: Context,
): Promise<EvaluateResult> {
  const source = openLabelled(input.file, input, { labels: 'required' });
  const { classes } = model.asClassifier();
  const known = classes.size;
  const majority = classes.find(model.summary.classes.reduce((a, b) => (b.rows > a.rows ? b : a)).name);
  const board = new Scoreboard();
  const cards = CARD_OPTIONS.some((option) => input[option]) ? await import('./file-card.js') : undefined;
  const keeper = cards && new cards.CaseKeeper();
  let detect: ((text: string) => string) | undefined;
  let [unlabelled, remembered] = [0, 0];
  for await (const { row, scored } of scoreRows(model, source, onProgress)) {
    if (row.label === undefined) {
      unlabelled++;
      continue;
    }
    if (scored.heldOut) remembered++;
    if (!row.language) detect ??= await loadLanguageDetector();
    const { predicted, confidence, baseline } = scored.heldOut ?? scored;
    const label = classes.add(row.label);
    keeper?.add(row, { label, predicted, confidence });
    board.add({
      label,
      predicted,
      confidence,
      answered: !scored.unfit && confidence >= input.minConfidence,
      language: row.language ? normaliseLanguage(row.language) : (detect?.(row.text) ?? 'unknown'),
      baselines: { majority, ngrams: baseline },
    });
    if (classes.size > known + MOST_CLASSES) {
      throw new InputError(
        'over-limit',
        `${printable(source.name)} has over ${count(MOST_CLASSES, 'label')} that the model does not know.`,
        'Name the column of classes with --label-column.',
      );
    }
  }
  if (board.overall.rows === 0) {
    throw new InputError(
      'too-little-data',
      `${printable(source.name)} has no labelled rows.`,
      'Label some, or use "stilltrue predict".',
    );
  }

  const notes = [...source.notes, ...noteUnknownLabels(board.overall, classes.names, known, source.name)];
  if (unlabelled > 0)
    notes.push(
      `Left out ${count(unlabelled, 'row')} with no label. The figures describe the labelled rows only.`,
    );
  if (remembered > 0)
    notes.push(
      `The model was trained on the text of ${count(remembered, 'row')}. Each is scored by what it said while that text was held out.`,
    );
  if (!model.encoder) notes.push('The model has no encoder, so it is its own n-gram baseline.');
  const listed = [...model.classes, ...displayOrder(classes.names.slice(known))].map((name) => ({
    name,
    index: classes.find(name),
  }));
  const result = {
    schemaVersion: 1 as const,
    name: source.name,
    remembered,
    ...board.figures(listed, model.summary.ordered ? known : 0),
    notes,
  };
  const card = await cards?.fileCard({ model, classes, result, kept: keeper?.kept ?? [] }, input, {
    onProgress,
  });
  return { ...result, card: card ?? null };
}

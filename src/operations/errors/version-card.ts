import { accuracyOf, confusionOf } from '../../diagnosis/case.js';
import { fillCard, splitInTraining } from '../../diagnosis/fill-card.js';
import { type ModelCard, RELABEL_DAYS } from '../../diagnosis/model-card.js';
import { FEWEST_LABELS } from '../../evaluation/audit-scorer.js';
import { type AuditFigures, estimateAudit } from '../../evaluation/weighted-audit.js';
import { writeFileSafely } from '../../formats/write-file.js';
import { argmax } from '../../stats/vector.js';
import { textsUsedBy } from '../../store/models.js';
import type { CardInput } from '../errors.js';
import { labelFindings } from '../labels/label-quality.js';
import type { WorkspaceContext } from '../operation.js';
import { checkOutputs } from '../outputs.js';
import { commandOn, openTask, resultOn, type Task } from '../workspace/task.js';
import { textsAt } from '../workspace/texts.js';
import { diagnoseVersion, type Examined, examine } from './examine.js';

async function cardOf(task: Task, examined: Examined): Promise<ModelCard> {
  const { version, sample, rows, cases, texts, subject, kind, isFresh } = examined;
  const { names } = task.classes;
  // `examine` has made sure of enough labels.
  const { accuracy, macroF1, calibration, classes } = estimateAudit(
    sample.design,
    rows,
    names.length,
  ) as AuditFigures;
  const [model, confusion] = [await version.model(), confusionOf(cases)];
  const majority = argmax(subject.examples ?? names.map((_, index) => confusion.countsOf(index).labelled));
  const baseline = (name: string, answer: (at: number) => number) => ({
    name,
    accuracy: accuracyOf(
      cases.map((one, at) => ({ ...one, predicted: answer(at) })),
      accuracy.basis,
    ),
  });
  const scored = model?.encoder ? await model.score(texts, task.onProgress) : undefined;
  const trained = await textsAt(task, (await textsUsedBy(task, version.version)).trained);
  const learnedUntil = trained.reduce((latest, { time }) => Math.max(latest, time), Number.NEGATIVE_INFINITY);
  // What an outside model learned from is unknown, but traffic came after it.
  const later = cases.filter(
    (_, at) => texts[at].time > learnedUntil && texts[at].stored.origin === 'traffic',
  );
  const drawFor = (purpose: string) => commandOn(task, 'sample', [], { for: purpose });
  return fillCard(
    {
      model: `${task.name}, version ${version.version}`,
      on: sample.name,
      rows: cases.length,
      accuracy,
      macroF1,
      timeSplit:
        later.length >= FEWEST_LABELS
          ? {
              on: `those of ${sample.name} that came after its training set`,
              rows: later.length,
              accuracy: accuracyOf(later, accuracy.basis),
            }
          : splitInTraining(model?.summary),
      baselines: [
        ...(model && scored
          ? [
              baseline('N-grams alone', (at) =>
                task.classes.find(model.classes[(scored[at].heldOut ?? scored[at]).baseline]),
              ),
            ]
          : []),
        baseline('The commonest class', () => majority),
      ],
      classes: classes.map(({ index, labelled, f1 }) => ({ name: names[index], rows: labelled, f1 })),
      confusion: names.map((_, label) =>
        names.map((_, predicted) => Math.round(confusion.count(label, predicted))),
      ),
      calibration,
      agreement: (await labelFindings(task)).agreement,
      errors: await diagnoseVersion(task, examined),
      relabelling: {
        kind,
        isGuessed: !task.settings.kind,
        days: task.settings.relabelDays ?? RELABEL_DAYS[kind],
      },
    },
    cases,
    {
      timeSplit: drawFor('audit'),
      items: commandOn(task, 'import', ['FILE_WITH_AN_ITEM_COLUMN']),
      calibration: commandOn(task, 'import', ['FILE'], { confidenceColumn: 'COLUMN' }),
      agreement: drawFor('pilot'),
      noise: isFresh
        ? commandOn(task, 'sample', [], { for: 'relabel', model: version.version })
        : drawFor('audit'),
    },
  );
}

export async function showCard({ task: name, version, out }: CardInput, context: WorkspaceContext) {
  await checkOutputs({ report: out }, []);
  const task = await openTask(name, context);
  const examined = await examine(task, version);
  const card = await cardOf(task, examined);
  if (out) {
    const { cardInHtml, cardInMarkdown, isMarkdown } = await import('../../report/card/write-card.js');
    await writeFileSafely(out, (isMarkdown(out) ? cardInMarkdown : cardInHtml)(card, examined.notes));
  }
  return { ...resultOn(task, examined.notes), version: examined.version.version, card, out: out ?? null };
}

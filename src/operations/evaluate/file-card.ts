import { basename } from 'node:path';
import { InputError } from '../../base/errors.js';
import { shown, shownList } from '../../base/shown.js';
import type { TextRow } from '../../base/text-row.js';
import { count } from '../../base/words.js';
import type { Model } from '../../classifier/model.js';
import type { Case, Subject } from '../../diagnosis/case.js';
import { diagnose, guessKind } from '../../diagnosis/diagnose.js';
import { fillCard, splitInTraining } from '../../diagnosis/fill-card.js';
import { type ModelCard, RELABEL_DAYS } from '../../diagnosis/model-card.js';
import { toMistake } from '../../diagnosis/propose-causes.js';
import type { Evaluation } from '../../evaluation/evaluation.js';
import { inOrderOf } from '../../evaluation/label-noise.js';
import { ITEM_NAMES } from '../../formats/column-names.js';
import { writeRows } from '../../formats/write-rows.js';
import { agreementInBrief } from '../../labelling/agreement.js';
import { firstValue, strataOf, USUAL_STRATA } from '../../labelling/strata.js';
import type { ClassList } from '../../text/class-list.js';
import { commandLine } from '../command-line.js';
import type { EvaluateInput } from '../evaluate.js';
import { judgeRows } from '../labels/judged-rows.js';
import type { Context } from '../operation.js';
import { withSecondLooks, writeRelabelling } from './second-looks.js';

const MOST_KEPT = 20_000;

type Kept = Pick<Case, 'id' | 'row' | 'label' | 'predicted' | 'confidence'>;

/** Keeps a random part of an evaluation's rows, however many there are, to make the card from. */
export class CaseKeeper {
  #kept: Kept[] = [];

  add(row: TextRow, outcome: Omit<Kept, 'id' | 'row'>): void {
    if (this.#kept.push({ id: row.id || String(row.line), row, ...outcome }) >= 2 * MOST_KEPT)
      this.#kept = this.kept;
  }

  get kept(): Kept[] {
    return inOrderOf(this.#kept, 1).slice(0, MOST_KEPT);
  }
}

interface Evaluated {
  model: Model;
  classes: ClassList;
  result: Evaluation;
  kept: readonly Kept[];
}

function tagsOf({ metadata }: TextRow): string[] {
  const tags = [metadata.tags ?? []]
    .flat()
    .flatMap((cell) => (typeof cell === 'string' ? cell.split(/[,;|]/) : []));
  return tags.map((tag) => tag.trim()).filter(Boolean);
}

/** Also writes the files for people that `input` asks for. */
export async function fileCard(
  { model, classes, result, kept }: Evaluated,
  input: EvaluateInput,
  { onProgress }: Context,
): Promise<ModelCard> {
  const rows = kept.map(({ row }) => ({
    ...row,
    item: firstValue(row, ITEM_NAMES),
  }));
  if (rows.length < result.rows)
    result.notes.push(`Slices, items, agreement and causes are from a random ${count(rows.length, 'row')}.`);
  const [strata, { texts, scale }] = [await strataOf(rows, USUAL_STRATA), judgeRows(rows, {})];
  const several = texts.filter(({ opinions }) => opinions.length > 1);
  const votes = new Map(
    several.map(({ row, opinions }) => [
      row,
      opinions.map(({ label }) => classes.find(scale.classes[label])),
    ]),
  );
  const plain = kept.map((one, at) => ({
    ...one,
    row: rows[at],
    weight: 1,
    strata: strata[at],
    tags: tagsOf(one.row),
    votes: votes.get(rows[at]),
  }));
  const cases = await withSecondLooks(plain, input, classes, result.notes);
  const subject: Subject = {
    classes: classes.names,
    examples: classes.names.map((name) => model.summary.classes.find((own) => own.name === name)?.rows ?? 0),
    vocabulary: model.vocabulary,
    ask: (some) => model.score(some, onProgress),
  };
  const stray = input.actions?.find((pair) => classes.find(pair.replace(/=[^=]*$/, '')) < 0);
  if (stray)
    throw new InputError('usage', `${shown(stray)} names no class.`, `They are ${shownList(classes.names)}.`);
  const kind = input.kind ?? guessKind(classes.names, cases);
  const { found, mistakes } = await diagnose(cases, subject, { kind, actions: input.actions ?? [] });
  if (input.relabel) await writeRelabelling(input.relabel, cases);
  if (input.mistakes)
    await writeRows(
      input.mistakes,
      mistakes.map((one) => {
        const { by, cause, why, ...rest } = toMistake(one, classes.names);
        return { ...rest, proposed: cause, why, cause: by === 'person' ? cause : '' };
      }),
    );
  const [modelPath, file] = [input.model, input.file].map((given, at) =>
    typeof given === 'string' ? given : ['MODEL', 'FILE'][at],
  );
  const again = (flags: Record<string, unknown>) => commandLine('evaluate', [modelPath, file], flags);
  return fillCard(
    {
      model: basename(modelPath),
      on: result.name,
      rows: result.rows,
      accuracy: result.accuracy,
      macroF1: result.macroF1,
      timeSplit: splitInTraining(model.summary),
      baselines: [
        { name: 'N-grams alone', accuracy: result.baselines.ngrams.accuracy },
        { name: 'The commonest class', accuracy: result.baselines.majority.accuracy },
      ],
      classes: result.classes.map(({ name, rows, f1 }) => ({ name, rows, f1 })),
      confusion: result.confusion,
      calibration: result.calibration,
      agreement: agreementInBrief(several, scale),
      errors: found,
      relabelling: { kind, isGuessed: !input.kind, days: RELABEL_DAYS[kind] },
    },
    cases,
    {
      timeSplit: commandLine('train', ['FILE'], { timeColumn: 'COLUMN' }),
      items: commandLine('evaluate', [modelPath, 'FILE_WITH_AN_ITEM_COLUMN'], { errors: true }),
      calibration: again({}),
      agreement: commandLine('evaluate', [modelPath, 'FILE_WITH_VOTES'], { errors: true }),
      noise: input.relabel ? again({ relabelled: input.relabel }) : again({ relabel: 'relabel.csv' }),
    },
  );
}

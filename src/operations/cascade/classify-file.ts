import { iso } from '../../base/calendar.js';
import type { Tier } from '../../base/tiers.js';
import { checkWritable, writeRows } from '../../formats/write-rows.js';
import { salt } from '../../stats/hash.js';
import { inGroups } from '../../store/bulk.js';
import type { ClassifyFileInput, ClassifyFileResult } from '../classify.js';
import { hashOfText, MadeIds } from '../import/join-texts.js';
import { readArrivals } from '../import/read-arrivals.js';
import type { WorkspaceContext } from '../operation.js';
import { checkOutputs } from '../outputs.js';
import { openTask, resultOn } from '../workspace/task.js';
import { answerTexts } from './answer-texts.js';

const AT_ONCE = 1000;

/** Streams a file through the cascade. A row keeps its id from run to run, so a second run adds no traffic. */
export async function classifyFile(
  input: ClassifyFileInput,
  context: WorkspaceContext,
): Promise<ClassifyFileResult> {
  const { file, out, dryRun } = input;
  const task = await openTask(input.task, context);
  await checkOutputs({ predictions: out }, [file]);
  if (out) await checkWritable(out);
  const source = readArrivals({ ...task, onProgress: undefined }, file, {
    ...input,
    origin: 'traffic',
    needsTexts: true,
  });
  const asking = {
    task: task.name,
    origin: source.name,
    record: !dryRun,
    patient: true,
    notes: new Set<string>(),
  };
  const [ids, tally] = [new MadeIds(), { rows: 0, abstained: 0, cost: 0 }];
  const answered: Partial<Record<Tier, number>> = {};

  async function* rows() {
    for await (const chunk of source.chunks())
      for (const arrivals of inGroups(chunk, AT_ONCE)) {
        const texts = arrivals.map((row) => ({
          ...row,
          id: row.id || ids.next(salt(hashOfText(row.text), row.time ?? -row.line)),
        }));
        for (const [at, { id, ...answer }] of (
          await answerTexts(context.workspace, texts, asking)
        ).entries()) {
          const { text, labels, time, language, item, rating, metadata } = texts[at];
          if (answer.answer === null) tally.abstained++;
          else answered[answer.tier] = (answered[answer.tier] ?? 0) + 1;
          tally.cost += answer.cost;
          const given = {
            label: labels[0]?.name,
            time: time === undefined ? null : iso(time),
            language,
            item,
            rating,
            metadata,
          };
          yield {
            id,
            text,
            ...answer,
            ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)),
          };
        }
        tally.rows += texts.length;
        context.onProgress?.({ step: 'Classifying', done: tally.rows, unit: 'rows' });
      }
  }
  await writeRows(out ?? '-', rows());
  await context.workspace.storeServed();
  return {
    ...resultOn(task, [...source.notes(), ...asking.notes]),
    out: out ?? null,
    ...tally,
    answered,
    recorded: !dryRun,
  };
}

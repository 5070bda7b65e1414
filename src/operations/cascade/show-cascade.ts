import { Calendar, DAY, iso } from '../../base/calendar.js';
import { InputError } from '../../base/errors.js';
import { isLlmTier, TIERS } from '../../base/tiers.js';
import { count } from '../../base/words.js';
import { scoreTiers } from '../../evaluation/cascade-scores.js';
import { sum } from '../../stats/vector.js';
import { pageOfAnswers, tallyAnswers } from '../../store/answers.js';
import { countsSince } from '../../store/days.js';
import type { AnswersInput, AnswersResult, CascadeResult } from '../cascade.js';
import type { WorkspaceContext } from '../operation.js';
import { readAudit } from '../workspace/audits.js';
import { yardstickOf } from '../workspace/fresh-audit.js';
import { openTask, resultOn } from '../workspace/task.js';
import { textsAt } from '../workspace/texts.js';
import { Cascade } from './cascade.js';
import { standingAnswers } from './standing-answers.js';
import { thresholdOf } from './threshold.js';

export async function showCascade(
  input: { task: string; days?: number },
  context: WorkspaceContext,
): Promise<CascadeResult> {
  const task = await openTask(input.task, context);
  const { workspace, settings } = task;
  const { days = settings.windowDays } = input;
  const cascade = await Cascade.open(task);
  const tallies = await tallyAnswers(task, workspace.now() - days * DAY);
  const total = (own: typeof tallies) => sum(own.map(({ texts }) => texts));
  const audit = await scoreAudit(cascade);
  const abstained: CascadeResult['abstained'] = {};
  for (const { reason, texts } of tallies) if (reason) abstained[reason] = (abstained[reason] ?? 0) + texts;

  const figuresOf = (tiers: readonly string[]) => {
    const own = tallies.filter(({ tier }) => tiers.includes(tier));
    const [answered, asked] = [
      total(own.filter(({ reason }) => !reason)),
      own.filter(({ tier }) => isLlmTier(tier)),
    ];
    return {
      texts: total(own),
      answered,
      share: answered / (total(tallies) || 1),
      cacheHitRate: asked.length > 0 ? total(asked.filter(({ cached }) => cached)) / total(asked) : null,
      cost: sum(own.map(({ cost }) => cost)),
      audited: audit?.score(tiers) ?? null,
    };
  };
  const { summaries, ...today } = await countsSince(
    workspace.serving,
    task.task,
    new Calendar(settings.timeZone).dayOf(workspace.now()),
  );
  const { value, maxError, certificate = null } = await thresholdOf(task);
  const notes =
    audit?.unserved && cascade.llms.size > 0
      ? [
          `${count(audit.unserved, 'text')} of the audit were imported, not served, so they are scored as answered today with no LLM.`,
        ]
      : [];
  return {
    ...resultOn(task, notes),
    version: task.live,
    threshold: { value, maxError, certificate },
    strongBelow: settings.strongBelow,
    rules: settings.rules,
    llms: [...cascade.llms].map(([tier, { line }]) => ({ tier, ...line.settings })),
    days,
    tiers: TIERS.map((tier) => ({ tier, ...figuresOf([tier]) })),
    whole: figuresOf(TIERS),
    abstained,
    audit: audit ? { batch: audit.batch, unserved: audit.unserved } : null,
    today: {
      ...today,
      cost: Math.max(0, today.cost),
      budget: settings.dailyBudget,
      mostCalls: settings.dailyCalls,
    },
  };
}

async function scoreAudit(cascade: Cascade) {
  const { task } = cascade;
  const batch = await yardstickOf(task);
  if (!batch) return undefined;
  const { design, rows } = await readAudit(task, batch);
  const answers = await standingAnswers(
    cascade,
    rows.map(({ text }) => text),
  );
  const scored = rows.map((row, at) => {
    const { tier, index } = answers[at].served ?? answers[at].today;
    return { ...row, tier, answer: index };
  });
  return {
    batch: batch.number,
    unserved: answers.filter(({ served }) => !served).length,
    score: (tiers: readonly string[]) => scoreTiers(design, scored, tiers, task.classes.size),
  };
}

export async function listAnswers(
  { task: name, limit, cursor }: AnswersInput,
  context: WorkspaceContext,
): Promise<AnswersResult> {
  const task = await openTask(name, context);
  const [time, text] = cursor?.split('-').map(Number) ?? [];
  if (cursor && !(Number.isSafeInteger(time) && text < 2 ** 31))
    throw new InputError('not-found', 'There is no such page.', 'Give the nextCursor of the page before.');
  const found = await pageOfAnswers(task, limit + 1, cursor ? { time, text } : undefined);
  const page = found.slice(0, limit);
  const texts = await textsAt(
    task,
    page.map(({ text }) => text),
  );
  const answers = page.map(
    ({ time, class: number, reason, tier, version, source, confidence, cached, cost }, at) => ({
      id: texts[at].id,
      text: texts[at].text,
      time: iso(time),
      answer: number === null ? null : task.classes.nameOf(number),
      abstainReason: reason,
      ...{ tier, version, source, confidence, cached, cost },
    }),
  );
  const last = page[page.length - 1];
  return {
    ...resultOn(task),
    answers,
    nextCursor: found.length > limit ? `${last.time}-${last.text}` : null,
  };
}

import { setImmediate } from 'node:timers/promises';
import { InputError } from '../../base/errors.js';
import { LLM_TIERS, type LlmTier } from '../../base/tiers.js';
import type { Evidence, Policy } from '../../classifier/cascade/route.js';
import type { Rule } from '../../classifier/cascade/rule.js';
import type { Unscored } from '../../classifier/scorer.js';
import { LlmLine } from '../../llm/llm-line.js';
import type { LlmSettings } from '../../llm/llm-settings.js';
import { inGroups } from '../../store/bulk.js';
import { readConnection } from '../../store/connections.js';
import { textsUsedBy } from '../../store/models.js';
import { NearTexts } from '../../text/near-texts.js';
import { examplesIn, guidelinesOf } from '../workspace/guidelines.js';
import type { Task } from '../workspace/task.js';
import { type LabelledText, type Text, textsAt } from '../workspace/texts.js';
import { type Guess, VersionClassifier } from '../workspace/version-classifier.js';
import { LlmStep } from './llm-step.js';
import { thresholdOf } from './threshold.js';

const MOST_EXAMPLES = 5000;

/** What the rules and the live model make of a text. */
export interface Seen extends Evidence, Guess {
  /** Why an endpoint gave no answer. */
  failure?: string;
}

/** A task's rules, live model and LLMs, as they stood at one revision. */
export class Cascade {
  readonly llms = new Map<LlmTier, LlmStep>();
  #examples?: Promise<NearTexts<LabelledText>>;

  private constructor(
    readonly task: Task,
    readonly live: VersionClassifier,
    readonly policy: Policy,
    readonly match: (text: Unscored) => Rule | undefined,
  ) {}

  /** What is slow to load, or counts calls, is taken over from the cascade `before` where it still holds. */
  static async open(task: Task, before?: Cascade): Promise<Cascade> {
    const { rules, strongBelow, llmConcurrency, llmTimeout } = task.settings;
    const modelOf = ({ live, classes, task }: Task) => JSON.stringify([task, live, classes.records]);
    const same = before && modelOf(before.task) === modelOf(task) ? before : undefined;
    const llms = await llmsOf(task);
    const cascade = new Cascade(
      task,
      same?.live ?? (await VersionClassifier.open(task)),
      { threshold: (await thresholdOf(task)).value, strongBelow, llms: [...llms.keys()] },
      rules.length > 0
        ? (await import('../../classifier/cascade/match-rules.js')).ruleMatcher(rules)
        : () => undefined,
    );
    if (same) cascade.#examples = same.#examples;
    const brief = {
      classes: task.classes.names,
      guidelines: llms.size > 0 ? await guidelinesInFull(task) : undefined,
    };
    const lineOf = (own: Task, settings?: LlmSettings) =>
      JSON.stringify([settings, own.settings.llmConcurrency, own.settings.llmTimeout]);
    for (const [tier, settings] of llms) {
      const old = before?.llms.get(tier)?.line;
      const isSame = before && old && lineOf(before.task, old.settings) === lineOf(task, settings);
      const line = isSame ? old : new LlmLine(settings, llmConcurrency, llmTimeout * 1000);
      cascade.llms.set(tier, new LlmStep(task, line, brief, () => cascade.#nearExamples()));
    }
    return cascade;
  }

  ruleFor(text: Unscored): Evidence['rule'] {
    const rule = this.match(text);
    return rule?.class === undefined ? rule : { ...rule, index: this.task.classes.find(rule.class) };
  }

  /** The model is spared the texts that a rule has answered. A text that is `modelOnly` meets no rule. */
  async see(texts: readonly (Unscored & { modelOnly?: boolean })[]): Promise<Seen[]> {
    const rules = texts.map((text) => (text.modelOnly ? undefined : this.ruleFor(text)));
    const left = texts.filter((_, at) => rules[at]?.index === undefined);
    const guesses = await this.live.guess(left).catch((error: unknown): Seen[] => {
      if (this.live.kind === 'endpoint' && error instanceof InputError && error.code !== 'conflict')
        return left.map(() => ({ failure: error.problem }));
      throw error;
    });
    let next = 0;
    return rules.map((rule) => {
      const guess = rule?.index === undefined ? guesses[next++] : {};
      return { ...guess, rule, answer: guess.prediction && this.live.merged(guess.prediction) };
    });
  }

  /** As `see`, but from stored predictions where there are some, and never from a model's memory of a training text. */
  async seeStored(texts: readonly Text[]): Promise<Seen[]> {
    const { live, task } = this;
    const model = texts.length > 0 ? await live.model() : undefined;
    const guesses = model ? await live.guess(texts, task.onProgress) : [];
    const others = texts.filter(({ text }) => !model || model.wasTrainedOn(text));
    // A classifier remembers every answer, and a cascade may last as long as its server.
    const found = await live.afresh().answer(others, task.onProgress);
    const fair = new Map(others.map((text, at) => [text, found[at]]));
    return texts.map((text, at) => {
      const { prediction, unfit } = guesses[at] ?? {};
      return {
        rule: this.ruleFor(text),
        unfit,
        answer: fair.get(text) ?? (prediction && live.merged(prediction)),
      };
    });
  }

  #nearExamples(): Promise<NearTexts<LabelledText>> {
    this.#examples ??= trainingExamples(this.task);
    return this.#examples;
  }
}

async function guidelinesInFull(task: Task): Promise<string> {
  const { text, examples } = await guidelinesOf(task);
  const rulings = (await examplesIn(task, examples)).map(
    (own) => `${JSON.stringify(own.text)} is ${own.label}. ${own.why}`,
  );
  return [text ?? [], rulings].flat().join('\n');
}

export async function llmsOf(task: Task): Promise<Map<LlmTier, LlmSettings>> {
  const llms = new Map<LlmTier, LlmSettings>();
  for (const tier of LLM_TIERS) {
    const settings = await readConnection<LlmSettings>(task, tier);
    if (settings) llms.set(tier, settings);
  }
  return llms;
}

/** From what the live version learned from, so that no prompt gives away the label of an audit's text. */
async function trainingExamples(task: Task): Promise<NearTexts<LabelledText>> {
  const { trained } = await textsUsedBy(task, task.live);
  const step = Math.ceil(trained.length / MOST_EXAMPLES);
  const examples = new NearTexts<LabelledText>();
  for (const numbers of inGroups(
    trained.filter((_, at) => at % step === 0),
    250,
  )) {
    for (const { label, ...text } of await textsAt(task, numbers))
      if (label !== undefined && text.stored.role === 'train') examples.add({ ...text, label });
    await setImmediate();
  }
  return examples;
}

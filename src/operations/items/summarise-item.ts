import { Calendar, DAY } from '../../base/calendar.js';
import { count, excerpt, percent } from '../../base/words.js';
import { route } from '../../classifier/cascade/route.js';
import { FEWEST_TEXTS, type Sentiment, type SentimentReader } from '../../evaluation/sentiment.js';
import { addToDay } from '../../store/days.js';
import { countTexts, edgeTime } from '../../store/texts.js';
import { aspectMatcher, sentencesOf } from '../../text/aspects.js';
import { isEmpty } from '../../text/canonical.js';
import { typicalTexts } from '../../text/typical-texts.js';

import type { ItemSummary } from '../items.js';
import type { WorkspaceContext } from '../operation.js';
import { labelOf } from '../workspace/audits.js';
import { openTask, resultOn, type Task } from '../workspace/task.js';
import { sampleOf, type Text } from '../workspace/texts.js';
import { ItemReader } from './item-reader.js';
import { findItem } from './list-items.js';

const MOST_READ = 1000;
const MOST_MENTIONS = 200;
const PERIODS = 12;
const QUOTE_CHARACTERS = 280;
const SENTIMENTS = ['negative', 'positive', 'neutral'] as const;

/** A text, or the part of it that is about one aspect, with the pole of its answer. */
interface Said {
  from: Text;
  text: string;
  pole?: number;
}

export async function showItem(
  input: { task: string; item: string; days?: number },
  context: WorkspaceContext,
): Promise<ItemSummary> {
  const task = await openTask(input.task, context);
  const item = await findItem(task, input.item);
  const reader = await ItemReader.open(task);
  const { said, ...summary } = await summariseItem(reader, item, input.days);
  const { workspace, settings } = task;
  // Pushback is judged against how many summaries were shown.
  await addToDay(
    workspace.serving,
    { task: task.task, day: new Calendar(settings.timeZone).dayOf(workspace.now()) },
    { summaries: 1 },
  );
  const isLogged = reader.cascade.live.isLogged;
  const notes = [
    reader.audit === null &&
      "With no audit of today's traffic, the mix is not corrected for the model's mistakes.",
    isLogged &&
      settings.aspects.length > 0 &&
      'Aspects need a live model that can be run on sentences, and this one is known only by its predictions.',
  ];
  // A text that waits in an audit must reach its labeller blind, and one that a label contradicts is a known mistake.
  const isQuotable = ({ from, pole }: Said) =>
    from.label === undefined ? from.stored.role !== 'audit' : reader.poleOf(labelOf(task, from)) === pole;
  return {
    ...resultOn(
      task,
      notes.filter((note) => note !== false),
    ),
    ...summary,
    quotes: quotesFrom(said.filter(isQuotable), 2),
    aspects: isLogged ? [] : await byAspect(reader, item, said),
  };
}

export async function summariseItem(reader: ItemReader, item: string, days?: number) {
  const { task, audit } = reader;
  const since = days && ((await edgeTime(task, { item }, 'max')) ?? 0) - days * DAY;
  const texts = (await sampleOf(task, { item, since }, MOST_READ)).filter(({ text }) => !isEmpty(text));
  const { poles, sentiment } = await reader.answer(item, texts);
  const said = texts.map((from, at): Said => ({ from, text: from.text, pole: poles[at] }));
  const whole = sentiment.read(polesIn(said));
  const trend = trendOf(task, sentiment, said);
  const { texts: total } = await countTexts(task, { item, since });
  return {
    item,
    summary: inWords(whole, trend.direction),
    ...whole,
    total,
    version: task.live,
    audit,
    trend,
    said,
  };
}

const polesIn = (said: readonly Said[]) => said.map(({ pole }) => pole);

function trendOf(task: Task, ofTexts: SentimentReader, said: readonly Said[]): ItemSummary['trend'] {
  const inOrder = said.toSorted((a, b) => a.from.time - b.from.time);
  const times = inOrder.map(({ from }) => from.time);
  const days = (times[times.length - 1] - times[0]) / DAY;
  const calendar = new Calendar(task.settings.timeZone);
  const periods = new Map<string, Said[]>();
  for (const own of inOrder) {
    const { time } = own.from;
    const period =
      days <= 7 * PERIODS ? calendar.weekOf(time).name : calendar.dayOf(time).slice(0, days <= 730 ? 7 : 4);
    if (!periods.get(period)?.push(own)) periods.set(period, [own]);
  }
  const middle = times.indexOf(times[times.length >> 1]) || times.lastIndexOf(times[0]) + 1;
  return {
    direction: ofTexts.direction(polesIn(inOrder.slice(0, middle)), polesIn(inOrder.slice(middle))),
    periods: [...periods].slice(-PERIODS).map(([period, own]) => ({ period, ...ofTexts.read(polesIn(own)) })),
  };
}

/** Each text has one say on an aspect: its sentences about it, classified together. */
async function byAspect(
  reader: ItemReader,
  item: string,
  said: readonly Said[],
): Promise<ItemSummary['aspects']> {
  const [{ cascade }, { aspects }, ofSentences] = [reader, reader.task.settings, reader.ofSentences(item)];
  const about = aspectMatcher(aspects);
  const mentions = aspects.map((): Said[] => []);
  for (const { from, text } of aspects.length > 0 ? said : []) {
    const sentences = sentencesOf(text).map((sentence) => ({ sentence, places: about(sentence) }));
    for (const [at, own] of mentions.entries()) {
      const part = sentences.flatMap(({ sentence, places }) => (places.includes(at) ? sentence : []));
      if (part.length > 0 && own.length < MOST_MENTIONS) own.push({ from, text: part.join(' ') });
    }
  }
  const seen = await cascade.see(mentions.flat().map(({ text }) => ({ text, modelOnly: true })));
  for (const [at, mention] of mentions.flat().entries())
    mention.pole = reader.poleOf(route(seen[at], cascade.policy).index);
  const abstained = new Set(said.flatMap(({ from, pole }) => (pole === undefined ? from : [])));
  const isQuotable = ({ from }: Said) =>
    !abstained.has(from) && (from.stored.role !== 'audit' || from.label !== undefined);
  return mentions.map((own, at) => ({
    name: aspects[at].name,
    ...ofSentences.read(polesIn(own)),
    quotes: quotesFrom(own.filter(isQuotable), 1),
  }));
}

/** The commoner side first. A text that would have to be cut is quoted only for want of shorter ones. */
function quotesFrom(said: readonly Said[], each: number): ItemSummary['quotes'] {
  return SENTIMENTS.map((sentiment, pole) => ({ sentiment, own: said.filter((one) => one.pole === pole) }))
    .sort((a, b) => b.own.length - a.own.length)
    .flatMap(({ sentiment, own }) => {
      const short = own.filter(({ text }) => text.length <= QUOTE_CHARACTERS);
      return typicalTexts(short.length >= each ? short : own, sentiment === 'neutral' ? 1 : each).map(
        ({ from, text }) => ({ id: from.id, text: excerpt(text, QUOTE_CHARACTERS), sentiment }),
      );
    });
}

function inWords({ verdict, mix, texts }: Sentiment, direction: ItemSummary['trend']['direction']): string {
  if (!mix) return `Too few to say: ${count(texts, 'text')}, and it takes at least ${FEWEST_TEXTS}.`;
  const share = ({ value, low, high }: typeof mix.positive) =>
    `${percent(value, 0)} (${percent(low, 0)} to ${percent(high, 0)})`;
  const opening = {
    positive: 'Readers like it',
    negative: 'Readers dislike it',
    mixed: 'Opinion is mixed',
    'too-few': 'Too few sure answers to say',
  }[verdict];
  const lately = {
    rising: ' Newer texts are kinder.',
    falling: ' Newer texts are harsher.',
    steady: '',
    'too-few': '',
  }[direction];
  return `${opening}: of ${count(texts, 'text')}, about ${share(mix.positive)} are positive and ${share(mix.negative)} negative.${lately}`;
}

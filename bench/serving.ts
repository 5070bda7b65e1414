import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { openWorkspace } from 'stilltrue';
import { createClient } from 'stilltrue/client';
import { type Row, shuffled, textsOf } from './data-folder.js';
import { flatOut, type Load, sender, serving, steady, withServer } from './load.js';
import { python } from './peers.js';
import { TASK } from './scratch-workspace.js';
import { markdown, type Section } from './section.js';
import { inScratch, lines } from './whole-process.js';

const HISTORY = 3000;
const SECONDS = 20;
const CLIENTS = 32;
const ENCODED = 3000;

type Path = (name: string) => string;

const classifying = (url: string, texts: readonly string[]) =>
  sender(`${url}/v1/tasks/${TASK}/classify`, (at) => ({ texts: [texts[at % texts.length]] }));
const lasting = (seconds: number) => (_: number, ms: number) => ms > 1000 * seconds;

async function start(path: Path, from: Row[], encoder?: string) {
  const workspace = await openWorkspace(path('workspace'));
  await workspace.init(TASK, { from, encoder });
  return workspace;
}

async function ngrams(rows: Row[], path: Path): Promise<Record<string, Load>> {
  const [history, more, texts] = [
    rows.slice(0, HISTORY),
    rows.slice(HISTORY, 5 * HISTORY),
    textsOf(rows.slice(5 * HISTORY)),
  ];
  const workspace = await start(path, history, 'none');
  await workspace.import(TASK, more, { role: 'train' });
  await workspace.close();
  writeFileSync(path('history.jsonl'), lines(history));
  const uvicorn = (port: string) => [
    python('fastapi'),
    '-m',
    'uvicorn',
    'fastapi_side:app',
    '--app-dir',
    'bench/peers',
    '--workers',
    '2',
    '--port',
    port,
  ];
  const theirs = await withServer(
    uvicorn,
    { log: path('log'), env: { HISTORY: path('history.jsonl'), OMP_NUM_THREADS: '1' } },
    async (url) => {
      await flatOut(classifying(url, texts), CLIENTS, lasting(5));
      return flatOut(classifying(url, texts), CLIENTS, lasting(SECONDS));
    },
  );
  return withServer(serving(path('workspace')), { log: path('log') }, async (url) => {
    const [send, client] = [classifying(url, texts), createClient({ url })];
    const swap = async () => {
      for (let round = 0; round < 5; round++) {
        await sleep(1000).then(() =>
          client.promote({ task: TASK, version: 2, force: true, reason: 'A benchmark' }),
        );
        await sleep(1000).then(() => client.rollback({ task: TASK }));
      }
    };
    await flatOut(send, CLIENTS, lasting(2));
    // The routine first runs five seconds after the start, on all that has been served by then.
    const monitored = await steady(send, 2000, sleep(1000 * SECONDS));
    await client.routine();
    const loads = {
      'FastAPI and scikit-learn, flat out': theirs,
      'N-grams, 2,000 a second, while the routine monitors them': monitored,
      'N-grams, 2,000 a second': await steady(send, 2000, sleep(1000 * SECONDS)),
      'N-grams, flat out': await flatOut(send, CLIENTS, lasting(SECONDS)),
    };
    const retraining = client.retrain({ task: TASK });
    const [health, beside] = await Promise.all([
      steady(sender(`${url}/healthz`), 100, retraining),
      steady(send, 200, retraining),
    ]);
    return {
      ...loads,
      '`/healthz` during a retrain': health,
      'N-grams during it, 200 a second': beside,
      'N-grams through 5 promotions and 5 rollbacks': await steady(send, 1000, swap()),
    };
  });
}

/** Batches and requests take turns on different texts, so that no vector comes from the cache. */
async function encoder(rows: Row[], path: Path): Promise<{ batchRate: number; loads: Record<string, Load> }> {
  const workspace = await start(path, rows.slice(0, HISTORY));
  const run = Date.now().toString(36).slice(-4);
  const texts = textsOf(rows.slice(2 * HISTORY)).map((text) => `${text} ${run}`);
  const take = (count: number) => texts.splice(0, count);
  await workspace.import(
    TASK,
    rows.slice(HISTORY, 2 * HISTORY).map((row) => ({ ...row, text: `${row.text} ${run}` })),
    { role: 'train', defer: true },
  );
  const model = await workspace.loadModel(TASK);
  await workspace.close();
  // The routine would encode beside one side only.
  return withServer(serving(path('workspace'), '--every', '0'), { log: path('log') }, async (url) => {
    const served = (count: number) =>
      flatOut(classifying(url, take(count)), 2 * CLIENTS, (sent) => sent >= count);
    await Promise.all([model.predict(take(300)), served(300)]);
    const rounds: { batchRate: number; load: Load }[] = [];
    for (let round = 0; round < 3; round++) {
      const began = performance.now();
      await model.predict(take(ENCODED));
      rounds.push({ batchRate: (1000 * ENCODED) / (performance.now() - began), load: await served(ENCODED) });
      await sleep(2000);
    }
    await model.close();
    const [, { batchRate, load }] = rounds.sort(
      (a, b) => a.load.perSecond / a.batchRate - b.load.perSecond / b.batchRate,
    );
    const health = await steady(sender(`${url}/healthz`), 100, createClient({ url }).retrain({ task: TASK }));
    return {
      batchRate,
      loads: { 'The encoder, flat out': load, '`/healthz` during a retrain with it': health },
    };
  });
}

export const servingSpeed: Section = async (data, remember) => {
  const rows = shuffled(data.distinct('tweets/semeval_3class'), 1);
  const quick = await remember('n-grams', () => inScratch((path) => ngrams(rows, path)));
  const { batchRate, loads } = await remember('encoder', () => inScratch((path) => encoder(rows, path)));
  const whole = (value: number) => Math.round(value).toLocaleString('en');
  const table = markdown(
    ['', 'Requests', 'A second', 'Median', 'p99', 'Worst', 'Failed'],
    Object.entries({ ...quick, ...loads }).map(
      ([name, { requests, perSecond, median, p99, worst, failed }]) => [
        name,
        whole(requests),
        whole(perSecond),
        ...[median, p99, worst].map((ms) => `${ms.toFixed(1)} ms`),
        failed,
      ],
    ),
  );
  return `${table}\n\nThe encoder model's batch rate: ${whole(batchRate)} texts a second.`;
};

import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { ClassifyResult } from '../operations/classify.js';
import { storedStatuses } from '../operations/status/run-status.js';
import type { OpenWorkspace } from '../operations/workspace/open-workspace.js';

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30];

/** What Prometheus reads. No label is a user's text, or has values without end. */
export class Metrics {
  readonly registry = new Registry();
  readonly #requests = new Counter(
    this.#named('requests_total', 'Requests, by route and status.', 'route', 'status'),
  );
  readonly #seconds = new Histogram({
    ...this.#named('request_seconds', 'How long requests take.', 'route'),
    buckets: SECONDS,
  });
  readonly #answers = new Counter(
    this.#named(
      'answers_total',
      'Texts, by tier and outcome: "answered", or why not.',
      'task',
      'tier',
      'outcome',
    ),
  );
  readonly #hits = new Counter(
    this.#named('llm_cache_hits_total', 'Texts for an LLM that needed no call.', 'task', 'tier', 'kind'),
  );
  readonly #cost = new Counter(this.#named('llm_cost_total', 'What LLMs have cost.', 'task', 'tier'));
  readonly #live = new Gauge(this.#named('live_version', 'The live version.', 'task'));
  readonly #verdict = new Gauge(
    this.#named('verdict', '1 for the verdict of the last status.', 'task', 'verdict'),
  );
  readonly #accuracy = new Gauge(
    this.#named('accuracy', 'Accuracy in the last status, with its 95% interval.', 'task', 'basis', 'bound'),
  );

  constructor(readonly workspace: OpenWorkspace) {
    collectDefaultMetrics({ register: this.registry });
  }

  countRequest(route: string, status: number, seconds: number): void {
    this.#requests.inc({ route, status });
    this.#seconds.observe({ route }, seconds);
  }

  countAnswers({ task, answers }: ClassifyResult): void {
    for (const { tier, abstainReason, cached, cost } of answers) {
      this.#answers.inc({ task, tier, outcome: abstainReason ?? 'answered' });
      if (cached) this.#hits.inc({ task, tier, kind: cached });
      if (cost > 0) this.#cost.inc({ task, tier }, cost);
    }
  }

  async text(): Promise<string> {
    const statuses = await storedStatuses({ workspace: this.workspace });
    for (const gauge of [this.#verdict, this.#accuracy]) gauge.reset();
    for (const { task, live, status } of statuses) {
      this.#live.set({ task }, live);
      if (status) this.#verdict.set({ task, verdict: status.verdict }, 1);
      const accuracy = status?.current.accuracy;
      for (const bound of ['value', 'low', 'high'] as const)
        if (accuracy) this.#accuracy.set({ task, basis: accuracy.basis, bound }, accuracy[bound]);
    }
    return this.registry.metrics();
  }

  #named(name: string, help: string, ...labelNames: string[]) {
    return { name: `stilltrue_${name}`, help, labelNames, registers: [this.registry] };
  }
}

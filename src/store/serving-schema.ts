import type { ColumnType, Kysely } from 'kysely';
import type { SlateTables } from './taste/schema.js';

/** What is counted for a task each day. */
export interface DayCounts {
  /** Texts put to an LLM, and those of them for which it gave no reply. */
  calls: number;
  failures: number;
  cost: number;
  /** Texts that were not put to it because the budget was spent. */
  refusals: number;
  summaries: number;
}

/** What a request writes. It is kept apart from the rest, so that no import or job can hold a request up. */
export interface ServingTables extends SlateTables {
  /** Answered texts, durable, on their way into their tasks. */
  inbox: { time: number; id: string; body: ColumnType<unknown[], string, never> };
  llm_replies: { key: string; task: number; time: number; reply: string; sketch: string | null };
  llm_bands: { band: number; key: string; time: number };
  days: { task: number; day: string } & DayCounts;
  /** By idempotency key. The response is null until the request has ended. */
  responses: { key: string; time: number; request: string; response: string | null };
}

export type ServingDatabase = Kysely<ServingTables>;

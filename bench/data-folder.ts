import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

export interface Row {
  id: string;
  text: string;
  label: string;
  time?: string;
  language?: string;
  split?: string;
  item?: string;
}

/** The benchmark's data sets, by path without `.jsonl.gz`. */
export class DataFolder {
  constructor(readonly path: string) {}

  records<Fields>(name: string): Fields[] {
    const lines = gunzipSync(readFileSync(join(this.path, `${name}.jsonl.gz`)))
      .toString()
      .trim()
      .split('\n');
    return lines.map((line) => JSON.parse(line));
  }

  rows(...names: string[]): Row[] {
    return names
      .flatMap((name) => this.records<Row>(name))
      .map(({ id, text, label, time, language, split, item }) => ({
        id,
        text,
        label: String(label),
        time,
        language,
        split,
        item,
      }));
  }

  /** Without repeats, and without the columns that would give a mixture away. */
  distinct(...names: string[]): Row[] {
    return [
      ...new Map(this.rows(...names).map(({ id, text, label }) => [text, { id, text, label }])).values(),
    ];
  }
}

export function shuffled<Item extends { id: string }>(rows: readonly Item[], seed: number | string): Item[] {
  const keyed = rows.map((row) => ({ row, key: hash('sha1', `${seed} ${row.id}`) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ row }) => row);
}

export function cut<Item>(rows: readonly Item[], share: number): [Item[], Item[]] {
  const at = Math.floor(rows.length * share);
  return [rows.slice(0, at), rows.slice(at)];
}

export const unlabelled = <Item extends Row>(rows: readonly Item[]) => rows.map(({ label, ...row }) => row);
export const textsOf = (rows: readonly { text: string }[]) => rows.map(({ text }) => text);

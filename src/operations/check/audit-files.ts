import { InputError } from '../../base/errors.js';
import { printable, shown } from '../../base/shown.js';
import type { TextRow } from '../../base/text-row.js';
import { openRows, type RowInput } from '../../formats/open-rows.js';
import type { ReadOptions } from '../../formats/read-options.js';
import { drawOf, verifyBatch } from '../../labelling/audit-batch.js';
import { canonical, isEmpty } from '../../text/canonical.js';
import { isFullyLabelled, type Survey } from './survey.js';

const MOST_AUDITED = 100_000;
// With labels on this share of NEW, the rest can be taken as skipped.
const NEARLY_ALL = 0.95;
// Rows of NEW itself that are scored as an audit, which an encoder must read.
const MOST_TAKEN = 3000;

export interface AuditFile {
  name: string;
  rows: TextRow[];
  notes: readonly string[];
}

/** A row of the traffic that was drawn, and the row that a labeller filled in for it. */
interface Drawn {
  traffic: TextRow;
  filled?: TextRow;
}

export interface Audit {
  name: string;
  drawn: Drawn[];
  /** Whether the rows are in an order of our drawing, so that stopping anywhere leaves a random sample. */
  inOrder: boolean;
}

export async function readAudit(audit: RowInput, options: ReadOptions): Promise<AuditFile> {
  const source = openRows(audit, options, { name: 'the audit', labels: 'optional' });
  const rows: TextRow[] = [];
  for await (const chunk of source.chunks()) {
    if (rows.push(...chunk) > MOST_AUDITED) {
      throw new InputError(
        'over-limit',
        `${printable(source.name)} has over 100,000 rows, too many for an audit.`,
        'Give it as NEW instead.',
      );
    }
  }
  return { name: source.name, rows, notes: source.notes };
}

/** The rows that a batch is drawn from, in order. */
export function drawOrder({ sample }: Survey): TextRow[] {
  return sample.filter(({ text }) => !isEmpty(text));
}

/** The probability sample that a check was given: a batch of ours, verified, or a user's `own`. */
export async function findAudit(
  file: AuditFile | undefined,
  fresh: Survey,
  { own, isLogged }: { own: boolean; isLogged: boolean },
): Promise<Audit | undefined> {
  if (!file) {
    const nearlyAll = fresh.labelled >= NEARLY_ALL * (fresh.rows - fresh.emptyTexts);
    if (isFullyLabelled(fresh) || fresh.labelled === 0 || !(own || nearlyAll)) return undefined;
    const rows = (own ? fresh.examples : drawOrder(fresh)).slice(0, MOST_TAKEN);
    return {
      name: fresh.source.name,
      drawn: rows.map((row) => ({ traffic: row, filled: row })),
      inOrder: false,
    };
  }
  if (own && !drawOf(file.rows))
    return { name: file.name, drawn: await joinOwn(file, fresh, isLogged), inOrder: false };
  const order = drawOrder(fresh);
  const filled = verifyBatch(file.name, file.rows, { name: fresh.source.name, digest: fresh.digest, order });
  return {
    name: file.name,
    drawn: filled.map((row, place) => ({ traffic: order[place], filled: row })),
    inOrder: true,
  };
}

/** Pairs a user's own random sample with the traffic, which it needs only for logged predictions. */
async function joinOwn(audit: AuditFile, fresh: Survey, isLogged: boolean): Promise<Drawn[]> {
  const rows = audit.rows.filter(({ text }) => !isEmpty(text));
  const wanted = new Map(
    rows
      .filter(({ logged }) => isLogged && !logged)
      .map(({ text }): [string, TextRow[]] => [canonical(text), []]),
  );
  if (wanted.size > 0) {
    for await (const chunk of fresh.everyRow('Finding the audit in'))
      for (const row of chunk) wanted.get(canonical(row.text))?.push(row);
  }
  return rows.map((filled) => {
    const matches = wanted.get(canonical(filled.text)) ?? [filled];
    if (matches.length > 0)
      return { traffic: matches.find(({ id }) => id === filled.id) ?? matches[0], filled };
    const problem = `Row ${filled.line} of ${printable(audit.name)} is not in ${printable(fresh.source.name)}: ${shown(filled.text)}.`;
    throw new InputError(
      'bad-audit',
      problem,
      'Sample from that file, or give the audit its own prediction column.',
    );
  });
}

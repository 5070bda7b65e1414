import { createHmac } from 'node:crypto';
import { InputError } from '../../base/errors.js';
import { findLeases, type Lease } from '../../store/leases.js';
import type { Arrival } from '../import/arrival.js';
import type { Task } from '../workspace/task.js';
import { textsAt } from '../workspace/texts.js';

// A leased text goes by a ticket and not by its id, so that an anchor looks like any other.
const TICKET = /^st-(\d{1,9})-[0-9a-f]{8}$/i;

export function ticketOf({ stored }: Task, lease: number): string {
  return `st-${lease}-${createHmac('sha256', stored.secret).update(`ticket ${lease}`).digest('hex').slice(0, 8)}`;
}

/** Undefined for what is no ticket, or not one of this task's. */
export async function leasesFor(task: Task, tickets: readonly string[]): Promise<(Lease | undefined)[]> {
  const numbers = tickets.map((ticket) => Number(TICKET.exec(ticket)?.[1] ?? 0));
  const leases = new Map(
    (await findLeases(task, numbers.filter(Boolean))).map((lease) => [ticketOf(task, lease.number), lease]),
  );
  return tickets.map((ticket) => leases.get(ticket.toLowerCase()));
}

/** Gives the rows of a leased file their texts' ids, and their labels the holder's name where they have none. */
export async function redeemTickets(task: Task, arrivals: Arrival[], file: string): Promise<Arrival[]> {
  const tickets = arrivals.map(
    ({ id, metadata }) => [id, String(metadata?.draw).trim()].find((own) => TICKET.test(own)) ?? '',
  );
  if (!tickets.some(Boolean)) return arrivals;
  const leases = await leasesFor(task, tickets);
  const texts = new Map(
    (
      await textsAt(
        task,
        leases.flatMap((lease) => lease?.text ?? []),
      )
    ).map(({ id, stored }) => [stored.number, id]),
  );
  return arrivals.map((arrival, at) => {
    const lease = leases[at];
    if (!tickets[at]) return arrival;
    if (!lease)
      throw new InputError(
        'bad-audit',
        `Row ${arrival.line} of ${file} has a ticket that is not this task's.`,
        'Import it into the task that it came from.',
      );
    const labels = arrival.labels.map((label) => ({
      ...label,
      labeller: label.labeller ?? lease.labeller,
      vendor: label.vendor ?? lease.vendor,
    }));
    return { ...arrival, id: texts.get(lease.text) ?? '', time: undefined, lease, labels };
  });
}

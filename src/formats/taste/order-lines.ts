import { type TasteEvent, typeKey, userKey, usualType } from '../../base/taste-event.js';
import type { NamedRows } from './named-rows.js';
import type { EventColumn } from './taste-columns.js';

const NOBODY = /^(guest|anonymous|anon|unknown|none|na|-|\?)$/i;
const UNDONE = /^(wc)?(refunded|returned|cancell?ed|void(ed)?|failed|chargeback|trash)$/;

/** Who and when, and for an orders export what the line's order is. */
export interface Order {
  id?: string;
  user?: string;
  time?: number;
  isUndone?: boolean;
}

export const isOrders = ({ columns }: NamedRows<EventColumn>) => Boolean(columns.order || columns.quantity);

/** Some exports fill in an order's customer, date and status on its first line only. */
export function orderIn(rows: NamedRows<EventColumn>, before: Order): Order {
  const [id, name, status] = [rows.word('order'), rows.word('user'), rows.word('status')];
  const same = id !== undefined && id === before.id ? before : {};
  // WooCommerce gives every guest the id 0.
  const isNobody = name === undefined || NOBODY.test(name) || (name === '0' && isOrders(rows));
  return {
    id,
    user: isNobody ? same.user : userKey(name),
    time: rows.time('time') ?? same.time,
    isUndone:
      rows.cell('cancelled') !== undefined ||
      (status === undefined ? same.isUndone : UNDONE.test(typeKey(status))),
  };
}

/** A purchase or a refund with its quantity and order. Undefined for a line of nothing. */
export function asOrdered(
  event: TasteEvent,
  { id, isUndone }: Order,
  quantity?: number,
): TasteEvent | undefined {
  const usual = usualType(event.type);
  if (usual !== 'buy' && usual !== 'refund') return event;
  if (quantity === 0 && !isUndone) return undefined;
  const value = quantity ?? event.value;
  // A credit note has a number of its own, so it names no order.
  if (quantity !== undefined && quantity < 0) return { ...event, value, type: 'refund' };
  return { ...event, value, order: id, type: isUndone ? 'refund' : event.type };
}

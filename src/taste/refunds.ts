import { type TasteEvent, usualType } from '../base/taste-event.js';

/**
 * The events less the purchases that were wholly refunded. A refund that names an order cancels only that
 * order's purchase; any other cancels the latest one before it.
 */
export function withoutRefunded(events: readonly TasteEvent[]): readonly TasteEvent[] {
  const refunds = events.filter(({ type }) => usualType(type) === 'refund');
  if (refunds.length === 0) return events;
  const purchases = events.filter(({ type }) => usualType(type) === 'buy').reverse();
  const kept = new Map(purchases.map((purchase) => [purchase, purchase.value || 1]));
  for (const { item, time, order, value } of refunds) {
    const fitting = purchases.filter(
      (own) => own.item === item && (order === undefined ? own.time <= time : own.order === order),
    );
    let owed = Math.abs(value ?? 0) || kept.get(fitting.find((own) => kept.get(own)) as TasteEvent) || 0;
    for (const purchase of fitting) {
      const returned = Math.min(owed, kept.get(purchase) ?? 0);
      kept.set(purchase, (kept.get(purchase) ?? 0) - returned);
      owed -= returned;
    }
  }
  return events.filter((event) => kept.get(event) !== 0);
}

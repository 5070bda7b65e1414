import { isValues, type Values } from '../records.js';

const listIn = (value: unknown) => (Array.isArray(value) ? value : []);

/** Metarank's events and Personalize's `PutEvents` as plain rows. Undefined for any other record. */
export function plainEvents(values: Values): Values[] | undefined {
  if (Array.isArray(values.eventList))
    return values.eventList.filter(isValues).map((event) => ({
      user: values.userId,
      session: values.sessionId,
      item: event.itemId,
      time: event.sentAt,
      type: event.eventType,
      value: event.eventValue,
      slate: event.recommendationId,
      impression: event.impression,
    }));
  if (!isMetarank(values)) return undefined;
  const { event, user, session, timestamp: time } = values;
  if (event === 'interaction')
    return [{ user, session, time, item: values.item, type: values.type, slate: values.ranking }];
  return listIn(event === 'ranking' && values.items).map((own, at) => ({
    user,
    session,
    time,
    item: isValues(own) ? own.id : own,
    type: 'impression',
    slate: values.id,
    position: at + 1,
  }));
}

export const isMetarank = ({ event, id, timestamp }: Values) =>
  id !== undefined &&
  timestamp !== undefined &&
  ['item', 'user', 'ranking', 'interaction'].includes(event as string);

/** The columns of those plain rows. */
export const PLAIN_COLUMNS = Object.fromEntries(
  ['user', 'session', 'item', 'time', 'type', 'value', 'slate', 'position', 'impression'].map((name) => [
    name,
    name,
  ]),
);

/** Metarank keeps an item's columns in `fields`. */
export function withFields({ fields, item }: Values): Values {
  return {
    ...Object.fromEntries(
      listIn(fields)
        .filter(isValues)
        .map(({ name, value }) => [name, value]),
    ),
    id: item,
  };
}

import { type EventType, type TasteEvent, usualType } from '../base/taste-event.js';

/** What one type of event is worth. `lasting` ones feed the long horizon. */
export interface SignalType {
  weight: number;
  /** In days. */
  halfLife: number;
  lasting?: boolean;
}

export const SIGNAL_TYPES = {
  click: { weight: 0.3, halfLife: 30 },
  list: { weight: 0.6, halfLife: 90 },
  buy: { weight: 1, halfLife: 365, lasting: true },
  completed: { weight: 0.5, halfLife: 365, lasting: true },
  dwell: { weight: 0.4, halfLife: 30 },
  like: { weight: 1, halfLife: 365, lasting: true },
  dislike: { weight: -0.6, halfLife: 365 },
  rating: { weight: 1, halfLife: 365, lasting: true },
  skip: { weight: -0.2, halfLife: 14 },
  impression: { weight: -0.05, halfLife: 7 },
} satisfies { [Type in EventType]?: SignalType };

/** How a catalogue reads its events. */
export interface Rules {
  weights: Readonly<Record<string, number>>;
  halfLives: Readonly<Record<string, number>>;
  /** The top of the rating scale. */
  ratingScale: number;
}

export interface Worth extends Required<SignalType> {
  /** Whether it counts as a success. A middling rating shows interest, and is none. */
  liked: boolean;
}

// As shares of the rating scale, and in seconds.
const [LIKED_FROM, DISLIKED_TO] = [0.8, 0.4];
const [SHORTEST_DWELL, FULL_DWELL] = [10, 120];

const own = (table: Readonly<Record<string, number>>, name: string) =>
  Object.hasOwn(table, name) ? table[name] : undefined;

/** A type that is neither a usual one nor in the settings counts as a click. */
export const isUnknownType = (type: string, { weights }: Pick<Rules, 'weights'>) =>
  !usualType(type) && !Object.hasOwn(weights, type);

/** Undefined for the events that say nothing of taste, such as a sign-up. */
export function worthOf({ type: name, value }: TasteEvent, rules: Rules): Worth | undefined {
  const usual = usualType(name) ?? 'click';
  const type = usual === 'thumbs' ? ((value ?? 1) > 0 ? 'like' : 'dislike') : usual;
  if (!(type in SIGNAL_TYPES)) return undefined;
  const defaults: SignalType = SIGNAL_TYPES[type as keyof typeof SIGNAL_TYPES];
  let weight = own(rules.weights, name) ?? own(rules.weights, type) ?? defaults.weight;
  const halfLife = own(rules.halfLives, name) ?? own(rules.halfLives, type) ?? defaults.halfLife;
  let isKeen = true;
  if (type === 'rating') {
    const share = (value ?? 0.6 * rules.ratingScale) / rules.ratingScale;
    isKeen = share >= LIKED_FROM;
    weight *= isKeen ? 1 : share <= DISLIKED_TO ? -0.3 : 0.3;
  } else if (type === 'dwell' && value !== undefined) {
    isKeen = value >= SHORTEST_DWELL;
    weight *= Math.min(1, value / FULL_DWELL);
  }
  const liked = isKeen && weight > 0 && type !== 'impression';
  return { weight, halfLife, liked, lasting: liked && defaults.lasting === true };
}

/** One thing that a user did or was shown. Every label and profile is derived from these. */
export interface TasteEvent {
  /** Absent where the event is about the user, or about a whole slate. For a quiz answer, the genre. */
  item?: string;
  /** Milliseconds since 1970. */
  time: number;
  type: string;
  /** A rating, a quantity, a score, or the seconds of a dwell. */
  value?: number;
  /** From 1. */
  position?: number;
  slate?: string;
  propensity?: number;
  order?: string;
}

export interface TasteItem {
  id: string;
  title?: string;
  text?: string;
  genres?: string[];
  year?: number;
  /** The age that it suits, or any number that grows with it. */
  maturity?: number;
  hidden?: boolean;
  added?: number;
  expires?: number;
}

/** Each type, with the other names that logs give it. */
const SPELLINGS = {
  click: 'clicked view viewed pageview viewitem productview detailview open opened read visit tap',
  list: 'addtolist addtocart cart wishlist addtowishlist watchlist save saved bookmark',
  buy: 'bought purchase purchased order ordered transaction checkout sale paid',
  completed: 'complete finish finished play played watch watched listen listened scrobble',
  dwell: 'dwelltime',
  like: 'liked thumbsup thumbup upvote favourite favorite star love',
  dislike: 'disliked thumbsdown thumbdown downvote notinterested',
  thumbs: 'thumb vote',
  rating: 'rate rated review',
  skip: 'skipped dismiss dismissed',
  impression: 'shown show display displayed exposure',
  refund: 'refunded return returned cancel cancelled canceled chargeback void voided',
  exclude: 'hide own owned',
  signup: 'signedup register registered joined',
  quiz: '',
  satisfaction: 'survey csat',
  complaint: 'complain',
  reanchor: '',
};
export type EventType = keyof typeof SPELLINGS;

const TYPES = new Map(
  Object.entries(SPELLINGS).flatMap(([type, others]) =>
    [type, ...others.split(' ').filter(Boolean)].map((name) => [name, type as EventType] as const),
  ),
);

/** `Add to cart`, `add_to_cart` and `addToCart` are one name. */
export const typeKey = (name: string) =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_.:-]/g, '');

export const usualType = (key: string) => TYPES.get(key);

/** The types that are whole without an item. */
export const NEEDS_NO_ITEM: ReadonlySet<string | undefined> = new Set<EventType>([
  'signup',
  'satisfaction',
  'complaint',
  'reanchor',
]);

export const TASTE_ALERTS = [
  'cohort-decay',
  'stale-profile',
  'old-evidence',
  'genre-gap',
  'diverse-wins',
  'confidence',
] as const;

/** The same however its accents are encoded, and on one line. */
export const idOf = (name: string) =>
  /[^ -~]/.test(name) ? name.normalize().replace(/[\t\r\n]+/g, ' ') : name;

/** An email address is the same in any letter case. */
export const userKey = (name: string) => idOf(name.includes('@') ? name.toLowerCase() : name);

// A blank customer gets a name that no file can give, so that no two of them share a profile.
const GUEST = '\u0001';

/** The same for the lines of one order, slate or session, and for a repeat of one event. */
export function guestFor({ order, slate, item, time }: TasteEvent, session?: string): string {
  return `${GUEST}${session ?? order ?? slate ?? `${time} ${item}`}`;
}

export const isGuest = (user: string) => user.startsWith(GUEST);

/** The names of maturity levels, by the age that they suit. */
const AGES = {
  0: 'g u e y tvg tvy all allages everyone general kids children',
  7: 'pg tvy7 tvpg',
  13: 'pg13 t teen teens 12a tv14',
  17: 'r m mature tvma',
  18: 'nc17 ao x adult adults explicit',
};

export function maturityOf(level: string): number | undefined {
  if (/^\d+(\.\d+)?\+?$/.test(level)) return Number.parseFloat(level);
  const age = Object.entries(AGES).find(([, names]) => names.split(' ').includes(typeKey(level)))?.[0];
  return age === undefined ? age : Number(age);
}

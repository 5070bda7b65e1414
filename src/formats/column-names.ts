import type { ReadOptions } from './read-options.js';

/** The usual names of each column, as `nameKey` spells them. The role's own name wins over these. */
const USUAL_NAMES = {
  text: `texts review reviewtext reviewbody body content comment commenttext message sentence tweet tweettext
    fulltext utterance query document input feedback texto texte`,
  label: `labels class classname category sentiment intent topic target polarity gold goldlabel truelabel
    groundtruth labeltext labelname etiqueta`,
  id: '_id uuid textid rowid recordid reviewid commentid messageid tweetid docid documentid',
  time: 'date datetime timestamp createdat created creationdate reviewdate publishedat postedat fecha',
  language: 'lang languagecode locale idioma',
  prediction: 'pred predicted predictedlabel predictedclass predlabel ypred',
  confidence: 'conf confidencescore probability prob proba score',
  scores: 'probabilities probs',
};

// The usual names of the columns that only some commands set apart.
export const LABELLER_NAMES =
  'labeller labeler annotator labellerid labelerid annotatorid labelledby labeledby worker workerid'.split(
    ' ',
  );
export const ITEM_NAMES = ['item', 'itemid', 'product', 'productid', 'asin'];
export const RATING_NAMES = ['rating', 'stars', 'starrating', 'overall'];

export type Role = keyof typeof USUAL_NAMES;
export const ROLES = Object.keys(USUAL_NAMES) as Role[];

const roleByName = new Map(
  ROLES.flatMap((role) => [role, ...USUAL_NAMES[role].split(/\s+/)].map((name) => [name, role] as const)),
);

/** `Review Text`, `review_text` and `reviewText` are one name. `_id` is not `id`: exports have both. */
export function nameKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .trim()
    .replace(/ \(\d+\)$/, '')
    .replace(/(?!^_)[\s_.:*-]/g, '');
}

export function usualRole(name: string): Role | undefined {
  return roleByName.get(nameKey(name));
}

/** The names in an option's value. The whole value comes first, since a name may hold a comma. */
export function namesIn(option: string): string[] {
  return [...new Set([option, ...option.split(',')].map((name) => name.trim()))].filter(Boolean);
}

/** The role that a header cell would have, by the options or by its usual name. */
export function roleOf(cell: unknown, options: ReadOptions): Role | undefined {
  if (typeof cell !== 'string' || cell.length > 200) return undefined;
  const key = nameKey(cell);
  const named = ROLES.find((role) => namesIn(options[`${role}Column`] ?? '').some((n) => nameKey(n) === key));
  return named ?? roleByName.get(key);
}

/** What to call the text or the label of an input with no column names, so that the options fit it. */
export function plainName(role: 'text' | 'label', options: ReadOptions): string {
  return namesIn(options[`${role}Column`] ?? role)[0] ?? role;
}

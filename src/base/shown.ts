const LONGEST = 60;
const MOST_LISTED = 15;

/** Escapes what could move the cursor, recolour a terminal or reverse the message around it. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A user's value as it appears in a message: quoted, short and printable. */
export function shown(value: unknown): string {
  const text = typeof value === 'object' && value !== null ? outline(value) : String(value);
  return `"${printable(text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text)}"`;
}

export function shownList(values: readonly unknown[]): string {
  const listed = values.slice(0, MOST_LISTED).map(shown).join(', ');
  return values.length > MOST_LISTED ? `${listed} and ${values.length - MOST_LISTED} more` : listed;
}

/** Only the top level, since an array in memory may hold cycles. */
function outline(value: object): string {
  if (value instanceof Date) return String(value.toJSON());
  if (!Array.isArray(value)) return `{${Object.keys(value).slice(0, MOST_LISTED).join(', ')}}`;
  const items = value.slice(0, MOST_LISTED).map((item) => (typeof item === 'object' ? '…' : String(item)));
  return `[${items.join(', ')}]`;
}

export function reasonOf(error: unknown): string {
  return printable((error instanceof Error ? error.message : String(error)).slice(0, 160));
}

/** `1 row`, `12,000 rows`. */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount.toLocaleString('en')} ${amount === 1 ? noun : plural}`;
}

/** A share as a percentage, with a decimal only where it is small. */
export function percent(share: number, decimals = share > 0 && share < 0.095 ? 1 : 0): string {
  return `${(share * 100).toFixed(decimals)}%`;
}

/** A difference of two shares, in percentage points. */
export function points(difference: number): string {
  return count(Number((Math.abs(difference) * 100).toFixed(1)), 'point');
}

/** `a, b and c`, or `a, b and 9 more` past `most`. */
export function list(items: readonly string[], most = 8): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

/** A user's text on one line, cut to `most` characters, with nothing that a terminal would obey. */
export function excerpt(text: string, most = 200): string {
  const line = text
    .slice(0, most * 4)
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .trim();
  const characters = [...line];
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : line;
}

import type { TextRow } from '../base/text-row.js';
import { excerpt } from '../base/words.js';
import type { Example } from './drift-result.js';

const EXAMPLES = 3;
const LENGTH = 240;

/** The first few rows that read differently, cut short. A long text is cut around `term`, if it is given. */
export function distinctExamples(rows: readonly TextRow[], term = ''): Example[] {
  const examples = new Map<string, Example>();
  for (const { id, text } of rows) {
    const at = text.length > LENGTH ? text.toLowerCase().indexOf(term) : 0;
    const start = at > LENGTH / 2 ? text.indexOf(' ', at - LENGTH / 3) + 1 : 0;
    const shown = excerpt(start > 0 && start <= at ? `…${text.slice(start)}` : text, LENGTH);
    const opening = shown.slice(0, 60).toLowerCase();
    if (shown && !examples.has(opening)) examples.set(opening, { id: excerpt(id), text: shown });
    if (examples.size === EXAMPLES) break;
  }
  return [...examples.values()];
}

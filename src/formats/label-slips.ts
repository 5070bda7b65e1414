import leven from 'leven';
import { InputError } from '../base/errors.js';
import { printable, shown } from '../base/shown.js';
import type { RowSource, TextRow } from '../base/text-row.js';
import { count } from '../base/words.js';
import { classKey } from '../text/class-key.js';

// A slip is rare in itself, and far rarer than the class that was meant.
const MOST_SLIPS = 3;
const RARER_BY = 20;

interface Use {
  label: string;
  line: number;
  rows: number;
}

/** The same rows, but ending in an error if a label such as `postive` would count as a class of its own. */
export function refusingSlips(source: RowSource): RowSource {
  let checked = false;
  async function* checkedChunks(): AsyncGenerator<TextRow[]> {
    const uses = new Map<string, Use>();
    for await (const rows of source.chunks()) {
      for (const { label, line } of rows) {
        if (label === undefined) continue;
        const use = uses.get(label) ?? { label, line, rows: 0 };
        uses.set(label, use);
        use.rows++;
      }
      yield rows;
    }
    refuseSlip([...uses.values()], source.name);
    checked = true;
  }
  return {
    name: source.name,
    get notes() {
      return source.notes;
    },
    chunks: () => (checked ? source.chunks() : checkedChunks()),
  };
}

function refuseSlip(uses: readonly Use[], file: string): void {
  const common = uses.filter(({ rows }) => rows >= RARER_BY);
  const commonKeys = new Set(common.map(({ label }) => classKey(label)));
  for (const { label, line, rows } of uses) {
    if (rows > MOST_SLIPS || commonKeys.has(classKey(label))) continue;
    const meant = common.find(
      (other) => other.rows >= rows * RARER_BY && isSlipFor(classKey(label), classKey(other.label)),
    );
    if (!meant) continue;
    throw new InputError(
      'ambiguous',
      `${printable(file)} has the label ${shown(label)} in ${count(rows, 'row')}, first in row ${line}, and ${shown(meant.label)} in ${count(meant.rows, 'row')}.`,
      'Correct it if it is a slip, or pass --exact-labels if it is a class of its own.',
    );
  }
}

/** One letter off, or two swapped. Short names and numbered ones differ that little on purpose. */
function isSlipFor(typed: string, name: string): boolean {
  if (name.length < 6 || /\d/.test(typed + name)) return false;
  const letters = (word: string) => [...word].sort().join('');
  return leven(typed, name) <= (letters(typed) === letters(name) ? 2 : 1);
}

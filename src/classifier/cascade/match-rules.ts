import { RE2JS } from 're2js';
import { InputError } from '../../base/errors.js';
import { reasonOf, shown } from '../../base/shown.js';
import { cellOf, numberIn } from '../../formats/column-number.js';
import { canonical } from '../../text/canonical.js';
import { classKey } from '../../text/class-key.js';
import type { Unscored } from '../scorer.js';
import type { Rule } from './rule.js';

/** Finds the first rule that a text meets. */
export function ruleMatcher(rules: readonly Rule[]): (text: Unscored) => Rule | undefined {
  const tests = rules.map(testOf);
  return (text) => rules.find((_, at) => tests[at](text));
}

function testOf({ pattern, column, below, above, equals }: Rule): (text: Unscored) => boolean {
  const expression = pattern === undefined ? undefined : compiled(pattern);
  return (row) => {
    if (column !== undefined) {
      const number = numberIn(row, column) ?? Number.NaN;
      if (below !== undefined && !(number < below)) return false;
      if (above !== undefined && !(number > above)) return false;
      if (equals !== undefined && classKey(String(cellOf(row, column) ?? '')) !== classKey(equals))
        return false;
    }
    return expression?.test(canonical(row.text)) ?? true;
  };
}

/** RE2 takes time in proportion to the text, whatever the pattern, so no text can stall a server. */
function compiled(pattern: string): RE2JS {
  try {
    return RE2JS.compile(pattern.normalize(), RE2JS.CASE_INSENSITIVE);
  } catch (cause) {
    throw new InputError(
      'usage',
      `${shown(pattern)} is not a pattern (${reasonOf(cause)}).`,
      'Write a regular expression with no look-around and no back-reference.',
      { cause },
    );
  }
}

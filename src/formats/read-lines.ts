import { plainName } from './column-names.js';
import { LIMITS, recordTooLong } from './limits.js';
import { parseJson, valuesOf } from './parse-json.js';
import { detached, type RawRecord, type Reading, type Values } from './records.js';

export type LineFormat = 'jsonl' | 'fasttext' | 'text';

const FASTTEXT_LABEL = /(?:^|[ \t]+)__label__(\S+)/g;

/** The formats with one record a line. Blank lines are skipped. */
export async function* readLines(
  texts: AsyncIterable<string>,
  format: LineFormat,
  { name, options }: Reading,
): AsyncGenerator<RawRecord[]> {
  const textColumn = plainName('text', options);
  const labelColumn = plainName('label', options);
  let line = 0;
  const place = () => `${name}, line ${line},`;
  const valuesOfLine = (text: string): Values | undefined => {
    if (format === 'text') return { [textColumn]: detached(text.trim()) };
    // Joining files leaves their byte-order marks at the start of a line.
    if (format === 'jsonl') return valuesOf(parseJson(text.trimStart(), place), textColumn, place);
    const labels = Array.from(text.matchAll(FASTTEXT_LABEL), (match) => detached(match[1]));
    const rest = { [textColumn]: detached(text.replace(FASTTEXT_LABEL, '').trim()) };
    return labels.length > 0 ? { ...rest, [labelColumn]: labels } : rest;
  };
  const recordsOf = (lines: readonly string[]) => {
    const records: RawRecord[] = [];
    for (const text of lines) {
      line++;
      const values = text.trim() === '' ? undefined : valuesOfLine(text);
      if (values) records.push({ line, values });
    }
    return records;
  };

  let rest = '';
  let endedInReturn = false;
  for await (const block of texts) {
    if (block === '') continue;
    const text = endedInReturn && block.startsWith('\n') ? block.slice(1) : block;
    endedInReturn = block.endsWith('\r');
    const lines = text.includes('\r') ? text.split(/\r\n?|\n/) : text.split('\n');
    lines[0] = rest + lines[0];
    if (lines[0].length > LIMITS.recordCharacters) throw recordTooLong(`${name}, line ${line + 1},`);
    rest = lines.pop() ?? '';
    yield recordsOf(lines);
  }
  yield recordsOf([rest]);
}

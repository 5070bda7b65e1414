import { printable } from '../base/shown.js';
import { blocksOf, openBytes } from './byte-source.js';
import { decodeText, notText } from './decode-text.js';
import { overLimit } from './limits.js';

/** A short text file, in any encoding that a table may have. */
export async function readWholeText(path: string, mostCharacters: number): Promise<string> {
  const name = path === '-' ? 'standard input' : printable(path);
  let text = '';
  for await (const part of decodeText(blocksOf(await openBytes(path, name)), {
    name,
    options: {},
    note() {},
  })) {
    text += part.replaceAll('\r\n', '\n');
    if (text.includes('\0')) throw notText(name);
    if (text.length > mostCharacters) throw overLimit(name, mostCharacters, 'characters', 'Shorten it.');
  }
  return text;
}

import { expect, test } from 'vitest';
import { quote } from './quote.js';

const inner = (text: string, ...terms: string[]) =>
  quote(text, terms).source.replace(/<\/?blockquote.*?>/g, '');

test.each([
  ['whole words only', 'Amid the pyramid, MID.', 'mid', 'Amid the pyramid, <mark>MID</mark>.'],
  ['a phrase over a line break', 'so No\n cap', 'no cap', 'so <mark>No cap</mark>'],
  ['a curly apostrophe', 'It’s bad', "it's", '<mark>It’s</mark> bad'],
  ['Chinese', '这个电池不好', '电池', '这个<mark>电池</mark>不好'],
  ['Latin inside Chinese', '这个usb不好', 'usb', '这个<mark>usb</mark>不好'],
  ['Arabic', 'هذا كتاب جميل', 'كتاب', 'هذا <mark>كتاب</mark> جميل'],
  ['full-width letters', 'ＵＳＢ port', 'usb', '<mark>USB</mark> port'],
  ['an emoji', 'wow🔥', '🔥', 'wow<mark>🔥</mark>'],
  ['an emoticon', 'fine :)', ':)', 'fine <mark>:)</mark>'],
  ['nothing in an escape', 'a < b', '60', 'a &#60; b'],
])('marks %s', (_, text, term, expected) => {
  expect(inner(text, term)).toBe(expected);
});

test('cuts a long text around its term', () => {
  const shown = inner(`${'early words '.repeat(500)}battery ${'late words '.repeat(500)}`, 'battery');
  expect(shown).toMatch(/^…(early|words) .*<mark>battery<\/mark>.*…$/);
  expect(shown.length).toBeLessThan(200);
});

test('shows a text with no terms, and names an empty one', () => {
  expect(inner('plain')).toBe('plain');
  expect(inner(' \n')).toContain('An empty text');
});

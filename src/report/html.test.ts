import fc from 'fast-check';
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { html } from './html.js';

test('any string stays text, between tags and in attributes', () => {
  const pieces = fc.oneof(fc.string(), fc.constantFrom('</p>', '<b>', '"', "'", '&amp;', '<!--'));
  fc.assert(
    fc.property(fc.array(pieces), (parts) => {
      const text = parts.join('');
      const { document } = parseHTML(html`<p title="${text}" lang='${text}'>${text}</p>`.source);
      const elements = [...document.querySelectorAll('*')];
      expect(elements.map((p) => [p.textContent, p.getAttribute('title'), p.getAttribute('lang')])).toEqual([
        [text, text, text],
      ]);
    }),
  );
});

test('nests markup and lists, prints zero, and skips what is absent', () => {
  expect(html`<p>${[html`<i>${'<'}</i>`, [0, false, null, undefined]]}</p>`.source).toBe(
    '<p><i>&#60;</i>0</p>',
  );
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ClassList, naturalOrder } from './class-list.js';
import { nearDuplicateGroups } from './near-duplicates.js';
import { Tokens } from './tokens.js';

function words(text: string): string[] {
  const tokens = new Tokens().read(text);
  return [...tokens.isWord.view()].flatMap((isWord, at) => (isWord ? tokens.spelling(at) : []));
}

it.each([
  ['Don’t BUY it!!!', ["don't", 'buy', 'it']],
  ['great😍😍 :-( 🇧🇷👍🏽', ['great', '😍', '😍', ':-(', '🇧🇷', '👍']],
  ['我喜欢漫画', ['我', '喜欢', '漫画']],
  ['ภาษาไทยง่าย', ['ภาษา', 'ไทย', 'ง่าย']],
  ['बहुत अच्छा, كتاب رائع', ['बहुत', 'अच्छा', 'كتاب', 'رائع']],
  ['ＦＵＬＬ cafe\u0301 https://a.b', ['full', 'café', 'https', 'a', 'b']],
  [' ... ', []],
])('finds the words of %s', (text, expected) => {
  expect(words(text)).toEqual(expected);
});

it('reads both ends of a very long text', () => {
  const found = words(`opening ${'filler '.repeat(10_000)} verdict`);
  expect([found[0], found.at(-1)]).toEqual(['opening', 'verdict']);
});

it('keys any text alike whatever spaces surround it', () => {
  const property = fc.property(
    fc.string({ unit: 'binary' }),
    (text) => new Tokens().read(text).key() === new Tokens().read(` ${text}\n`).key(),
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it('groups near-duplicates, and not texts that merely share words', () => {
  const review =
    'the art in this issue is lovely but the story wanders for far too many pages before it ends';
  const texts = [
    review,
    'good',
    `${review} sadly`,
    'bad',
    'GOOD!',
    'the story in this issue is lovely',
    'not good',
  ];
  expect([...nearDuplicateGroups(texts)]).toEqual([0, 1, 0, 3, 1, 5, 6]);
});

it('names a class by its commonest spelling', () => {
  const classes = ClassList.of(['Positive', 'negative', 'positive', 'positive']);
  expect([classes.names, classes.find('POSITIVE '), classes.find('other')]).toEqual([
    ['positive', 'negative'],
    0,
    -1,
  ]);
});

it('knows a scale when it sees one', () => {
  expect(naturalOrder(['Positive', 'very_negative', 'neutral'])).toEqual([
    'very_negative',
    'neutral',
    'Positive',
  ]);
  expect(naturalOrder(['2', '-1', '10'])).toEqual(['-1', '2', '10']);
  expect(naturalOrder(['billing', 'refund'])).toBeUndefined();
});

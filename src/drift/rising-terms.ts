import type { TextRow } from '../base/text-row.js';
import { excerpt } from '../base/words.js';
import { GroupEvidence } from '../stats/group-evidence.js';
import { indices } from '../stats/random.js';
import { Tokens } from '../text/tokens.js';
import { CREDIBLE } from './change-test.js';
import type { RisingTerm } from './drift-result.js';
import { distinctExamples } from './examples.js';
import type { TermCensus } from './term-census.js';
import { forEachTerm } from './terms.js';

const CANDIDATES = 200;
const SHOWN = 20;
const SIGHTINGS = 40;
// Words on each side by which a term may grow into a phrase.
const REACH = 3;
// A term that nearly always comes with an earlier one says nothing more.
const REDUNDANT = 0.8;

interface Sighting {
  row: TextRow;
  /** All the candidates in the row. */
  company: Set<number>;
  /** The term with 0, 1, 2 and more of the words before it, and what each further word after it adds. */
  before: string[];
  after: string[];
}

/** The words and phrases whose share has credibly at least doubled, surest first. `sample` supplies examples. */
export function risingTerms(census: TermCensus, sample: readonly TextRow[]): RisingTerm[] {
  const [before, after, { texts }] = [census.counts('reference'), census.counts('current'), census];
  const sharesOf = (term: number) => ({
    reference: before[term] / texts.reference,
    current: after[term] / texts.current,
  });
  const frequent = indices(after.length).filter((term) => before[term] + after[term] >= 5);
  const sizes = frequent.map((term) => before[term] + after[term]);
  const evidence = new GroupEvidence(sizes, texts.reference + texts.current, texts.current);
  // The bar rises with the number of terms, or some would always pass by chance.
  const bar = Math.max(CREDIBLE, Math.log(frequent.length) + 1);
  const candidates = Array.from(frequent, (term, at) => ({ term, evidence: evidence.of(at, after[term]) }))
    .filter(({ term, evidence }) => evidence >= bar && sharesOf(term).current >= 2 * sharesOf(term).reference)
    .sort((a, b) => b.evidence - a.evidence)
    .slice(0, CANDIDATES)
    .map(({ term }) => term);

  const picked: number[] = [];
  const rising: RisingTerm[] = [];
  for (const [term, sightings] of sight(candidates, census, sample)) {
    const comesWith = (other: number) => sightings.filter(({ company }) => company.has(other)).length;
    if (sightings.length === 0 || picked.some((other) => comesWith(other) >= REDUNDANT * sightings.length))
      continue;
    const phrase =
      longestAgreed(sightings.map(({ before }) => before)) +
      longestAgreed(sightings.map(({ after }) => after));
    const shortestFirst = sightings.map(({ row }) => row).sort((a, b) => readingCost(a) - readingCost(b));
    rising.push({
      term: excerpt(phrase, 80),
      kind: before[term] === 0 ? 'new' : 'rising',
      ...sharesOf(term),
      examples: distinctExamples(shortestFirst, phrase),
    });
    if (picked.push(term) === SHOWN) break;
  }
  return rising;
}

/** Texts of about a sentence make the best examples. */
const readingCost = ({ text }: TextRow) => Math.abs(text.length - 100);

function sight(
  candidates: readonly number[],
  census: TermCensus,
  sample: readonly TextRow[],
): Map<number, Sighting[]> {
  const found = new Map(candidates.map((term) => [term, [] as Sighting[]]));
  const tokens = new Tokens();
  let wanted = candidates.length * SIGHTINGS;
  for (const row of sample) {
    if (wanted === 0) break;
    const company = new Set<number>();
    forEachTerm(tokens.read(row.text), (hash, first, last) => {
      const term = census.index.find(hash);
      const sightings = found.get(term);
      if (!sightings || company.has(term)) return;
      company.add(term);
      if (sightings.length === SIGHTINGS) return;
      sightings.push({ row, company, ...surroundings(tokens, first, last) });
      wanted--;
    });
  }
  return found;
}

function surroundings(tokens: Tokens, first: number, last: number): Pick<Sighting, 'before' | 'after'> {
  const term = tokens.spelling(first, last);
  const [before, after] = [[term], ['']];
  const isWord = (at: number) => at >= 0 && at < tokens.length && tokens.isWord.items[at];
  for (let at = first - 1; isWord(at) && before.length <= REACH; at--) before.push(tokens.spelling(at, last));
  for (let at = last + 1; isWord(at) && after.length <= REACH; at++)
    after.push(tokens.spelling(first, at).slice(term.length));
  return { before, after };
}

function longestAgreed(options: readonly string[][]): string {
  const agreed = (option: string, reach: number) =>
    options.length >= 3 && options.every((other) => other[reach] === option);
  return options[0].findLast(agreed) ?? options[0][0];
}

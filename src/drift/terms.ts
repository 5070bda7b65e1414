import { combine } from '../stats/hash.js';
import { IntList } from '../stats/int-list.js';
import { KeyIndex } from '../stats/key-index.js';
import { columnCounts, type Membership, type Sparse } from '../stats/sparse.js';
import { Tokens } from '../text/tokens.js';

/** Calls `visit` for each word, and each pair of words with no punctuation between, by its first and last token. */
export function forEachTerm(
  tokens: Tokens,
  visit: (hash: number, first: number, last: number) => void,
): void {
  const [hashes, isWord] = [tokens.hashes.items, tokens.isWord.items];
  for (let i = 0; i < tokens.length; i++) {
    if (!isWord[i]) continue;
    visit(hashes[i], i, i);
    if (i > 0 && isWord[i - 1]) visit(combine(hashes[i - 1], hashes[i]), i - 1, i);
  }
}

/** Which texts have which terms, a term being a word or a pair of words. */
export interface TermTable extends Membership {
  hashes: Int32Array;
  isPair: Int32Array;
}

export function termTable(texts: readonly string[]): TermTable {
  const [tokens, index] = [new Tokens(), new KeyIndex()];
  const [members, isPair, lastSeenIn] = [new IntList(), new IntList(), new IntList()];
  const starts = new Int32Array(texts.length + 1);
  let row = 0;
  const visit = (hash: number, first: number, last: number) => {
    const term = index.add(hash);
    if (term === isPair.length) {
      isPair.push(last - first);
      lastSeenIn.push(-1);
    }
    if (lastSeenIn.items[term] !== row) members.push(term);
    lastSeenIn.items[term] = row;
  };
  for (; row < texts.length; row++) {
    forEachTerm(tokens.read(texts[row]), visit);
    starts[row + 1] = members.length;
  }
  return {
    rows: texts.length,
    columns: index.size,
    starts,
    members: members.view(),
    hashes: index.keys(),
    isPair: isPair.view(),
  };
}

/** The table with only the terms that pass, given their number of texts. */
export function keepTerms(table: TermTable, keep: (term: number, texts: number) => boolean): TermTable {
  let columns = 0;
  const renumbered = columnCounts(table).map((texts, term) => (keep(term, texts) ? columns++ : -1));
  const members = new IntList();
  const starts = new Int32Array(table.rows + 1);
  for (let row = 0; row < table.rows; row++) {
    for (let at = table.starts[row]; at < table.starts[row + 1]; at++) {
      if (renumbered[table.members[at]] >= 0) members.push(renumbered[table.members[at]]);
    }
    starts[row + 1] = members.length;
  }
  const kept = (_: number, term: number) => renumbered[term] >= 0;
  return {
    rows: table.rows,
    columns,
    starts,
    members: members.view(),
    hashes: table.hashes.filter(kept),
    isPair: table.isPair.filter(kept),
  };
}

/** Weights each term by its rarity, and scales each row to length 1. */
export function weighByRarity(table: Membership): Sparse {
  const rarities = Float32Array.from(columnCounts(table), (texts) => Math.log((1 + table.rows) / texts));
  const values = new Float32Array(table.members.length);
  for (let row = 0; row < table.rows; row++) {
    const [start, end] = [table.starts[row], table.starts[row + 1]];
    let squares = 0;
    for (let at = start; at < end; at++) squares += rarities[table.members[at]] ** 2;
    for (let at = start; at < end; at++) values[at] = rarities[table.members[at]] / Math.sqrt(squares);
  }
  return { ...table, values };
}

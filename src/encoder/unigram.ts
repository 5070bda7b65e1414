const UNKNOWN_PENALTY = 10;

/** What the tokenizer library asks of a model: to cut words into pieces, and to number the pieces. */
export interface PieceModel {
  (words: string[]): string[];
  tokens_to_ids: Map<string, number>;
  unk_token_id: number;
}

/**
 * SentencePiece's unigram model (Kudo 2018): cuts a word into the pieces with the highest total score.
 * The library's own keeps a trie of maps, which for XLM-R's 250,000 pieces outweighs the encoder itself.
 * `reserved` are the ids of special tokens, which no text may spell.
 */
export function unigramModel(
  pieces: readonly [string, number][],
  unknownId: number,
  reserved: ReadonlySet<number>,
): PieceModel {
  const ids = new Map<string, number>();
  const scores = new Float64Array(pieces.length);
  let longestPiece = 0;
  for (const [id, [piece, score]] of pieces.entries()) {
    if (!reserved.has(id)) ids.set(piece, id);
    scores[id] = score;
    longestPiece = Math.max(longestPiece, piece.length);
  }
  const unknownScore = scores.reduce((lowest, score) => Math.min(lowest, score), 0) - UNKNOWN_PENALTY;

  function cut(word: string): string[] {
    const best = new Array<number>(word.length + 1).fill(Number.NEGATIVE_INFINITY);
    const lastStart = new Array<number>(word.length + 1).fill(0);
    best[0] = 0;
    let start = 0;
    for (const character of word) {
      const next = start + character.length;
      const limit = Math.max(next, Math.min(word.length, start + longestPiece));
      for (let end = next; end <= limit; end++) {
        const id = ids.get(word.slice(start, end));
        if (id === undefined && end > next) continue;
        const score = best[start] + (id === undefined ? unknownScore : scores[id]);
        if (score > best[end]) {
          best[end] = score;
          lastStart[end] = start;
        }
      }
      start = next;
    }
    const found: string[] = [];
    for (let end = word.length; end > 0; end = lastStart[end]) found.push(word.slice(lastStart[end], end));
    // A run of unknown characters is one unknown token.
    return found.reverse().filter((piece, at) => at === 0 || ids.has(piece) || ids.has(found[at - 1]));
  }

  return Object.assign((words: string[]) => words.flatMap(cut), {
    tokens_to_ids: ids,
    unk_token_id: unknownId,
  });
}

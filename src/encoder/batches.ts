export interface TokenisedText {
  text: string;
  ids: number[];
}

/** Larger batches take more memory and are no faster. */
const BATCH_TOKENS = 320;

/**
 * Groups texts of exactly one length. Padding would waste arithmetic, and would change how attention's
 * sums round, which 8-bit steps then magnify into a visible difference between batches.
 */
export function* batchesOf(texts: Iterable<TokenisedText>): Generator<TokenisedText[]> {
  const open = new Map<number, TokenisedText[]>();
  for (const text of texts) {
    const { length } = text.ids;
    const batch = open.get(length) ?? [];
    batch.push(text);
    open.set(length, batch);
    if ((batch.length + 1) * length > BATCH_TOKENS) {
      open.delete(length);
      yield batch;
    }
  }
  yield* open.values();
}

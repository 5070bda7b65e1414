import { createHash } from 'node:crypto';
import { DAY } from '../../base/calendar.js';
import { hashString, salt } from '../../stats/hash.js';
import { findReply, keepReply, repliesInBands } from '../../store/llm-replies.js';
import { canonical } from '../../text/canonical.js';
import { meaningGuard } from '../../text/meaning-guard.js';
import { bandsOf, overlap, sketchOf } from '../../text/near-duplicates.js';
import type { Task } from '../workspace/task.js';

/** The share of words and pairs of words that two texts must have in common to share a reply. */
const SIMILAR = 0.85;

/** One text's place among an LLM's replies. */
export class CachedReply {
  readonly key: string;
  readonly #task: Task;
  #near?: { sketch: Int32Array; bands: number[] } | null;

  /** `versions` names the classifier, the LLM and the prompt. Near-duplicates must also have one `predicted` class. */
  constructor(
    task: Task,
    readonly versions: string,
    readonly text: string,
    readonly predicted?: number,
  ) {
    this.#task = task;
    this.key = createHash('sha256')
      .update(`${task.task} ${versions} ${canonical(text)}`)
      .digest('base64url');
  }

  async find(): Promise<{ reply: string; cached: 'exact' | 'near' } | undefined> {
    const { workspace, settings } = this.#task;
    if (settings.cacheDays === 0) return undefined;
    const since = workspace.now() - settings.cacheDays * DAY;
    const exact = await findReply(workspace.serving, this.key, since);
    if (exact) return { reply: exact.reply, cached: 'exact' };
    const near = this.#sketched();
    if (!near) return undefined;
    const [best] = (await repliesInBands(workspace.serving, near.bands, since))
      .map(({ reply, sketch }) => ({
        reply,
        shared: overlap(near.sketch, Int32Array.from(JSON.parse(sketch ?? '[]'))),
      }))
      .sort((a, b) => b.shared - a.shared);
    return best?.shared >= SIMILAR ? { reply: best.reply, cached: 'near' } : undefined;
  }

  async keep(reply: string): Promise<void> {
    const { task, workspace, settings } = this.#task;
    if (settings.cacheDays === 0) return;
    const near = this.#sketched();
    const sketch = near && JSON.stringify([...near.sketch]);
    await keepReply(
      workspace.serving,
      { key: this.key, task, time: workspace.now(), reply, sketch },
      near?.bands ?? [],
    );
  }

  /** The guard is part of every band, so texts that differ in a negation or a number never meet. */
  #sketched() {
    if (this.#near !== undefined) return this.#near;
    const guard = meaningGuard(this.text);
    const scope = hashString(`${this.#task.task} ${this.versions} ${guard} ${this.predicted}`);
    const sketch = sketchOf(this.text);
    this.#near =
      guard === undefined ? null : { sketch, bands: bandsOf(sketch).map((band) => salt(scope, band)) };
    return this.#near;
  }
}

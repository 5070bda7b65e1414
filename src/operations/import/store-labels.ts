import { InputError } from '../../base/errors.js';
import { shown } from '../../base/shown.js';
import { isContested, rulingAmong, settleLabels } from '../../labelling/settle-labels.js';
import { insertAll, lastNumber } from '../../store/bulk.js';
import { labelsOf } from '../../store/labels.js';
import type { Role, Row } from '../../store/rows.js';
import { updateTexts } from '../../store/texts.js';
import { replaceFor } from '../../store/triage.js';
import type { Task } from '../workspace/task.js';
import { Awaited } from './awaited.js';
import type { ClassReader } from './class-reader.js';
import { combineLabels, isRare } from './combine-labels.js';
import type { Joined } from './join-texts.js';

type Label = Row<'labels'>;
type Standing = Pick<Row<'texts'>, 'role' | 'class' | 'tags'>;

/** Adds labels, never replacing one, and brings each text's class, tags and role up to date. */
export class LabelWriter {
  readonly tally = {
    labels: 0,
    corrections: 0,
    skips: 0,
    moved: 0,
    answered: 0,
    onAnchors: 0,
    rightOnAnchors: 0,
    overruled: 0,
    disputed: 0,
  };
  #isAnyContested = false;
  readonly #rare = new Map<number, boolean>();

  constructor(
    readonly task: Task,
    readonly classes: ClassReader,
  ) {}

  async write(all: readonly Joined[]): Promise<void> {
    const joined = all.filter(({ arrival }) => arrival.labels.length > 0 || arrival.role);
    if (joined.length === 0) return;
    const { task, tally } = this;
    const earlier = joined.filter(({ isNew }) => !isNew).map(({ text }) => text.number);
    const history = await labelsOf(task, earlier);
    const awaited = await Awaited.of(task, earlier);
    const [fresh, changes, touched] = [
      [] as Label[],
      new Map<number, Standing>(),
      new Map<number, Label[]>(),
    ];
    const before = await lastNumber(task, 'labels');

    for (const entry of joined) {
      const { arrival, text } = entry;
      const labels = history.get(text.number) ?? [];
      history.set(text.number, labels);
      const old = changes.get(text.number) ?? text;
      // An answer to an anchor tests the labeller, and leaves the known one as it is.
      const isTest =
        old.role === 'anchor' && arrival.role !== 'anchor' && arrival.labels[0]?.kind !== 'ruling';
      const known = labels.length;
      const batch = arrival.drawn?.batch ?? arrival.lease?.batch ?? null;
      // A blind relabelling was picked for being a mistake, so it must never replace the label.
      const checkedIn = awaited.checkedIn(text.number, batch);
      const usual = isTest || checkedIn ? 'check' : old.role === 'anchor' && !entry.isNew ? 'ruling' : null;
      for (const { name, time, isStandIn, kind = usual, ...source } of arrival.labels) {
        if (isStandIn && (old.role !== null || labels.length > 0)) continue;
        if (kind === 'aside' && this.classes.classes.numberOf(name ?? '') === undefined) continue;
        const label = {
          ...source,
          text: text.number,
          class: this.classes.label(name, arrival.line),
          batch: kind === 'check' ? (checkedIn ?? null) : batch,
          revision: task.stored.revision,
          kind,
        };
        const isAwaited = awaited.take(label, labels, arrival.lease);
        if (!isAwaited && this.#repeats(label, time, labels, old.class, arrival.labels.length > 1)) continue;
        const stamp = {
          number: before + fresh.length + 1,
          time: time ?? task.workspace.now(),
        };
        labels.push({ ...label, ...stamp });
        fresh.push({ ...label, ...stamp });
        tally[label.class === null ? 'skips' : 'labels']++;
        if (!isTest || label.class === null) continue;
        tally.onAnchors++;
        tally.rightOnAnchors += Number(this.#isSame(label.class, old.class));
      }
      const tags = [...new Set(labels.flatMap((label) => label.tags ?? []))].sort();
      const stated =
        arrival.standing === undefined ? undefined : this.classes.label(arrival.standing, arrival.line);
      const isUnmoved = isTest || labels.slice(known).every(({ kind }) => kind === 'check');
      const settled = isUnmoved ? old.class : (stated ?? settleLabels(labels));
      const now = {
        class: settled,
        tags: tags.length > 0 ? tags : null,
        role: this.#roleOf(entry, old.role, settled),
      };
      if (old.class !== null && !this.#isSame(old.class, now.class) && !isContested(labels))
        tally.corrections++;
      const last = labels.length > known && !isTest && !checkedIn ? labels.at(-1) : undefined;
      if (last && (labels.length > 1 || last.batch)) touched.set(text.number, labels);
      if (
        last &&
        !last.kind &&
        last.class !== null &&
        rulingAmong(labels) !== undefined &&
        !this.#isSame(last.class, settled)
      )
        tally.overruled++;
      if (!entry.isNew && old.role !== now.role && arrival.role) tally.moved++;
      if (now.class !== old.class || now.role !== old.role || String(now.tags) !== String(old.tags))
        changes.set(text.number, now);
    }

    await insertAll(task, 'labels', fresh);
    await awaited.save();
    tally.answered += awaited.filled;
    await this.#refer(touched);
    const alike = new Map<string, number[]>();
    for (const [number, standing] of changes) {
      const key = JSON.stringify(standing);
      if (!alike.get(key)?.push(number)) alike.set(key, [number]);
    }
    for (const [standing, numbers] of alike) await updateTexts(task, numbers, JSON.parse(standing));
  }

  /** To be called once all is written. */
  async finish(): Promise<void> {
    if (this.#isAnyContested) await combineLabels({ ...this.task, classes: this.classes.classes });
  }

  /** Sends disagreements to the experts, and a batch's skips and rare classes too. */
  async #refer(touched: ReadonlyMap<number, Label[]>): Promise<void> {
    const disputes: Row<'disputes'>[] = [];
    for (const [text, labels] of touched) {
      const [settled, isDrawn] = [
        settleLabels(labels),
        Boolean(labels.at(-1)?.batch) && rulingAmong(labels) === undefined,
      ];
      if (isDrawn && settled !== null && !this.#rare.has(settled))
        this.#rare.set(settled, await isRare(this.task, settled));
      if (isContested(labels)) disputes.push({ text, reason: 'disagreement' });
      else if (isDrawn && (settled === null || this.#rare.get(settled)))
        disputes.push({ text, reason: settled === null ? 'skip' : 'rare-class' });
    }
    this.#isAnyContested ||= disputes.some(({ reason }) => reason === 'disagreement');
    this.tally.disputed += disputes.length;
    await replaceFor(this.task, 'disputes', [...touched.keys()], disputes);
  }

  /** Whether a label says nothing new: as when a batch comes back again with more rows filled in. */
  #repeats(
    label: Omit<Label, 'number' | 'time'>,
    time: number | undefined,
    all: readonly Label[],
    standing: number | null,
    isVote: boolean,
  ): boolean {
    // Among a row's own votes, two that name nobody are two labellers'.
    const labels = all.filter(
      ({ kind, revision }) =>
        kind === label.kind && (label.labeller || !isVote || revision !== label.revision),
    );
    if (label.kind === 'ruling') return this.#isSame(rulingAmong(labels) ?? null, label.class) && !label.tags;
    const says = (other?: Label) =>
      other !== undefined &&
      this.#isSame(other.class, label.class) &&
      (['labeller', 'vendor', 'guideline'] as const).every(
        (key) => label[key] === null || label[key] === other[key],
      ) &&
      (label.tags ?? []).every((tag) => labels.some(({ tags }) => tags?.includes(tag)));
    if (time !== undefined) return labels.some((other) => other.time === time && says(other));
    // A source that repeats itself must not undo a correction made since.
    const source = (['labeller', 'batch', 'vendor'] as const).find((key) => label[key] !== null);
    if (source)
      return says(
        labels.findLast(
          (other) =>
            other[source] === label[source] &&
            (source !== 'batch' || (label.vendor ?? other.vendor) === other.vendor),
        ),
      );
    return (label.class === null || this.#isSame(standing, label.class)) && labels.some(says);
  }

  #isSame(a: number | null, b: number | null): boolean {
    const { classes } = this.classes;
    return a === null || b === null ? a === b : classes.indexOf(a) === classes.indexOf(b);
  }

  #roleOf({ arrival, text }: Joined, held: Role | null, settled: number | null): Role | null {
    const { role, line } = arrival;
    if (!role || role === held) return held ?? (settled === null ? null : 'train');
    const refuse = (problem: string, nextStep: string) =>
      new InputError(
        'conflict',
        `Row ${line} of ${this.classes.file}, with the id ${shown(text.id)}, ${problem}.`,
        nextStep,
      );
    if (held === 'audit')
      throw refuse(
        'is in an audit or a test set that is in service',
        'Leave it out until a newer audit is finished, or use "stilltrue retire".',
      );
    if (held === 'regression')
      throw refuse(
        'is in the regression set, which only grows',
        'Leave it out. To correct its label, import it without --role.',
      );
    if (settled !== null) return role;
    if (role === 'train') return held;
    throw refuse(`has no label, and the ${role} set needs one for each text`, 'Label it, or leave it out.');
  }
}

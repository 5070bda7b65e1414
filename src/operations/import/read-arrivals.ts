import { InputError } from '../../base/errors.js';
import { printable, shown, shownList } from '../../base/shown.js';
import type { TextRow } from '../../base/text-row.js';
import { TIERS } from '../../base/tiers.js';
import { isMissing, nestedValue } from '../../formats/cells.js';
import { ITEM_NAMES, LABELLER_NAMES, nameKey, RATING_NAMES } from '../../formats/column-names.js';
import { openRows, type RowInput } from '../../formats/open-rows.js';
import { type DateOrder, evidentOrder, parseTime } from '../../formats/parse-time.js';
import { toJson } from '../../formats/tabulate.js';
import { placeInBatch } from '../../labelling/batch-file.js';
import { classKey } from '../../text/class-key.js';
import { openLabelled, readChunks } from '../files.js';
import type { CorpusOptions } from '../import.js';
import { labellerId } from '../queue/labeller-id.js';
import type { Task } from '../workspace/task.js';
import { type Arrival, type Arrivals, type GivenLabel, KEPT_ROLES, storable } from './arrival.js';

/** The usual names of the columns that only a workspace reads, as `nameKey` spells them. */
const USUAL_NAMES = {
  item: ITEM_NAMES,
  rating: RATING_NAMES,
  labeller: LABELLER_NAMES,
  vendor: ['vendor'],
  guideline: ['guideline', 'guidelines', 'guidelineversion', 'guidelinesversion'],
  tags: ['tags', 'tag'],
  time: ['labelledat', 'labeledat', 'labeltime'],
};
type Extra = keyof typeof USUAL_NAMES;

export interface Intake extends CorpusOptions {
  origin: Arrival['origin'];
  role?: Arrival['role'];
  /** Whether the labels make the classes, so that a slip of the keyboard would become one. */
  definesClasses?: boolean;
  needsLabels?: boolean;
  needsTexts?: boolean;
  ruling?: boolean;
}

export function readArrivals(task: Task, file: RowInput, intake: Intake): Arrivals {
  const open = intake.definesClasses ? openLabelled : openRows;
  const source = open(file, intake, { labels: intake.needsLabels ? 'required' : 'optional', joins: true });
  const reader = new ArrivalReader(task.stored.secret, intake, printable(source.name));
  return {
    name: printable(source.name),
    notes: () => source.notes,
    async *chunks() {
      for await (const rows of readChunks(source, task.onProgress, 'Importing'))
        yield rows.map((row) => reader.read(row));
      reader.refuseAbsentColumns();
    },
  };
}

export function timeOption(given: string, { dateOrder }: Pick<CorpusOptions, 'dateOrder'> = {}): number {
  const time = parseTime(given, dateOrder);
  if (!Number.isNaN(time)) return time;
  throw new InputError(
    'usage',
    `${shown(given)} is not a time.`,
    'Write it as 2027-01-31, or 2027-01-31T09:30Z.',
  );
}

class ArrivalReader {
  readonly #extras = new Map<string, Extra | undefined>();
  readonly #named: Partial<Record<Extra, string>>;
  readonly #at: number | undefined;
  #dateOrder: DateOrder | undefined;

  constructor(
    readonly secret: string,
    readonly intake: Intake,
    readonly file: string,
  ) {
    this.#named = { item: intake.itemColumn, rating: intake.ratingColumn };
    this.#dateOrder = intake.dateOrder;
    this.#at = intake.at === undefined ? undefined : timeOption(intake.at, intake);
  }

  read(row: TextRow): Arrival {
    const { line, id, text, textless, time = this.#at, language, label, votes, logged, metadata } = row;
    const isLabelled = label !== undefined || Boolean(votes?.length);
    if (textless && this.intake.needsTexts)
      throw new InputError(
        'missing-column',
        `${this.file} has no column of texts.`,
        'Name it with --text-column.',
      );
    const isAnswer =
      nameKey(this.intake.labelColumn ?? '') === 'answer' && TIERS.some((tier) => tier === metadata.tier);
    const stamp = isAnswer ? { vendor: `model: ${metadata.tier}`, isStandIn: true } : {};
    const drawn = 'draw' in metadata || label !== undefined ? placeInBatch(row) : undefined;
    // A table that we exported has both of these columns.
    const keptRole =
      'tags' in metadata && label !== undefined
        ? KEPT_ROLES.find((role) => role === metadata.role)
        : undefined;
    const extras: Partial<Record<Extra, unknown>> = {};
    const kept: [string, unknown][] = [];
    for (const [column, value] of Object.entries(metadata)) {
      // Votes name their labellers.
      if (votes && nameKey(column) === 'votes') continue;
      const extra = this.#extraFor(column);
      // A labeller's name is never kept. Without a label, "vendor" and "tags" describe the text.
      const isOurs =
        extra === 'rating'
          ? ratingOf(value) !== null
          : extra === 'item' || extra === 'labeller' || (extra && isLabelled);
      if (extra && isOurs) extras[extra] ??= isMissing(value) ? undefined : value;
      else if (value !== undefined && value !== null && value !== '') kept.push([column, value]);
    }
    return {
      line,
      id: storable(id.trim()),
      text: storable(text),
      textless,
      time,
      origin: keptRole ? 'added' : this.intake.origin,
      role: this.intake.role ?? keptRole,
      language: language === undefined ? null : storable(language),
      item: wordOf(extras.item),
      rating: ratingOf(extras.rating),
      // Through JSON, since Parquet gives numbers that JSON.stringify refuses.
      metadata: kept.length > 0 ? JSON.parse(toJson(Object.fromEntries(kept))) : null,
      labels: this.#labels(row, extras).map((own) => ({ ...own, ...stamp })),
      logged,
      drawn,
    };
  }

  refuseAbsentColumns(): void {
    const found = new Set(this.#extras.values());
    for (const [extra, column] of Object.entries(this.#named)) {
      if (column === undefined || column === 'none' || found.has(extra as Extra)) continue;
      const others =
        this.#extras.size > 0 ? ` Its other columns are ${shownList([...this.#extras.keys()])}.` : '';
      throw new InputError(
        'missing-column',
        `${this.file} has no column ${shown(column)}.${others}`,
        `Check the spelling after --${extra}-column.`,
      );
    }
  }

  #extraFor(column: string): Extra | undefined {
    if (!this.#extras.has(column)) {
      const namesOf = (extra: Extra) =>
        this.#named[extra] ? [nameKey(this.#named[extra])] : USUAL_NAMES[extra];
      this.#extras.set(
        column,
        (Object.keys(USUAL_NAMES) as Extra[]).find((extra) => namesOf(extra).includes(nameKey(column))),
      );
    }
    return this.#extras.get(column);
  }

  /** Votes are the labels where a file has no others. Beside its own label, they only show agreement. */
  #labels(
    { label, votes = [], isVoted, line }: TextRow,
    extras: Partial<Record<Extra, unknown>>,
  ): GivenLabel[] {
    const kind = this.intake.ruling ? { kind: 'ruling' as const } : {};
    const voted = votes.map((vote) =>
      this.#label(
        vote.label,
        {
          ...extras,
          labeller: vote.labeller ?? (votes.length > 1 ? '' : extras.labeller),
          time: vote.time ?? extras.time,
        },
        line,
      ),
    );
    if (isVoted) return voted.map((own) => ({ ...own, ...kind }));
    const stated = label === undefined ? [] : [{ ...this.#label(label, extras, line), ...kind }];
    return [...stated, ...voted.map((own) => ({ ...own, kind: 'aside' as const }))];
  }

  #label(name: string | null, extras: Partial<Record<Extra, unknown>>, line: number): GivenLabel {
    const { vendor, guideline, labeller, tags = [] } = this.intake;
    const who = wordOf(extras.labeller ?? labeller) || null;
    this.#dateOrder ??= evidentOrder(extras.time);
    const time = extras.time === undefined ? undefined : parseTime(extras.time, this.#dateOrder);
    if (Number.isNaN(time)) {
      const problem = `Row ${line} of ${this.file} was labelled at ${shown(extras.time)}, which is not a clear time.`;
      throw new InputError('bad-value', problem, 'Write it as 2027-01-31, or give --date-order.');
    }
    const allTags = [
      ...tags,
      ...[nestedValue(extras.tags ?? [])].flat().flatMap((tag) => String(tag).split(/[,;|]/)),
    ];

    return {
      name: name && storable(name),
      labeller: who && labellerId(this.secret, who),
      vendor: wordOf(extras.vendor ?? vendor),
      guideline: wordOf(extras.guideline ?? guideline),
      tags: tidyTags(allTags),
      time,
    };
  }
}

export function tidyTags(tags: readonly string[]): string[] | null {
  const tidy = [...new Set(tags.map((tag) => storable(classKey(tag)).replace(/[\s_]+/g, '-')))]
    .filter(Boolean)
    .sort();
  return tidy.length > 0 ? tidy : null;
}

function wordOf(value: unknown): string | null {
  if (value === undefined) return null;
  return storable(typeof value === 'object' ? toJson(value) : String(value)).trim();
}

/** `4`, `4,5`, `4 stars` and `4/5`. Anything else stays an ordinary column. */
function ratingOf(value: unknown): number | null {
  const match = /^\s*(\d+(?:[.,]\d+)?)\s*(stars?|\/\s*\d+|out of \d+.*)?\s*$/i.exec(
    String(value).normalize('NFKC'),
  );
  return match && Number(match[1].replace(',', '.'));
}

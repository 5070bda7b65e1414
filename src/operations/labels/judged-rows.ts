import { InputError } from '../../base/errors.js';
import { groupBy } from '../../base/group-by.js';
import { shown, shownList } from '../../base/shown.js';
import type { TextRow } from '../../base/text-row.js';
import { className, isMissing } from '../../formats/cells.js';
import { LABELLER_NAMES } from '../../formats/column-names.js';
import { cellOf } from '../../formats/column-number.js';
import type { Judged, Scale } from '../../labelling/agreement.js';
import { columnValue, firstValue } from '../../labelling/strata.js';
import { isSkip } from '../../labelling/typed-labels.js';
import { canonical } from '../../text/canonical.js';
import { ClassList, displayOrder, naturalOrder } from '../../text/class-list.js';

/** A text of a file, once, with all that was said of it. */
export interface JudgedRow extends Judged {
  row: TextRow;
  /** The file's own verdict, where it has one beside the votes. */
  stated?: string;
}

type Said = { label: string; labeller?: string; vendor?: string; guideline?: string };

function saidOf(row: TextRow, voteColumns: readonly string[]): Said[] {
  const source = {
    vendor: columnValue(row, 'vendor'),
    guideline: firstValue(row, ['guideline', 'guidelines', 'guideline_version']),
  };
  const votes =
    voteColumns.length > 0
      ? voteColumns.map((labeller) => ({
          labeller,
          label: isMissing(cellOf(row, labeller)) ? null : className(cellOf(row, labeller)),
        }))
      : (row.votes ?? [{ label: row.label ?? null, labeller: firstValue(row, LABELLER_NAMES) }]);
  return votes.flatMap(({ label, labeller }) => (label === null ? [] : { label, labeller, ...source }));
}

/** Rows are one text if they share an id; or, having none, if they have the same words and name their labellers. */
export function judgeRows(
  rows: readonly TextRow[],
  { voteColumns = [], order }: { voteColumns?: readonly string[]; order?: readonly string[] },
): { texts: JudgedRow[]; scale: Scale } {
  const absent = voteColumns.find((column) => rows.every((row) => cellOf(row, column) === undefined));
  if (absent)
    throw new InputError(
      'missing-column',
      `There is no column ${shown(absent)} beside the text and its label.`,
      'Check the spelling after --vote-columns.',
    );
  const keyOf = (row: TextRow) => {
    const words = canonical(row.text);
    // Ids that are only row numbers repeat, when files are joined, on other words.
    return row.id ? `${row.id} ${words}` : firstValue(row, LABELLER_NAMES) ? ` ${words}` : row;
  };
  const groups = [...groupBy(rows, keyOf).values()].map((own) => {
    const said = own.flatMap((row) => saidOf(row, voteColumns));
    // A labeller's last answer is their vote.
    const votes = said.filter(
      ({ labeller }, at) => !labeller || said.findLastIndex((other) => other.labeller === labeller) === at,
    );
    const [row] = own;
    return {
      row,
      votes,
      stated: (row.votes || voteColumns.length > 0) && !row.isVoted ? row.label : undefined,
    };
  });
  const found = ClassList.of(
    groups.flatMap(({ votes, stated }) => [...votes.map(({ label }) => label), ...(stated ? [stated] : [])]),
  );
  const hasVotes = groups.some(({ votes }) => votes.length > 1);
  const isPassing = (name: string) => hasVotes && found.size > 2 && isSkip(name) && !order?.includes(name);
  const scale = scaleOf(
    found.names.filter((name) => !isPassing(name)),
    order,
  );
  const [classes, places] = [ClassList.of(scale.classes), new Map(rows.map((row, at) => [row, at + 1]))];
  const texts = groups.map(({ row, votes, stated }) => ({
    id: row.id || String(places.get(row)),
    text: row.text,
    row,
    stated,
    opinions: votes.flatMap(({ label, ...source }) =>
      classes.find(label) < 0 ? [] : { label: classes.find(label), ...source },
    ),
  }));
  return { texts, scale };
}

function scaleOf(names: readonly string[], order?: readonly string[]): Scale {
  if (order === undefined || String(order) === 'none')
    return {
      classes: displayOrder(names),
      ordered: !order && names.length > 2 && naturalOrder(names) !== undefined,
    };
  const listed = ClassList.of(order);
  const left = names.filter((name) => listed.find(name) < 0);
  if (left.length > 0)
    throw new InputError(
      'usage',
      `--order leaves out ${shownList(left)}.`,
      'List each class once, from lowest to highest.',
    );
  return { classes: listed.names, ordered: listed.size > 2 };
}

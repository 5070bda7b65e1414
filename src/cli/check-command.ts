import { Option } from 'commander';
import { InputError } from '../base/errors.js';
import { printable } from '../base/shown.js';
import { count, excerpt, percent } from '../base/words.js';
import type { CheckedSide, CheckResult } from '../drift/check-result.js';
import type { Drift, Mix } from '../drift/drift-result.js';
import { checkOperation } from '../operations/check.js';
import { languageName } from '../text/language.js';
import { EXIT, isStandardOutput, presentation } from './command.js';
import { blocks, figure, nextStep, paragraph, styled, table } from './terminal.js';

const COLOURS = { unchanged: 'green', changed: 'yellow', harmed: 'red', 'too-little-data': 'gray' } as const;

export const checkCommand = presentation({
  operation: checkOperation,
  examples: [
    'last-year.csv this-month.csv --report report.html',
    'last-year.csv this-month.csv --sample 200 --out todo.csv',
    'last-year.csv this-month.csv --audit todo.csv --fail-on harmed',
  ],
  options: [
    new Option(
      '--fail-on <verdict>',
      'Exit with 1 on this verdict or worse, and with 3 if the evidence is lacking.',
    ).choices(['changed', 'harmed']),
  ],
  validate({ sample, out }) {
    if (sample && !out)
      throw new InputError('usage', '--sample needs a file for the batch.', 'Add --out todo.csv.');
  },
  usesOutput: ({ out, report }) => [out, report].some(isStandardOutput),
  present,
  exitCode({ verdict, harm }, { failOn }) {
    if (!failOn) return EXIT.ran;
    if (verdict === 'harmed' || verdict === failOn) return EXIT.saidNo;
    const settled = failOn === 'harmed' ? harm.harmed === false : verdict === 'unchanged';
    return settled ? EXIT.ran : EXIT.lacksEvidence;
  },
});

function present(result: CheckResult): string {
  const { verdict, summary, model, reference, current, drift, next } = result;
  const title = verdict.replaceAll('-', ' ').toUpperCase();
  const row = (name: string, side: CheckedSide) => [
    name,
    side.rows.toLocaleString('en'),
    figure(side.accuracy),
    figure(side.macroF1),
    restsOn(side, result),
  ];
  const gaps = [reference.missing, current.missing]
    .filter((gap) => gap !== null)
    .filter((gap) => gap !== next.message);
  return blocks(
    `${styled('bold', styled(COLOURS[verdict], title))}\n${paragraph(summary)}`,
    [
      `${styled('bold', 'Quality')} of ${model.description}`,
      table([
        ['', 'rows', 'accuracy (95%)', 'macro-F1 (95%)', 'rests on'],
        row('before', reference),
        row('now', current),
      ]),
      ...gaps.map((gap) => paragraph(gap, '  ')),
    ].join('\n'),
    drift.changed && [styled('bold', 'What changed'), ...changes(drift)].join('\n'),
    nextStep(next.message, next.command && printable(next.command)),
  );
}

function restsOn(side: CheckedSide, { current, lastAudit }: CheckResult): string {
  if (!side.accuracy) return '';
  if (side.accuracy.basis === 'label-free') return 'no labels: an early warning';
  const labels = count(side.scoredRows, 'label');
  if (side === current && lastAudit)
    return `an audit: ${labels}${lastAudit.skipped > 0 ? `, ${lastAudit.skipped} skipped` : ''}`;
  return side.accuracy.basis === 'audit' ? `a sample: ${labels}` : labels;
}

const move = ({ reference, current }: { reference: number; current: number }) =>
  `${percent(reference)} → ${percent(current)}`;

const unbreakable = (item: string) => item.replaceAll(' ', '\u00a0');

function changes({ terms, clusters, signals }: Drift): string[] {
  const moves = (mix: Mix | null | undefined, name: (category: string) => string) =>
    (mix && mix.value > 1.5 * mix.noDrift ? mix.shares : [])
      .filter(({ reference, current }) => Math.abs(current - reference) >= 0.03)
      .sort((a, b) => b.current - b.reference - (a.current - a.reference))
      .slice(0, 3)
      .map((shares) => `${excerpt(name(shares.name), 30)} ${move(shares)}`);
  const lines: [string, string[]][] = [
    ['Words', terms.slice(0, 6).map((term) => `"${excerpt(term.term, 30)}" ${move(term)}`)],
    ...clusters
      .slice(0, 3)
      .map((cluster): [string, string[]] => [
        'Cluster',
        [
          `${cluster.terms.join(', ') || excerpt(cluster.examples[0]?.text ?? 'empty texts', 60)}: ${move(cluster)}`,
        ],
      ]),
    ['Languages', moves(signals?.languages, languageName)],
    ['Predicted', moves(signals?.classes, String)],
    [
      'Lengths',
      moves(signals?.lengths, (band) => (band === 'empty' ? band : `${band} characters`)).slice(0, 1),
    ],
  ];
  const found = lines.filter(([, items]) => items.length > 0);
  if (found.length === 0)
    return ['  Many small shifts, with no word or group that stands out. --report shows each signal.'];
  return found.map(
    ([name, items]) =>
      `  ${name.padEnd(12)}${paragraph(items.map(unbreakable).join(', '), ' '.repeat(14)).trimStart().replaceAll('\u00a0', ' ')}`,
  );
}

import { count, excerpt, percent } from '../base/words.js';
import { type GateResult, gateOperation } from '../operations/gate.js';
import { type PromoteResult, promoteOperation, rollbackOperation } from '../operations/promote.js';
import { retrainOperation } from '../operations/retrain.js';
import { EXIT, presentation } from './command.js';
import { blocks, figure, headline, nextBlock, paragraph, section, styled } from './terminal.js';

export const CODES = { pass: EXIT.ran, fail: EXIT.saidNo, 'insufficient-evidence': EXIT.lacksEvidence };
export const COLOURS = { pass: 'green', fail: 'red', 'insufficient-evidence': 'yellow' } as const;
const MARKS = { pass: 'ok', fail: 'FAIL', 'insufficient-evidence': '?' };
const [MOST_SLICES, MOST_FLIPPED] = [8, 5];

export const gateCommand = presentation({
  operation: gateOperation,
  examples: ['reviews', 'reviews 3 --json'],
  present: (gate) => blocks(gateBlocks(gate), nextBlock(gate.next)),
  exitCode: ({ verdict }) => CODES[verdict],
});

export const retrainCommand = presentation({
  operation: retrainOperation,
  examples: ['reviews', 'reviews --if-needed --promote'],
  present({ did, version, source, gate, promoted, next }) {
    const made =
      did === 'reused'
        ? `Version ${version} has learned from these very labels, so it was gated again.`
        : `Made version ${version}: ${source}.`;
    return blocks(
      gate ? paragraph(made) : 'Nothing was trained.',
      gate && gateBlocks(gate),
      promoted && `Version ${version} is live.`,
      nextBlock(next),
    );
  },
  exitCode: ({ verdict, decision }, { ifNeeded }) =>
    verdict ? CODES[verdict] : ifNeeded && decision.decision !== 'label' ? EXIT.ran : EXIT.lacksEvidence,
});

function liveNow({ live, replaced, forced, refused, next }: PromoteResult): string {
  const outcome = refused
    ? `Not promoted. ${refused.why} Version ${live} stays live.`
    : `Version ${live} is live in place of ${replaced}${forced ? ', without a pass' : ''}.`;
  return blocks(paragraph(outcome), nextBlock(next));
}

export const promoteCommand = presentation({
  operation: promoteOperation,
  examples: ['reviews', 'reviews 3 --force --reason "The old model leaks an address"'],
  present: liveNow,
  exitCode: ({ refused }) => CODES[refused?.verdict ?? 'pass'],
});

export const rollbackCommand = presentation({
  operation: rollbackOperation,
  examples: ['reviews --reason "Complaints about Spanish"'],
  present: liveNow,
});

function gateBlocks(gate: GateResult): string {
  const { version, live, verdict, audit, labelsNeeded, checks, overall } = gate;
  const leftOut = audit?.leftOut ? `, leaving out ${audit.leftOut} that a version had seen` : '';
  const on = audit ? ` on ${count(audit.compared, 'label')} of audit ${audit.batch}${leftOut}` : '';
  const needs = labelsNeeded ? ` It needs about ${count(labelsNeeded, audit ? 'more label' : 'label')}.` : '';
  const { accuracy, macroF1 } = overall;
  const row = (side: 'live' | 'candidate', number: number) => [
    `version ${number}`,
    figure(accuracy?.[side] ?? null),
    figure(macroF1?.[side] ?? null),
  ];
  const lines = checks.map(
    ({ outcome, detail }) =>
      `  ${styled(COLOURS[outcome], MARKS[outcome].padEnd(6))}${paragraph(detail, ' '.repeat(8)).trimStart()}`,
  );
  return blocks(
    `${headline(COLOURS[verdict], verdict)}\n${paragraph(`Version ${version} against the live version ${live}${on}.${needs}`)}`,
    accuracy &&
      section('Quality', [
        ['', 'accuracy (95%)', 'macro-F1 (95%)'],
        row('live', live),
        row('candidate', version),
      ]),
    [styled('bold', 'Checks'), ...lines].join('\n'),
    slices(gate),
    flipped(gate),
  );
}

function slices(gate: GateResult): string | false {
  const signed = (change: number) => `${change > 0 ? '+' : ''}${(change * 100).toFixed(1)}`;
  const seen = gate.slices.filter(({ labelled, worse }) => worse || labelled >= 10);
  const weakest = seen
    .toSorted((a, b) => Number(b.worse) - Number(a.worse) || a.change.value - b.change.value)
    .slice(0, MOST_SLICES);
  const rows = weakest.map(({ kind, name, labelled, live, candidate, change, worse }) => [
    excerpt(kind === 'stratum' ? name : `${kind} ${name}`, 30),
    labelled.toLocaleString('en'),
    `${percent(live, 0).padStart(4)} → ${percent(candidate, 0).padStart(4)}`,
    `${signed(change.value).padStart(5)} (${signed(change.low)} to ${signed(change.high)})`,
    worse ? 'worse' : '',
  ]);
  return (
    rows.length > 0 &&
    section('Slices, weakest first', [['', 'labels', 'score', 'change in points', ''], ...rows])
  );
}

function flipped({ flipped: { newlyWrong, newlyRight } }: GateResult): string | false {
  const title = `Flipped: ${newlyWrong.length} newly wrong, ${newlyRight.length} newly right`;
  const rows = newlyWrong
    .slice(0, MOST_FLIPPED)
    .map(({ set, text, label, candidate }) => [
      set,
      excerpt(label, 18),
      excerpt(candidate, 18),
      excerpt(text, 50),
    ]);
  if (rows.length === 0) return newlyRight.length > 0 && styled('bold', title);
  const more = newlyWrong.length > rows.length ? '\n  --json lists them all.' : '';
  return `${section(title, [['from', 'label', 'now', 'text'], ...rows])}${more}`;
}

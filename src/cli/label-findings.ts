import { count, excerpt, list, percent } from '../base/words.js';
import { type Agreement, agreementLine, coefficient } from '../labelling/agreement-result.js';
import type { WrongLabels } from '../labelling/suspects.js';
import { blocks, paragraph, section, styled } from './terminal.js';

// What the commands on files and on a workspace show alike.

const [MOST_GROUPS, MOST_CASES, MOST_SUSPECTS] = [8, 5, 20];

export function agreementBlocks(agreement: Agreement): string {
  const { labellers, vendors, guidelines, slices, classPairs, disputed } = agreement;
  const groups = Object.entries({
    labeller: labellers,
    vendor: vendors,
    guideline: guidelines,
    slice: slices,
  }).map(
    ([kind, own]) =>
      own.length > 1 &&
      section(own.length > MOST_GROUPS ? `The lowest ${MOST_GROUPS} by ${kind}` : `By ${kind}`, [
        ['', 'texts', 'kappa (95%)', 'alpha (95%)'],
        ...own
          .slice(0, MOST_GROUPS)
          .map(({ name, texts, kappa, alpha }) => [
            excerpt(name, 30),
            texts.toLocaleString('en'),
            coefficient(kappa),
            coefficient(alpha),
          ]),
      ]),
  );
  const pairs = classPairs
    .slice(0, MOST_CASES)
    .map(({ classes, disagreements, kappa }) => [
      classes.map((name) => excerpt(name, 28)).join(' / '),
      disagreements.toLocaleString('en'),
      coefficient(kappa),
    ]);
  const cases = disputed
    .slice(0, MOST_CASES)
    .map(
      ({ text, labels }) =>
        `  ${excerpt(text, 96)}\n    ${styled('dim', excerpt(list([...new Set(labels)]), 92))}`,
    );
  return blocks(
    `${styled('bold', 'Agreement')}\n${paragraph(agreementLine(agreement), '  ')}`,
    ...groups,
    pairs.length > 1 && section('By pair of classes', [['', 'disagreements', 'kappa (95%)'], ...pairs]),
    cases.length > 0 && [styled('bold', 'Disputed'), ...cases].join('\n'),
  );
}

export function wrongLabelBlocks({ suspects, contradicted, conflicts, conflicting }: WrongLabels): string {
  const shown = suspects.slice(0, MOST_SUSPECTS).filter(({ doubt }) => doubt > 0.5);
  const lines = shown.map(
    ({ id, text, label, suggested, doubt }) =>
      `  ${excerpt(id, 30)}: ${excerpt(label, 28)}, but ${percent(doubt, 0)} ${excerpt(suggested, 28)}\n    ${styled('dim', excerpt(text, 94))}`,
  );
  const groups = conflicts.slice(0, MOST_CASES).map(
    ({ rows }) =>
      `  ${excerpt(rows[0].text, 96)}\n    ${styled(
        'dim',
        excerpt(
          list(
            rows.map(({ id, label }) => `${id} is ${label}`),
            3,
          ),
          94,
        ),
      )}`,
  );
  return blocks(
    suspects.length > 0 &&
      [
        styled('bold', 'Likely wrong labels'),
        paragraph(
          `A model that never saw them prefers another class for ${count(contradicted, 'label')}. Many of those are its own mistakes, so have them relabelled blind.${suspects.length > shown.length ? ` --json lists ${suspects.length.toLocaleString('en')}.` : ''}`,
          '  ',
        ),
        ...lines,
      ].join('\n'),
    conflicting > 0 &&
      [styled('bold', `Duplicates with different labels: ${count(conflicting, 'group')}`), ...groups].join(
        '\n',
      ),
  );
}

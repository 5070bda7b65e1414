import { printable } from '../base/shown.js';
import { count } from '../base/words.js';
import { checkLabelsOperation } from '../operations/check-labels.js';
import { isStandardOutput, presentation } from './command.js';
import { agreementBlocks, wrongLabelBlocks } from './label-findings.js';
import { blocks, paragraph } from './terminal.js';

export const checkLabelsCommand = presentation({
  operation: checkLabelsOperation,
  examples: [
    'labelled.csv --top 200',
    'label-studio-export.json --out combined.csv',
    'pilot.xlsx --vote-columns first,second --top 0',
  ],
  usesOutput: ({ out }) => isStandardOutput(out),
  present: (result) =>
    blocks(
      paragraph(
        `${printable(result.name)} has ${count(result.labels, 'label')} on ${count(result.texts, 'text')}, in ${count(result.classes.length, 'class', 'classes')}.`,
      ),
      result.agreement
        ? agreementBlocks(result.agreement)
        : 'Agreement is unknown: it takes ten texts with two labels each.',
      wrongLabelBlocks(result),
      result.out && `Wrote one label a text to ${printable(result.out)}.`,
    ),
});

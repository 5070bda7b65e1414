import { printable } from '../base/shown.js';
import { count, excerpt } from '../base/words.js';
import { addModelOperation, listModelsOperation, saveModelOperation } from '../operations/model.js';
import { isStandardOutput, presentation } from './command.js';
import { blocks, figure, minute, nextBlock, table } from './terminal.js';

export const addModelCommand = presentation({
  operation: addModelOperation,
  examples: [
    'reviews retrained.stilltrue',
    'reviews ./fine-tuned-bert',
    'reviews http://localhost:8080/predict',
    'reviews predictions.csv --name "bert, March"',
  ],
  present: ({ version, isNew, predictions, next }) =>
    blocks(
      isNew
        ? `Added version ${version}${predictions > 0 ? `, with ${count(predictions, 'prediction')}` : ''}.`
        : `That is version ${version} already.`,
      nextBlock(next),
    ),
});

export const listModelsCommand = presentation({
  operation: listModelsOperation,
  examples: ['reviews', 'reviews --on 2026-11-30'],
  present({ versions, on }) {
    const rows = versions.map(({ version, state, added, gate, figures, source }) => [
      String(version),
      state,
      added.slice(0, 10),
      gate ? { pass: 'passed', fail: 'failed', 'insufficient-evidence': 'unsure' }[gate.verdict] : '',
      figure(figures?.macroF1 ?? null),
      figures?.on.replace('the ', '') ?? '',
      excerpt(source, 30),
    ]);
    return blocks(
      table([['', 'state', 'added', 'gate', 'macro-F1 (95%)', 'on', 'source'], ...rows]),
      on && `${on.live ? `Version ${on.live}` : 'No version'} was live at ${minute(on.time)} UTC.`,
    );
  },
});

export const saveModelCommand = presentation({
  operation: saveModelOperation,
  examples: ['reviews --out reviews.stilltrue'],
  usesOutput: ({ out }) => isStandardOutput(out),
  present: ({ version, out }) => `Wrote version ${version} to ${printable(out)}.`,
});

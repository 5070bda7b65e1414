import { printable } from '../base/shown.js';
import { count, list } from '../base/words.js';
import { predictOperation } from '../operations/predict.js';
import { isStandardOutput, presentation } from './command.js';

export const predictCommand = presentation({
  operation: predictOperation,
  examples: ['reviews.stilltrue new.csv --out predictions.jsonl', 'reviews.stilltrue - < texts.txt'],
  usesOutput: ({ out = '-' }) => isStandardOutput(out),
  present({ out, rows, abstained }) {
    const reasons = Object.entries(abstained).flatMap(([reason, texts]) =>
      texts > 0 ? count(texts, `${reason} text`) : [],
    );
    const written = `Classified ${count(rows, 'row')}${out ? ` into ${printable(out)}` : ''}.`;
    return reasons.length > 0 ? `${written} Abstained on ${list(reasons)}.` : written;
  },
});

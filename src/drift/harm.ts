import type { Estimate } from '../base/estimate.js';
import { difference } from '../stats/proportion.js';
import type { Harm } from './check-result.js';

export const TOLERANCE = 0.04;

interface Quality {
  accuracy: Estimate | null;
  macroF1: Estimate | null;
}

/**
 * Harmed once labels put the whole interval of a fall, in accuracy or macro-F1, past the tolerance.
 * Macro-F1 counts only with `sameClasses`, as a mean over other classes is another figure. Harm is ruled
 * out only for a `complete` log, as the texts that have no prediction may be the hard ones.
 */
export function judgeHarm(
  reference: Quality,
  current: Quality,
  { tolerance, sameClasses, complete }: { tolerance: number; sameClasses: boolean; complete: boolean },
): Harm {
  const fall = (figure: keyof Quality) => {
    const [before, after] = [reference[figure], current[figure]];
    return before && after && after.basis !== 'label-free' ? difference(before, after) : null;
  };
  const [accuracyFall, macroF1Fall] = [fall('accuracy'), sameClasses ? fall('macroF1') : null];
  const harmed = [accuracyFall, macroF1Fall].some((fell) => fell && fell.low > tolerance);
  // A rare class keeps macro-F1's interval wide for ever, so only its value must be within the tolerance.
  const cleared =
    complete && accuracyFall && accuracyFall.high <= tolerance && (macroF1Fall?.value ?? 0) <= tolerance;
  return { tolerance, harmed: harmed ? true : cleared ? false : null, accuracyFall, macroF1Fall };
}

/** What a gate can say of a candidate. */
export const VERDICTS = ['pass', 'fail', 'insufficient-evidence'] as const;
export type Verdict = (typeof VERDICTS)[number];

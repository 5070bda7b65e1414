/** What went wrong, for programs. The message is for people and may change. */
export type InputErrorCode =
  | 'usage'
  | 'unreadable-file'
  | 'unwritable-file'
  | 'malformed-file'
  | 'missing-column'
  | 'ambiguous'
  | 'bad-value'
  | 'several-labels'
  | 'over-limit'
  | 'too-little-data'
  | 'bad-model'
  | 'bad-audit'
  | 'bad-encoder'
  | 'encoder-unavailable'
  | 'bad-workspace'
  | 'not-found'
  | 'conflict'
  | 'cancelled'
  | 'unavailable'
  | 'unauthorised'
  | 'forbidden'
  | 'rate-limited'
  | 'overloaded';

/** A problem that the user can mend. The message names the cause and the value, then the next step. */
export class InputError extends Error {
  override readonly name = 'InputError';

  constructor(
    readonly code: InputErrorCode,
    readonly problem: string,
    readonly nextStep: string,
    options?: ErrorOptions,
  ) {
    super(`${problem} ${nextStep}`, options);
  }
}

/** For `catch`, where too little data only means that there is nothing to do yet. */
export function unlessTooLittle(error: unknown): undefined {
  if (!(error instanceof InputError && error.code === 'too-little-data')) throw error;
}

/** A failure in another process, known by its trace. */
export class HelperFailure extends Error {}

/** What kind of error it is and where it arose, without its message, which may quote a user's text. */
export function traceOf(error: unknown): string {
  if (error instanceof HelperFailure) return error.message;
  if (!(error instanceof Error)) return typeof error;
  const { name, message, stack = '', code } = error as NodeJS.ErrnoException;
  const frames = stack
    .replace(message, '')
    .split('\n')
    .filter((line) => /^\s+at /.test(line));
  return [[name, code].filter(Boolean).join(' '), ...frames].join('\n');
}

import { flagOf } from './operation.js';

/** A command to paste into a POSIX shell, or null if it would need data that is in no file. */
export function commandLine(
  name: string,
  files: readonly unknown[],
  options: Record<string, unknown> = {},
): string | null {
  const flags = Object.entries(options).filter(([, value]) => value !== undefined && value !== false);
  if ([...files, ...flags.map(([, value]) => value)].some((value) => typeof value === 'object')) return null;
  const words = flags.flatMap(([field, value]) =>
    value === true ? [flagOf(field)] : [flagOf(field), quote(String(value))],
  );
  return ['stilltrue', name, ...files.map((file) => quote(String(file))), ...words].join(' ');
}

function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

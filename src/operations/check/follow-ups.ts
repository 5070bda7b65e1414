import { existsSync } from 'node:fs';
import type { FollowUps } from '../../drift/advice.js';
import { readOptions } from '../../formats/read-options.js';
import { commandLine } from '../command-line.js';
import { type CheckInput, checkInput } from './check-input.js';

/** The commands that a check may suggest next, each with the options that this one was given. */
export function followUps(input: CheckInput): FollowUps {
  const files = [input.old, input.new];
  const { old, new: fresh, report, sample, out, audit, drawn, ...given } = input;
  const defaults: Record<string, unknown> = checkInput.parse({ old: '', new: '' });
  const kept = Object.fromEntries(
    Object.entries(given).filter(([field, value]) => value !== defaults[field]),
  );
  return {
    draw: (size) =>
      commandLine('check', files, {
        ...kept,
        audit: drawn ? undefined : audit,
        sample: size,
        out: unusedName(),
      }),
    audit: () =>
      commandLine('check', files, {
        ...kept,
        drawn: sample ? undefined : drawn,
        audit: (sample ? out : audit) ?? [],
      }),
    retrain: () =>
      commandLine('train', [input.old], {
        ...readOptions.parse(input),
        encoder: input.encoder,
        add: audit ?? input.new,
        out: unusedName('retrained', 'stilltrue'),
      }),
  };
}

function unusedName(stem = 'todo', extension = 'csv'): string {
  let name = `${stem}.${extension}`;
  for (let number = 2; existsSync(name); number++) name = `${stem}-${number}.${extension}`;
  return name;
}

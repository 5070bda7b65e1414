import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { InputError } from '../base/errors.js';
import { checkCommand } from './check-command.js';
import { addCommand, EXIT } from './command.js';
import { evaluateCommand } from './evaluate-command.js';
import { predictCommand } from './predict-command.js';
import { paragraph } from './terminal.js';
import { trainCommand } from './train-command.js';

const { version, description } = createRequire(import.meta.url)('../../package.json');

/** Runs one command line, and returns its exit code. */
export async function runProgram(words: readonly string[]): Promise<number> {
  let exitCode: number = EXIT.ran;
  const setExitCode = (code: number) => {
    exitCode = code;
  };
  const program = new Command('stilltrue')
    .description(description)
    .version(version)
    .exitOverride()
    .showHelpAfterError('Add --help to see how to call it.')
    .addHelpText('after', '\nExample:\n  stilltrue check last-year.csv this-month.csv --report report.html');
  addCommand(program, checkCommand, setExitCode);
  addCommand(program, trainCommand, setExitCode);
  addCommand(program, predictCommand, setExitCode);
  addCommand(program, evaluateCommand, setExitCode);
  try {
    await program.parseAsync(words, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ran : EXIT.badInput;
    if (error instanceof InputError) {
      console.error(process.stderr.isTTY ? paragraph(`error: ${error.message}`) : `error: ${error.message}`);
      return EXIT.badInput;
    }
    console.error('Stilltrue failed, through no fault of your input. Please report this:\n', error);
    return EXIT.ourFailure;
  }
}

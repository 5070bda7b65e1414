import { Command, CommanderError } from 'commander';
import { InputError } from '../base/errors.js';
import { PACKAGE } from '../base/package.js';
import {
  cascadeCommands,
  classifyCommand,
  guidelinesCommands,
  llmCommands,
  ruleCommands,
} from './cascade-commands.js';
import { checkCommand } from './check-command.js';
import { checkLabelsCommand } from './check-labels-command.js';
import { type AddCommand, EXIT } from './command.js';
import {
  exportCommand,
  importCommand,
  initCommand,
  retireCommand,
  sampleCommand,
} from './corpus-commands.js';
import { cardCommand, errorCommands } from './error-commands.js';
import { evaluateCommand } from './evaluate-command.js';
import { gateCommand, promoteCommand, retrainCommand, rollbackCommand } from './gate-commands.js';
import { aspectCommands, itemCommands, spotCheckCommands } from './item-commands.js';
import { addModelCommand, listModelsCommand, saveModelCommand } from './model-commands.js';
import { predictCommand } from './predict-command.js';
import { agreementCommand, labellerCommand, queueCommands, suspectsCommand } from './queue-commands.js';
import {
  alertsCommand,
  routineCommand,
  tasksCommand,
  tokenCommands,
  webhookCommands,
} from './routine-commands.js';
import { mcpCommand, serveCommand } from './serve-commands.js';
import { statusCommand } from './status-command.js';
import { blurbCommands, catalogueCommands } from './taste/catalogue-commands.js';
import { evidenceCommands } from './taste/evidence-commands.js';
import { slateCommands } from './taste/slate-commands.js';
import { paragraph } from './terminal.js';
import { trainCommand } from './train-command.js';
import { classCommands, jobsCommand, logCommand, settingsCommand } from './upkeep-commands.js';

/** Runs one command line, and returns its exit code. */
export async function runProgram(words: readonly string[]): Promise<number> {
  let exitCode: number = EXIT.ran;
  const setExitCode = (code: number) => {
    exitCode = code;
  };
  const program = new Command('stilltrue')
    .description(PACKAGE.description)
    .version(PACKAGE.version)
    .exitOverride()
    .showHelpAfterError('Add --help to see how to call it.')
    .addHelpText('after', '\nExample:\n  stilltrue check last-year.csv this-month.csv --report report.html');
  const add = (parent: Command, ...commands: AddCommand[]) => {
    for (const addCommand of commands) addCommand(parent, setExitCode);
  };
  const group = (name: string, description: string, commands: AddCommand[]) => {
    program.command(name).description(description);
    add(program, ...commands);
  };
  add(
    program.commandsGroup('On files:'),
    checkCommand,
    trainCommand,
    predictCommand,
    evaluateCommand,
    checkLabelsCommand,
  );
  program.commandsGroup('On a workspace:');
  add(
    program,
    initCommand,
    importCommand,
    statusCommand,
    sampleCommand,
    retrainCommand,
    gateCommand,
    promoteCommand,
    rollbackCommand,
  );
  group('model', "Add, list and save a task's versions.", [
    addModelCommand,
    listModelsCommand,
    saveModelCommand,
  ]);
  group('class', "List, add, rename and merge a task's classes.", classCommands);
  group('guidelines', 'Show and set what the classes mean.', guidelinesCommands);
  add(program, settingsCommand, retireCommand, exportCommand, tasksCommand, logCommand, jobsCommand);
  const taste = program
    .commandsGroup('Recommending:')
    .command('taste')
    .description('Recommend, and tell whether recommendations are still right.');
  add(taste.commandsGroup('On files or a catalogue:'), ...slateCommands, ...evidenceCommands);
  add(taste.commandsGroup('On a catalogue:'), ...catalogueCommands);
  taste.command('blurbs').description('Have an LLM write a line on each item.');
  add(taste, ...blurbCommands);
  program.commandsGroup('Labels and errors:');
  group('queue', 'Lease, answer and export texts to label, and rule on disputes.', queueCommands);
  add(program, labellerCommand, agreementCommand, suspectsCommand);
  group('errors', 'Group mistakes by cause into a plan, and confirm the causes.', errorCommands);
  add(program, cardCommand);
  add(program.commandsGroup('In production:'), serveCommand, mcpCommand, classifyCommand, ...cascadeCommands);
  group('llm', 'Set or remove the LLMs that take doubtful texts.', llmCommands);
  group('rule', 'Set or remove the rules that come before the model.', ruleCommands);
  group('item', 'List items, tell what readers think of one, and record pushback.', itemCommands);
  group('aspect', 'Set or remove the aspects that summaries cover.', aspectCommands);
  group('spot-check', "Draw and answer the week's checks of summaries.", spotCheckCommands);
  add(program, routineCommand, alertsCommand);
  group('webhook', 'Add, list, test and remove the addresses that get alerts.', webhookCommands);
  group('token', "Add, list and revoke a server's tokens.", tokenCommands);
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

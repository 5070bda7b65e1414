import type { Command } from 'commander';
import type { z } from 'zod';
import { list } from '../base/words.js';
import { serveOptions } from '../http/serve-options.js';
import { flagOf, parseInput } from '../operations/operation.js';
import type { AddCommand } from './command.js';
import { optionFor } from './flags.js';
import { paragraph, styled } from './terminal.js';

const SIGNALS = ['SIGINT', 'SIGTERM'];

/** Resolves at the first signal. A second one ends the process at once, as usual. */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = () => {
      for (const signal of SIGNALS) process.off(signal, stop);
      resolve();
    };
    for (const signal of SIGNALS) process.on(signal, stop);
  });
}

function declare<Input extends z.ZodObject>(
  command: Command,
  schema: Input,
  examples: string[],
  run: (input: z.output<Input>) => Promise<void>,
): void {
  for (const [field, own] of Object.entries(schema.shape)) command.addOption(optionFor(field, own));
  command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`);
  command.action(() => run(parseInput(schema, command.opts(), flagOf)));
}

export const serveCommand: AddCommand = (program) => {
  const command = program
    .command('serve')
    .description('Serve the workspace over HTTP and MCP, and run its routine.')
    .option('--json', 'Print the address as JSON.');
  const schema = serveOptions.loose();
  declare(
    command,
    schema,
    ['stilltrue serve', 'stilltrue serve --host 0.0.0.0 --port 8080'],
    async ({ json, ...settings }) => {
      const server = await (await import('../http/serve.js')).startServer(settings, true);
      const stopped = stopSignal();
      const { url, tasks, catalogues, hasTokens } = server;
      const what = list([...tasks, ...catalogues], 5) || 'an empty workspace';
      const who = hasTokens ? 'Requests need a token.' : 'Only this machine can call it, and needs no token.';
      console.log(
        json
          ? JSON.stringify({ schemaVersion: 1, url, tasks, catalogues })
          : `Serving ${what} at ${styled('cyan', url)}\n${paragraph(`${who} The reference is at ${url}/docs, and MCP at /mcp.`)}`,
      );
      await stopped;
      await server.close();
    },
  );
};

export const mcpCommand: AddCommand = (program) => {
  const command = program
    .command('mcp')
    .description('Give the workspace to an assistant, as MCP tools on standard input and output.');
  const schema = serveOptions.pick({ workspace: true }).extend({
    allowChanges: serveOptions.shape.allowChanges.describe(
      'Also offer the tools that promote and roll back.',
    ),
  });
  declare(
    command,
    schema,
    ['claude mcp add stilltrue -- stilltrue mcp --workspace "$PWD/.stilltrue"'],
    async (settings) => (await import('../mcp/stdio.js')).mcpOverStdio(settings, stopSignal()),
  );
};

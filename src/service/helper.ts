// A process that runs operations for a server, so that no training or lock ever holds up a request.
import { InputError, type InputErrorCode } from '../base/errors.js';
import type { Progress } from '../base/progress.js';
import { checkOperation } from '../operations/check.js';
import { type ServedName, servedOperation } from '../operations/served.js';
import { OpenWorkspace } from '../operations/workspace/open-workspace.js';
import type { Caller } from './access.js';
import { traceOf } from './trace.js';

export type Errand = ServedName | 'check' | 'storeServed';
export type Order = { id: number; errand: Errand; input: object; caller?: Caller };
export type Report = { id: number } & (
  | { result: unknown }
  | { progress: Progress }
  | { refusal: [code: InputErrorCode, problem: string, nextStep: string] }
  | { failure: string }
);

const PROGRESS_MS = 500;

// Opened on first use, so that checking files makes no workspace.
let opening: Promise<OpenWorkspace> | undefined;

function report(message: Report): void {
  if (process.connected) process.send?.(message);
}

async function run({ id, errand, input, caller }: Order): Promise<unknown> {
  let due = Date.now() + PROGRESS_MS;
  const onProgress = (progress: Progress) => {
    if (Date.now() < due) return;
    due = Date.now() + PROGRESS_MS;
    report({ id, progress });
  };
  if (errand === 'check') return checkOperation.run(input as never, { onProgress });
  opening ??= OpenWorkspace.open(process.argv[2]);
  opening.catch(() => {
    opening = undefined;
  });
  const workspace = await opening;
  return errand === 'storeServed'
    ? workspace.storeServed()
    : servedOperation(errand).run(input as never, { workspace, onProgress, caller });
}

process.on('message', (order: Order) =>
  run(order).then(
    (result = null) => report({ id: order.id, result }),
    (error: unknown) =>
      report({
        id: order.id,
        ...(error instanceof InputError
          ? { refusal: [error.code, error.problem, error.nextStep] }
          : { failure: traceOf(error) }),
      }),
  ),
);

// Ctrl-C reaches the whole group, but it is the server that says when to stop.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('disconnect', async () => {
  await opening?.then((workspace) => workspace.close()).catch(() => {});
  process.exit(0);
});

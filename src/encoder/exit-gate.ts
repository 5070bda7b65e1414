const OPEN = 0;
const IN_USE = 1;
const SHUT = 2;
const MAX_WAIT_MS = 10_000;

/**
 * A worker that is stopped inside the native runtime aborts the whole process, which loses its exit code.
 * So the worker passes a gate to do its work, and an exiting process shuts that gate first.
 */
export type ExitGate = Int32Array;

export function exitGate(): ExitGate {
  return new Int32Array(new SharedArrayBuffer(4));
}

/** Never settles once the gate is shut. One piece of work at a time. */
export async function throughGate<T>(gate: ExitGate, work: () => Promise<T>): Promise<T> {
  if (Atomics.compareExchange(gate, 0, OPEN, IN_USE) === SHUT) return new Promise(() => {});
  try {
    return await work();
  } finally {
    Atomics.store(gate, 0, OPEN);
    Atomics.notify(gate, 0);
  }
}

/** Blocks until the work in hand is done, since an exit handler can't await. */
export function shutGate(gate: ExitGate): void {
  while (Atomics.compareExchange(gate, 0, OPEN, SHUT) === IN_USE) {
    if (Atomics.wait(gate, 0, IN_USE, MAX_WAIT_MS) === 'timed-out') return;
  }
}

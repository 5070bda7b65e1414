import type { RoutineResult } from '../operations/routine.js';
import { OWNER } from './access.js';
import type { Service } from './service.js';

const FIRST_MS = 5000;
const RETRY_MINUTES = 60;

/** Runs the routine again and again, with a pause after each run. Returns the function that ends that. */
export function startSchedule(
  service: Service,
  pauseMs: number,
  onRun: (result: RoutineResult) => void,
): () => void {
  let timer: NodeJS.Timeout | undefined = setTimeout(run, Math.min(FIRST_MS, pauseMs));
  async function run(): Promise<void> {
    try {
      onRun(await service.call('routine', { retryAfter: RETRY_MINUTES }, OWNER));
    } catch (error) {
      if (timer) service.emit('failed', 'the routine', error);
    }

    timer &&= setTimeout(run, pauseMs);
  }
  return () => {
    clearTimeout(timer);
    timer = undefined;
  };
}

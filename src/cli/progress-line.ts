import type { Progress } from '../base/progress.js';
import { count, percent } from '../base/words.js';

// Quick work shows nothing. A terminal redraws one line; a log gets a new one now and then.
const QUIET_MS = 400;
const REDRAW_MS = 100;
const LOG_MS = 5000;

/** Shows progress on standard error. It draws when called, not on a timer, since much of the work blocks. */
export function progressLine(stream = process.stderr): { show(progress: Progress): void; clear(): void } {
  let due = performance.now() + (stream.isTTY ? QUIET_MS : LOG_MS);
  let began = { step: '', at: 0, done: 0 };
  let drawn = false;
  return {
    show(progress) {
      const now = performance.now();
      const isNew = progress.step !== began.step || progress.done < began.done;
      if (isNew) began = { step: progress.step, at: now, done: progress.done };
      if (now < due && !(isNew && drawn)) return;
      const line = `${progress.step}  ${amount(progress)}${timeLeft(progress, progress.done - began.done, now - began.at)}`;
      stream.write(stream.isTTY ? `\r${line.slice(0, (stream.columns || 80) - 1)}\x1b[K` : `${line}\n`);
      drawn = stream.isTTY;
      due = now + (stream.isTTY ? REDRAW_MS : LOG_MS);
    },
    clear() {
      if (drawn) stream.write('\r\x1b[K');
    },
  };
}

function amount({ done, total, unit }: Progress): string {
  if (unit === 'bytes') return `${Math.round(done / 1e6)}${total ? ` of ${Math.round(total / 1e6)}` : ''} MB`;
  if (!total) return count(done, 'row');
  return unit
    ? `${done.toLocaleString('en')} of ${total.toLocaleString('en')} ${unit}`
    : percent(done / total, 0);
}

function timeLeft({ done, total, unit }: Progress, progressed: number, elapsed: number): string {
  if (!total || !unit || elapsed < 2000 || progressed <= 0) return '';
  const seconds = Math.ceil(((total - done) * elapsed) / progressed / 1000);
  return `, about ${seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left`;
}

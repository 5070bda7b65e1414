import { dot } from './vector.js';

/** Returns the value at `point` and writes the slope there into `gradient`. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number | Promise<number>;

const MEMORY = 5;

interface Step {
  move: Float64Array;
  turn: Float64Array;
  curvature: number;
}

/**
 * L-BFGS (Nocedal 1980). Stops when a step gains less than `tolerance` of the value. A point can have a
 * million numbers, so its buffers are reused.
 */
export async function minimise(
  objective: Objective,
  start: Float64Array,
  { steps, tolerance }: { steps: number; tolerance: number },
): Promise<Float64Array> {
  const buffer = () => new Float64Array(start.length);
  const history: Step[] = [];
  const direction = buffer();
  let [point, next, gradient, nextGradient] = [start.slice(), buffer(), buffer(), buffer()];
  let value = await objective(point, gradient);

  for (let step = 0; step < steps; step++) {
    ascent(gradient, history, direction);
    const slope = dot(direction, gradient);
    if (!(slope > 0)) break;
    let nextValue = value;
    for (let length = 1; ; length /= 3) {
      if (length < 1e-6) return point;
      nextValue = await objective(addScaled(point, direction, -length, next), nextGradient);
      if (nextValue <= value - 1e-4 * length * slope) break;
    }
    const oldest = history.length === MEMORY ? history.shift() : undefined;
    const move = addScaled(next, point, -1, oldest?.move ?? buffer());
    const turn = addScaled(nextGradient, gradient, -1, oldest?.turn ?? buffer());
    const curvature = dot(move, turn);
    if (curvature > 0) history.push({ move, turn, curvature });
    const gain = value - nextValue;
    [point, next, gradient, nextGradient, value] = [next, point, nextGradient, gradient, nextValue];
    if (gain <= tolerance * Math.abs(value)) break;
  }
  return point;
}

/** The gradient times the inverse curvature that the history implies. */
function ascent(gradient: Float64Array, history: readonly Step[], direction: Float64Array): void {
  const amounts = new Float64Array(history.length);
  direction.set(gradient);
  for (let i = history.length - 1; i >= 0; i--) {
    amounts[i] = dot(history[i].move, direction) / history[i].curvature;
    addScaled(direction, history[i].turn, -amounts[i], direction);
  }
  const last = history.at(-1);
  const scale = last ? last.curvature / dot(last.turn, last.turn) : 1 / Math.sqrt(dot(gradient, gradient));
  addScaled(direction, direction, scale - 1, direction);
  history.forEach(({ move, turn, curvature }, i) => {
    addScaled(direction, move, amounts[i] - dot(turn, direction) / curvature, direction);
  });
}

function addScaled(
  base: Float64Array,
  addend: Float64Array,
  scale: number,
  into: Float64Array,
): Float64Array {
  for (let i = 0; i < into.length; i++) into[i] = base[i] + scale * addend[i];
  return into;
}

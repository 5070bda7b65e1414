import { dot } from './vector.js';

/** Returns the value at `point` and writes the slope there into `gradient`. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number | Promise<number>;

const MEMORY = 7;

interface Step {
  move: Float64Array;
  turn: Float64Array;
  curvature: number;
}

/** L-BFGS (Nocedal 1980). Stops when a step gains less than `tolerance` of the value. */
export async function minimise(
  objective: Objective,
  start: Float64Array,
  { steps = 100, tolerance = 1e-6 } = {},
): Promise<Float64Array> {
  const history: Step[] = [];
  let point = start;
  let gradient = new Float64Array(start.length);
  let value = await objective(point, gradient);

  for (let step = 0; step < steps; step++) {
    const direction = descent(gradient, history);
    const slope = dot(direction, gradient);
    if (!(slope < 0)) break;
    const nextGradient = new Float64Array(start.length);
    let next = point;
    let nextValue = value;
    for (let length = 1; ; length /= 3) {
      if (length < 1e-6) return point;
      next = addScaled(point.slice(), direction, length);
      nextValue = await objective(next, nextGradient);
      if (nextValue <= value + 1e-4 * length * slope) break;
    }
    const move = addScaled(next.slice(), point, -1);
    const turn = addScaled(nextGradient.slice(), gradient, -1);
    const curvature = dot(move, turn);
    if (curvature > 0) history.push({ move, turn, curvature });
    if (history.length > MEMORY) history.shift();
    const gain = value - nextValue;
    [point, gradient, value] = [next, nextGradient, nextValue];
    if (gain <= tolerance * Math.abs(value)) break;
  }
  return point;
}

function descent(gradient: Float64Array, history: readonly Step[]): Float64Array {
  const residual = gradient.slice();
  const amounts = new Float64Array(history.length);
  for (let i = history.length - 1; i >= 0; i--) {
    amounts[i] = dot(history[i].move, residual) / history[i].curvature;
    addScaled(residual, history[i].turn, -amounts[i]);
  }
  const last = history.at(-1);
  const scale = last ? last.curvature / dot(last.turn, last.turn) : 1 / Math.sqrt(dot(gradient, gradient));
  const direction = addScaled(new Float64Array(gradient.length), residual, -scale);
  history.forEach(({ move, turn, curvature }, i) => {
    addScaled(direction, move, -amounts[i] - dot(turn, direction) / curvature);
  });
  return direction;
}

function addScaled(target: Float64Array, source: Float64Array, scale: number): Float64Array {
  for (let i = 0; i < target.length; i++) target[i] += scale * source[i];
  return target;
}

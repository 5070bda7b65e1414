import { type Matrix, type Multiply, zeros } from '../stats/matrix.js';
import { OnnxGraph } from './onnx-graph.js';
import type { Operand, Runtime } from './runtime.js';

const WINDOW_NUMBERS = 2 ** 18;
const MIN_WINDOW_ROWS = 64;

/**
 * Float32 matrix products on the runtime. Neither runtime reads shared memory, so `a` passes through a
 * window small enough to stay in the processor's cache, and no copy of the whole is ever made.
 */
export async function loadMatrixProduct(runtime: Runtime): Promise<Multiply> {
  function compile(attributes: Record<string, number>) {
    const graph = new OnnxGraph();
    return runtime.compile(graph.toBytes(['a', 'b'], graph.op('Gemm', ['a', 'b'], attributes)));
  }
  const products = {
    none: await compile({}),
    a: await compile({ transA: 1 }),
    b: await compile({ transB: 1 }),
  };
  let window = new Float32Array(0);

  return async (a, b, transpose) => {
    const step = Math.max(MIN_WINDOW_ROWS, Math.floor(WINDOW_NUMBERS / a.columns));
    if (window.length < step * a.columns) window = new Float32Array(step * a.columns);
    const product = zeros(transpose === 'a' ? a.columns : a.rows, transpose === 'b' ? b.rows : b.columns);
    const right = { ...b, values: b.values.slice() };

    for (let from = 0; from < a.rows; from += step) {
      const rows = Math.min(step, a.rows - from);
      window.set(operand(a, from, rows).values);
      const left = operand({ ...a, values: window }, 0, rows);
      if (transpose === 'a') {
        const part = await products.a(left, operand(right, from, rows));
        for (let i = 0; i < part.length; i++) product.values[i] += part[i];
      } else {
        const part = await products[transpose ?? 'none'](left, operand(right, 0, right.rows));
        product.values.set(part, from * product.columns);
      }
    }
    return product;
  };
}

function operand({ columns, values }: Matrix, from: number, rows: number): Operand {
  return { values: values.subarray(from * columns, (from + rows) * columns), shape: [rows, columns] };
}

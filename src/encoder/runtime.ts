import { isMainThread } from 'node:worker_threads';
import type { InferenceSession } from 'onnxruntime-web';

export type RuntimeName = 'native' | 'wasm';

export interface Operand {
  values: Float32Array;
  shape: number[];
}

/** Runs a graph on its inputs, in order, and gives its one output. */
export type RunGraph = (...inputs: Operand[]) => Promise<Float32Array>;

export interface Runtime {
  name: RuntimeName;
  compile(model: Uint8Array): Promise<RunGraph>;
}

export interface RuntimeSettings {
  allowNative: boolean;
  threads: number;
}

type Library = typeof import('onnxruntime-web');

/** Not a literal, so that the package compiles without its optional dependency. */
const NATIVE_PACKAGE: string = 'onnxruntime-node';

export async function loadRuntime({ allowNative, threads }: RuntimeSettings): Promise<Runtime> {
  // It is absent after a failed optional install, and has no binary for some platforms.
  const native: Library | undefined = allowNative
    ? await import(NATIVE_PACKAGE).catch(() => undefined)
    : undefined;
  const library = native ?? (await import('onnxruntime-web'));
  // WebAssembly's own threads slow it badly when the cores are contended.
  if (!native) library.env.wasm.numThreads = 1;

  const options: InferenceSession.SessionOptions = {
    intraOpNumThreads: threads,
    // The graphs come fused.
    graphOptimizationLevel: 'basic',
    // A pattern is kept for each shape, and batches come in hundreds of shapes.
    enableMemPattern: false,
    logSeverityLevel: 3,
    extra: { session: { intra_op: { allow_spinning: '0' } } },
  };
  return {
    name: native ? 'native' : 'wasm',
    async compile(model) {
      const session = await library.InferenceSession.create(model, options);
      return async (...inputs) => {
        const feeds = inputs.map(({ values, shape }, index) => [
          session.inputNames[index],
          new library.Tensor('float32', values, shape),
        ]);
        const outputs = await session.run(Object.fromEntries(feeds));
        return outputs[session.outputNames[0]].data as Float32Array;
      };
    },
  };
}

export const mayRunNative = () => process.env.STILLTRUE_RUNTIME !== 'wasm' && disableNativeTelemetry();

/** Native code sees only the main thread's environment, so from another thread this may fail. */
function disableNativeTelemetry(): boolean {
  if (isMainThread) process.env.ORT_DISABLE_TELEMETRY = '1';
  return process.env.ORT_DISABLE_TELEMETRY === '1';
}

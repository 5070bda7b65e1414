import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../base/errors.js';
import { readEncoderJson } from './bad-encoder.js';
import type { Checkpoint } from './checkpoint.js';
import { OnnxGraph } from './onnx-graph.js';
import type { RunGraph, Runtime } from './runtime.js';
import type { TensorReader } from './safetensors.js';
import { type Affine, tensorFinder } from './weights.js';

/** What `transformers` puts on top of the first token to classify a sequence: two linear maps. */
export interface Head {
  labels: string[];
  hidden: Affine;
  activation: 'Tanh' | 'Relu';
  output: Affine;
}

const ROBERTA = ['classifier.dense', 'Tanh', 'classifier.out_proj'] as const;
const HEADS = {
  bert: ['pooler.dense', 'Tanh', 'classifier'],
  distilbert: ['pre_classifier', 'Relu', 'classifier'],
  roberta: ROBERTA,
  'xlm-roberta': ROBERTA,
} as const;

const config = z.object({
  id2label: z.record(z.string(), z.coerce.string()).nullish(),
  problem_type: z.string().nullish(),
  architectures: z.array(z.string()).nullish(),
});

export function readHead({ source, folder, architecture, weightFiles }: Checkpoint): Head {
  const { id2label, problem_type, architectures } = readEncoderJson(join(folder, 'config.json'), config);
  const [hidden, activation, output] = HEADS[architecture.family];
  const { find, affine, has } = tensorFinder(weightFiles, folder);
  const refuse = (why: string) =>
    new InputError(
      'bad-model',
      `The checkpoint ${source} ${why}.`,
      'Give a sequence classifier that picks one class. To train on top of this one, use --encoder.',
    );
  const isOther = architectures?.some((name) => /For(?!SequenceClassification)[A-Z]/.test(name));
  if (isOther || !has(`${output}.weight`)) throw refuse('has no head for classifying texts');
  const [classes] = find(`${output}.weight`, ['any', architecture.width]).shape;
  if (classes < 2 || problem_type === 'regression') throw refuse('gives a number, not a class');
  if (problem_type === 'multi_label_classification') throw refuse('gives several classes a text');
  return {
    labels: Array.from({ length: classes }, (_, index) => id2label?.[index] ?? `LABEL_${index}`),
    hidden: affine(hidden, architecture.width, architecture.width),
    activation,
    output: affine(output, classes, architecture.width),
  };
}

/** From the last layer's states to logits. */
export function loadHead(
  runtime: Runtime,
  { hidden, activation, output }: Head,
  reader: TensorReader,
): Promise<RunGraph> {
  const graph = new OnnxGraph();
  const linear = (states: string, { weight, bias }: Affine) =>
    graph.op('Gemm', [states, ...[weight, bias].map((own) => graph.constant(reader.whole(own), own.shape))], {
      transB: 1,
    });
  const first = graph.op('Gather', ['states', graph.constant(BigInt64Array.of(0n), [])], { axis: 1 });
  return runtime.compile(
    graph.toBytes(['states'], linear(graph.op(activation, [linear(first, hidden)]), output)),
  );
}

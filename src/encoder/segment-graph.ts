import type { Architecture } from './architecture.js';
import type { Checkpoint } from './checkpoint.js';
import { OnnxGraph } from './onnx-graph.js';
import { quantise } from './quantise.js';
import type { StoredTensor, TensorReader } from './safetensors.js';
import type { Affine, LayerWeights } from './weights.js';

export type Precision = 'int8' | 'float';

/** Token states as bytes, each token with a scale of its own so that no text depends on its batch. */
interface QuantisedStates {
  bytes: string;
  scales: string;
}

/**
 * The ONNX model for layers `from` up to but not including `to`, counted from 0.
 * It takes and gives states of texts by tokens by width; the first segment takes summed embeddings.
 * There is no padding, so the texts of one batch have one length.
 */
export function segmentGraph(
  checkpoint: Checkpoint,
  reader: TensorReader,
  from: number,
  to: number,
  precision: Precision,
): Uint8Array {
  const builder = new SegmentBuilder(checkpoint.architecture, reader, precision);
  let states = from === 0 ? builder.norm('states', checkpoint.weights.embeddingNorm) : 'states';
  for (const layer of checkpoint.weights.layers.slice(from, to)) states = builder.layer(states, layer);
  return builder.graph.toBytes(['states'], states);
}

class SegmentBuilder {
  readonly graph = new OnnxGraph();
  readonly #architecture: Architecture;
  readonly #reader: TensorReader;
  readonly #precision: Precision;
  readonly #byteZero = this.graph.constant(Uint8Array.of(128), []);

  constructor(architecture: Architecture, reader: TensorReader, precision: Precision) {
    this.#precision = precision;
    this.#architecture = architecture;
    this.#reader = reader;
  }

  norm(states: string, { weight, bias }: Affine): string {
    const epsilon = { real: this.#architecture.epsilon };
    return this.graph.op('LayerNormalization', [states, this.#floats(weight), this.#floats(bias)], {
      epsilon,
    });
  }

  layer(states: string, layer: LayerWeights): string {
    const attended = this.#addAndNorm(
      states,
      this.#attend(states, layer),
      layer.attended,
      layer.attentionNorm,
    );
    const expanded = this.#activate(this.#times(attended)(layer.expand), layer.expand);
    return this.#addAndNorm(attended, expanded, layer.contract, layer.outputNorm);
  }

  #attend(states: string, { query, key, value }: LayerWeights): string {
    const parts = [query, key, value];
    const biases = Float32Array.from(parts.flatMap(({ bias }) => [...this.#reader.whole(bias)]));
    const inputs = [...parts.map(this.#times(states)), this.graph.constant(biases)];
    return this.graph.fusedOp('MultiHeadAttention', inputs, { num_heads: this.#architecture.heads });
  }

  #activate(states: string, { bias }: Affine): string {
    const { activation } = this.#architecture;
    const inputs = [states, this.#floats(bias)];
    if (activation === 'relu') return this.graph.op('Relu', [this.graph.op('Add', inputs)]);
    return this.graph.fusedOp(activation === 'gelu' ? 'BiasGelu' : 'FastGelu', inputs);
  }

  #addAndNorm(residual: string, states: string, linear: Affine, norm: Affine): string {
    const product = this.#times(states)(linear);
    // Three plain operators take a fraction of the time of the runtime's SkipLayerNormalization.
    const biased = this.graph.op('Add', [product, this.#floats(linear.bias)]);
    return this.norm(this.graph.op('Add', [biased, residual]), norm);
  }

  /** Multiplies the states by a map's weights. The bias is added by what follows. */
  #times(states: string): (linear: Affine) => string {
    if (this.#precision === 'int8') {
      const quantised = this.#quantise(states);
      return (linear) => this.#product(quantised, linear);
    }
    return ({ weight }) => {
      const matrix = this.graph.op('Transpose', [
        this.graph.constant(this.#reader.whole(weight), weight.shape),
      ]);
      return this.graph.op('MatMul', [states, matrix]);
    };
  }

  #quantise(states: string): QuantisedStates {
    const { graph } = this;
    const highest = graph.op('ReduceMax', [states], { axes: [2] });
    const lowest = graph.op('ReduceMin', [states], { axes: [2] });
    const largest = graph.op('Max', [highest, graph.op('Neg', [lowest]), this.#number(1e-12)]);
    const scales = graph.op('Div', [largest, this.#number(127)]);
    // QuantizeLinear takes scales along one axis only, so texts and tokens are flattened into one.
    const flatScales = graph.op('Reshape', [scales, graph.constant(BigInt64Array.of(-1n))]);
    const zeros = graph.op('Expand', [this.#byteZero, graph.op('Shape', [flatScales])]);
    const tokens = graph.op('Flatten', [states], { axis: 2 });
    const bytes = graph.op('QuantizeLinear', [tokens, flatScales, zeros], { axis: 0 });
    return { bytes: graph.op('Reshape', [bytes, graph.op('Shape', [states])]), scales };
  }

  #product(states: QuantisedStates, { weight }: Affine): string {
    const { graph } = this;
    const [outputs, inputs] = weight.shape;
    const { values, scales } = quantise(this.#reader.whole(weight), outputs, inputs);
    const matrix = graph.constant(values, [inputs, outputs]);
    const operands = [states.bytes, matrix, this.#number(1), graph.constant(scales), this.#byteZero];
    return graph.op('Mul', [graph.fusedOp('MatMulIntegerToFloat', operands), states.scales]);
  }

  #floats(tensor: StoredTensor): string {
    return this.graph.constant(this.#reader.whole(tensor));
  }

  #number(value: number): string {
    return this.graph.constant(Float32Array.of(value), []);
  }
}

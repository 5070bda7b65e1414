import protobuf from 'protobufjs';

/** The few fields of the ONNX format that our graphs use, under the format's field numbers. */
const MODEL = protobuf
  .parse(`
    syntax = "proto2";
    message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
    message Opset { optional string domain = 1; optional int64 version = 2; }
    message Graph {
      repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
      repeated Value inputs = 11; repeated Value outputs = 12;
    }
    message Node {
      repeated string inputs = 1; repeated string outputs = 2; optional string operator = 4;
      repeated Attribute attributes = 5; optional string domain = 7;
    }
    message Attribute {
      optional string name = 1; optional float real = 2; optional int64 whole = 3;
      repeated int64 list = 8; optional int32 kind = 20;
    }
    message Tensor { repeated int64 shape = 1; optional int32 element = 2; optional string name = 8; optional bytes data = 9; }
    message Value { optional string name = 1; optional Type type = 2; }
    message Type { optional TensorType tensor = 1; }
    message TensorType { optional int32 element = 1; }
  `)
  .root.lookupType('Model');

const FLOAT_TENSOR = { tensor: { element: 1 } };
const CONTRIB = 'com.microsoft';

type Attribute = number | number[] | { real: number };
type Numbers = Float32Array | Uint8Array | Int8Array | BigInt64Array;

/** Collects operators and constants, and writes them as an ONNX model. Values are passed around by name. */
export class OnnxGraph {
  readonly #nodes: object[] = [];
  readonly #constants: object[] = [];

  constant(numbers: Numbers, shape: number[] = [numbers.length]): string {
    const name = `constant${this.#constants.length}`;
    const data = new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
    this.#constants.push({ name, shape, element: elementType(numbers), data });
    return name;
  }

  /** Adds a standard operator, and returns the name of its result. */
  op(operator: string, inputs: string[], attributes: Record<string, Attribute> = {}, domain = ''): string {
    const output = `value${this.#nodes.length}`;
    const named = Object.entries(attributes).map(([name, value]) => ({ name, ...attributeFields(value) }));
    this.#nodes.push({ operator, domain, inputs, outputs: [output], attributes: named });
    return output;
  }

  /** Adds one of ONNX Runtime's own fused operators. */
  fusedOp(operator: string, inputs: string[], attributes: Record<string, Attribute> = {}): string {
    return this.op(operator, inputs, attributes, CONTRIB);
  }

  /** The inputs and the output are float32, of any shape. */
  toBytes(inputs: string[], output: string): Uint8Array {
    const graph = {
      name: 'stilltrue',
      nodes: this.#nodes,
      constants: this.#constants,
      inputs: inputs.map((name) => ({ name, type: FLOAT_TENSOR })),
      outputs: [{ name: output, type: FLOAT_TENSOR }],
    };
    const opsets = [
      { domain: '', version: 17 },
      { domain: CONTRIB, version: 1 },
    ];
    return MODEL.encode({ irVersion: 8, opsets, graph }).finish();
  }
}

function elementType(numbers: Numbers): number {
  if (numbers instanceof Float32Array) return 1;
  if (numbers instanceof Uint8Array) return 2;
  return numbers instanceof Int8Array ? 3 : 7;
}

function attributeFields(value: Attribute): object {
  if (typeof value === 'number') return { kind: 2, whole: value };
  return Array.isArray(value) ? { kind: 7, list: value } : { kind: 1, real: value.real };
}

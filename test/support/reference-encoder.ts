import { TINY, TINY_HEADS, type TinyOptions, type TinyTensor } from './tiny-checkpoint.js';

type States = number[][];

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const dot = (a: number[], b: number[]) => sum(a.map((value, i) => value * b[i]));
const add = (a: States, b: States) => a.map((row, token) => row.map((value, i) => value + b[token][i]));
/** Within 0.001 of the exact GELU. */
const gelu = (x: number) => 0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)));

/** Every layer's mean token, side by side. */
export const referenceVector = (...given: Parameters<typeof forward>) => forward(...given).vector;

export const referenceLogits = (...given: Parameters<typeof forward>) => forward(...given).logits();

/** The textbook forward pass of a tiny checkpoint, in doubles. */
function forward(tensors: Map<string, TinyTensor>, ids: number[], options: TinyOptions) {
  const { depth, width, heads } = TINY;
  const values = (name: string) => tensors.get(name)?.values ?? new Array<number>(width).fill(0);
  const row = (name: string, index: number, size = width) =>
    values(name).slice(index * size, (index + 1) * size);

  function linear(states: States, name: string): States {
    return states.map((state) =>
      values(`${name}.bias`).map((bias, i) => bias + dot(row(`${name}.weight`, i, state.length), state)),
    );
  }
  function norm(states: States, name: string): States {
    return states.map((state) => {
      const centred = state.map((value) => value - sum(state) / width);
      const deviation = Math.sqrt(dot(centred, centred) / width);
      return centred.map(
        (value, i) => (value / deviation) * values(`${name}.weight`)[i] + values(`${name}.bias`)[i],
      );
    });
  }
  function attend(states: States, name: string): States {
    const [queries, keys, contents] = ['query', 'key', 'value'].map((part) =>
      linear(states, `${name}.${part}`),
    );
    const size = width / heads;
    return queries.map((query) =>
      Array.from({ length: heads }, (_, head) => {
        const part = (state: number[]) => state.slice(head * size, (head + 1) * size);
        const weights = keys.map((key) => Math.exp(dot(part(query), part(key)) / Math.sqrt(size)));
        return part(query).map(
          (_, i) => sum(contents.map((state, at) => weights[at] * part(state)[i])) / sum(weights),
        );
      }).flat(),
    );
  }

  const firstPosition = options.family?.endsWith('roberta') ? 2 : 0;
  const activate = options.activation === 'relu' ? (x: number) => Math.max(x, 0) : gelu;
  const words = ids.map((id) => row('embeddings.word_embeddings.weight', id));
  const places = ids.map((_, at) => row('embeddings.position_embeddings.weight', firstPosition + at));
  const types = ids.map(() => row('embeddings.token_type_embeddings.weight', 0));
  let states = norm(add(add(words, places), types), 'embeddings.LayerNorm');

  const vector: number[] = [];
  for (let index = 0; index < depth; index++) {
    const layer = `encoder.layer.${index}`;
    const attended = linear(attend(states, `${layer}.attention.self`), `${layer}.attention.output.dense`);
    states = norm(add(states, attended), `${layer}.attention.output.LayerNorm`);
    const expanded = linear(states, `${layer}.intermediate.dense`).map((state) => state.map(activate));
    states = norm(add(states, linear(expanded, `${layer}.output.dense`)), `${layer}.output.LayerNorm`);
    for (let i = 0; i < width; i++) vector.push(sum(states.map((state) => state[i])) / ids.length);
  }
  function logits(): number[] {
    const [hidden, output] = TINY_HEADS[options.family ?? 'bert'];
    const squash = options.family === 'distilbert' ? (x: number) => Math.max(x, 0) : Math.tanh;
    return linear([linear([states[0]], hidden)[0].map(squash)], output)[0];
  }
  return { vector, logits };
}

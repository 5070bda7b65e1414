import { expect, it } from 'vitest';
import reference from '../../test/fixtures/reference-values.json';
import { matrixOf, plainMultiply, uniform } from '../../test/support/synthetic.js';
import { applyBlend, fitBlend } from './blend.js';
import { fitLinearSvm } from './linear-svm.js';
import { fitLogistic } from './logistic.js';
import { normaliseRows } from './matrix.js';
import { indices, seededRandom } from './random.js';
import { asSparse } from './sparse.js';
import { whitening } from './whitening.js';

const points = matrixOf(reference.points);
const labels = Int32Array.from(reference.labels);
const worstGap = (a, b) => Math.max(...Array.from(a, (value: number, at) => Math.abs(value - b[at])));

it("finds the weights of scikit-learn's linear SVM", () => {
  const signs = Int8Array.from(labels, (label) => (label === 0 ? 1 : -1));
  const problem = {
    features: asSparse(points),
    rows: indices(40),
    signs,
    costs: new Float32Array(40).fill(0.5),
  };
  expect(worstGap(fitLinearSvm(problem, new Float32Array(40), seededRandom(1)), reference.svm)).toBeLessThan(
    0.05,
  );
});

it("finds the weights of scikit-learn's logistic regression, whatever is fitted beside it", async () => {
  const problem = { features: points, labels, classes: 3, multiply: plainMultiply };
  const { values } = await fitLogistic(
    problem,
    [new Uint8Array(40).fill(1, 20), new Uint8Array(40)],
    [3, 0.5],
  );
  expect(
    worstGap(
      values.filter((_, at) => at % 6 >= 3),
      reference.logistic,
    ),
  ).toBeLessThan(0.03);
});

it('whitens a kernel to the identity', async () => {
  const draw = uniform(1);
  const rows = normaliseRows(
    matrixOf(Array.from({ length: 150 }, () => Array.from({ length: 300 }, () => draw() - 0.4))),
  );
  const kernel = await plainMultiply(rows, rows, 'b');
  const whiten = await whitening(kernel, 1e-7, plainMultiply);
  const { values } = await plainMultiply(whiten, await plainMultiply(kernel, whiten), 'a');
  expect(
    worstGap(
      values,
      values.map((_, at) => Number(at % 151 === 0)),
    ),
  ).toBeLessThan(1e-3);
});

it('blends an overconfident model and a useless one into the true chances', async () => {
  const draw = uniform(2);
  const chances = Array.from({ length: 4000 }, draw);
  const truth = Int32Array.from(chances, (chance) => Number(draw() < chance));
  const overconfident = matrixOf(chances.map((chance) => [0, 3 * Math.log(chance / (1 - chance)) + 1]));
  const logits = [overconfident, matrixOf(chances.map(() => [draw(), draw()]))];
  const { values } = applyBlend(await fitBlend(logits, truth, indices(4000)), logits);
  expect(
    worstGap(
      values.filter((_, at) => at % 2),
      chances,
    ),
  ).toBeLessThan(0.06);
});

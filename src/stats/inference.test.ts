import fc from 'fast-check';
import { expect, it } from 'vitest';
import reference from '../../test/fixtures/reference-values.json';
import { GroupEvidence } from './group-evidence.js';
import { KeyIndex } from './key-index.js';
import { largest } from './nearest.js';
import { jointPValue, permute } from './permutation-test.js';
import { difference, wilson } from './proportion.js';
import { indices, seededRandom } from './random.js';
import { columnCounts, fromColumns } from './sparse.js';

const near = (values: number[]) => values.map((value) => expect.closeTo(value, 9));

it("gives statsmodels' Wilson and Newcombe intervals", () => {
  const [one, gap] = [wilson(0.85, 200), difference(wilson(0.9, 500), wilson(0.8, 200))];
  expect([one.low, one.high]).toEqual(near(reference.wilson));
  expect([gap.low, gap.high]).toEqual(near(reference.newcombe));
});

it("gives half of SciPy's G statistic, signed", () => {
  expect(new GroupEvidence(Int32Array.of(50), 300, 100).of(0, 30)).toBeCloseTo(reference.g / 2, 9);
  expect(new GroupEvidence(Int32Array.of(50), 300, 200).of(0, 20)).toBeCloseTo(-reference.g / 2, 9);
});

it('gives a joint p-value that holds its level when nothing differs', () => {
  const pValues = Array.from({ length: 400 }, (_, seed) => {
    const random = seededRandom(seed);
    const groups = fromColumns(
      90,
      Array.from({ length: 12 }, () => indices(90).filter(() => random(3) === 0)),
    );
    const evidence = new GroupEvidence(columnCounts(groups), 90, 30);
    const statistics = {
      strongest: (counts) => evidence.strongest(counts),
      first: (counts) => evidence.of(0, counts[0]),
    };
    return jointPValue(
      Object.values(permute(groups, new Uint8Array(90).fill(1, 60), 99, random, statistics)),
    );
  });
  const rejected = pValues.filter((p) => p <= 0.1).length / 400;
  expect(rejected).toBeGreaterThan(0.04);
  expect(rejected).toBeLessThan(0.135);
});

it('numbers keys as a Map would', () => {
  const keys = fc.array(fc.oneof(fc.integer(), fc.integer({ min: -3, max: 3 })), {
    maxLength: 2000,
    size: 'max',
  });
  const property = fc.property(keys, (list) => {
    const [index, distinct] = [KeyIndex.of(list), [...new Set(list)]];
    expect([...index.keys()]).toEqual(distinct);
    expect(distinct.map((key) => index.find(key))).toEqual(distinct.map((_, at) => at));
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

it('finds the largest cosines as sorting would', () => {
  const property = fc.property(
    fc.float32Array({ min: -1, max: 1, noNaN: true }),
    fc.nat(12),
    (cosines, count) => {
      const sorted = indices(cosines.length).sort((a, b) => cosines[b] - cosines[a] || a - b);
      expect(largest(cosines, count)).toEqual(sorted.subarray(0, count));
    },
  );
  fc.assert(property, { seed: 1 });
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { BOX_WIDTH, layOutChain } from "./layout";

const HEIGHT = 56;

// Each job needs some of those before it.
const chains = fc
  .array(fc.uniqueArray(fc.nat(30), { maxLength: 3 }), { minLength: 1, maxLength: 25 })
  .map((jobs) => jobs.map((needs, job) => needs.filter((need) => need < job)));

test("boxes lie inside the drawing and apart, and each need has its line", () => {
  fc.assert(
    fc.property(chains, (needs) => {
      const { width, height, boxes, edges } = layOutChain(needs, HEIGHT);
      const outside = boxes.filter(
        ({ x, y }) => Math.min(x, width - x) < BOX_WIDTH / 2 - 1 || Math.min(y, height - y) < HEIGHT / 2 - 1,
      );
      const overlapping = boxes.filter((a) =>
        boxes.some((b) => a !== b && Math.abs(a.x - b.x) < BOX_WIDTH && Math.abs(a.y - b.y) < HEIGHT),
      );
      expect({ outside, overlapping }).toEqual({ outside: [], overlapping: [] });
      expect(edges.filter(({ path }) => /^M[\d.,CL -]+$/.test(path))).toHaveLength(needs.flat().length);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("a short chain runs down the page, and a wide fan lies on its side", () => {
  const [extract, , load] = layOutChain([[], [], [0, 1]], HEIGHT).boxes;
  expect(load.y).toBeGreaterThan(extract.y);
  expect(layOutChain([[], ...Array(39).fill([0])], HEIGHT).width).toBeLessThan(3 * BOX_WIDTH);
});

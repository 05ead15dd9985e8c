import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut } from "./layout";

const WIDTH = 200;

const layOutNeeds = (needs) => layOut({ boxWidth: WIDTH, boxes: needs.map((each) => ({ needs: each, height: 56 })) });

// Each box needs some of those before it.
const graphs = fc
  .array(fc.tuple(fc.uniqueArray(fc.nat(30), { maxLength: 3 }), fc.integer({ min: 40, max: 160 })), {
    minLength: 1,
    maxLength: 25,
  })
  .map((boxes) => boxes.map(([needs, height], at) => ({ needs: needs.filter((need) => need < at), height })));

test("boxes lie inside the drawing and apart, and each need has its line", () => {
  fc.assert(
    fc.property(graphs, (given) => {
      const { width, height, boxes: middles, edges } = layOut({ boxWidth: WIDTH, boxes: given });
      const boxes = middles.map((middle, at) => ({ ...middle, half: given[at].height / 2 }));
      const outside = boxes.filter(
        ({ x, y, half }) => Math.min(x, width - x) < WIDTH / 2 - 1 || Math.min(y, height - y) < half - 1,
      );
      const overlapping = boxes.filter((a) =>
        boxes.some((b) => a !== b && Math.abs(a.x - b.x) < WIDTH && Math.abs(a.y - b.y) < a.half + b.half),
      );
      expect({ outside, overlapping }).toEqual({ outside: [], overlapping: [] });
      const drawn = edges.filter(({ path }) => /^M[\d.,CL -]+$/.test(path));
      expect(drawn).toHaveLength(given.flatMap(({ needs }) => needs).length);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("a short chain runs down the page, and a wide fan lies on its side", () => {
  const [extract, , load] = layOutNeeds([[], [], [0, 1]]).boxes;
  expect(load.y).toBeGreaterThan(extract.y);
  expect(layOutNeeds([[], ...Array(39).fill([0])]).width).toBeLessThan(3 * WIDTH);
});

test("too many lines, or too many long ones, are not laid out", () => {
  expect(layOutNeeds([[], ...Array(301).fill([0])])).toBeNull();
  expect(layOutNeeds(Array.from({ length: 60 }, (_, at) => (at < 2 ? [0].slice(0, at) : [0, at - 1])))).toBeNull();
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { withUpstream } from "@/lib/rules/decision/stage-graph";
import { boxesOf } from "./boxes";

const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const drawn = (stages, lookOf = () => "") =>
  boxesOf(stages, lookOf).boxes.map((box) => [
    box.stages.length > 1 ? box.stages.length : box.stages[0].name,
    box.needs,
  ]);

test("a diamond that is listed in any order has a box for each stage, and no line that another implies", () => {
  const stages = [
    { name: "report", needs: ["left", "right", "extract"] },
    { name: "extract", needs: [] },
    { name: "left" },
    { name: "right", needs: ["extract"] },
  ];
  expect(drawn(stages)).toEqual([
    ["extract", []],
    ["left", [0]],
    ["right", [0]],
    ["report", [1, 2]],
  ]);
});

test("in a wide fan, the stage that failed stands apart from those that finished", () => {
  const loads = many(198, (at) => ({ name: `load ${at}`, needs: ["extract"] }));
  const stages = [{ name: "extract" }, ...loads, { name: "report", needs: loads.map(({ name }) => name) }];
  const lookOf = ({ name }) => (name === "load 77" ? "failed" : "finished");
  expect(drawn(stages, lookOf)).toEqual([
    ["extract", []],
    [197, [0]],
    ["load 77", [0]],
    ["report", [1, 2]],
  ]);
  expect(boxesOf(stages, lookOf).isRough).toBe(false);
});

test("a few lines side by side keep their boxes, and many are drawn roughly, which is said", () => {
  const lines = (count) => many(count, (at) => [{ name: `get ${at}`, needs: [] }, { name: `put ${at}` }]).flat();
  expect(boxesOf(lines(6), () => "")).toMatchObject({ boxes: { length: 12 }, isRough: false });
  expect(boxesOf(lines(100), () => "")).toMatchObject({ boxes: { length: 2 }, isRough: true });
});

const graphs = fc
  .array(fc.tuple(fc.uniqueArray(fc.nat(40), { maxLength: 3 }), fc.nat(2)), {
    minLength: 1,
    maxLength: 80,
    size: "max",
  })
  .map((stages) =>
    stages.map(([needs, look], at) => ({ name: `${at}`, needs: needs.filter((need) => need < at).map(String), look })),
  );

test("each stage is in one box, with stages that look the same, and the lines lead to all that it needs", () => {
  fc.assert(
    fc.property(graphs, (stages) => {
      const { boxes } = boxesOf(stages, ({ look }) => String(look));
      expect(boxes.flatMap((box) => box.stages).toSorted((a, b) => a.name - b.name)).toEqual(stages);
      const reached = [];
      for (const box of boxes) {
        const names = new Set([...box.stages.map(({ name }) => name), ...box.needs.flatMap((at) => [...reached[at]])]);
        reached.push(names);
        expect(new Set(box.stages.map(({ look }) => look)).size).toBe(1);
        const needed = withUpstream(
          stages,
          box.stages.map(({ name }) => name),
        );
        expect(needed.filter((name) => !names.has(name))).toEqual([]);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { loadConfig } from "./load-config";
import { sameStages, withMarksOf } from "./stage-lists";

const folder = mkdtempSync(path.join(tmpdir(), "resumegate-needs-"));
afterAll(() => rmSync(folder, { recursive: true }));

function load(needs: { left?: string; right?: string }, more = "") {
  const line = (given?: string) => (given === undefined ? "# none" : `needs: ${given}`);
  const file = path.join(folder, "resumegate.yaml");
  writeFileSync(
    file,
    `jobs:
  fork:
    stages:
      - { name: fetch, kind: input, run: x }
      - name: left
        ${line(needs.left)}
        kind: save
        run: x
      - name: right
        ${line(needs.right)}
        kind: save
        run: x
${more}`,
  );
  return loadConfig(file).jobs[0]!;
}

const stagesOf = (needs: Parameters<typeof load>[0]) => load(needs).definition.stages!;

test("the server is told what a graph's stages need, and nothing more of a line that spells it out", () => {
  expect(stagesOf({ right: "[fetch]" }).map(({ needs }) => needs)).toEqual([undefined, undefined, ["fetch"]]);
  expect(stagesOf({ left: "[取得]", right: "[left]" })).toStrictEqual(stagesOf({}));
  expect(load({}, "    stagesAtOnce: 2").definition).not.toHaveProperty("stagesAtOnce");
});

test("two lists are the same only if each stage needs the same", () => {
  expect(sameStages(stagesOf({ right: "[fetch]" }), stagesOf({ left: "[fetch]", right: "[取得, fetch]" }))).toBe(true);
  expect(sameStages(stagesOf({ right: "[fetch]" }), stagesOf({}))).toBe(false);
});

test("the file decides what a stage needs, and the server's list whether it is safe to repeat", () => {
  const onServer = stagesOf({ right: "[]" }).map((stage) => ({ ...stage, repeatSafe: "same_result" as const }));
  expect(withMarksOf(onServer, stagesOf({}))[2]).toEqual({ name: "right", kind: "save", repeatSafe: "same_result" });
});

test.each([
  [{ right: "[fecth]" }, "", /line 10: .*"right" needs "fecth", but there is no stage/],
  [{ right: "[right]" }, "", /line 10: .*circle: right → right/],
  [{ left: "[right]" }, "", /line 6: .*circle: left → right → left.*give it needs: \[\]/],
  [{ right: "fetch" }, "", /line 10: .*Give a list of stages' names/],
  [{ right: "" }, "", /line 10: .*Give a list of stages' names/],
  [{}, "    stagesAtOnce: 0", /line 13: .*whole number from 1 to 100/],
  [{}, "    stagesAtOnce: 1.5", /line 13: .*whole number from 1 to 100/],
])("%o %s is refused with its line and cause", (needs, more, message) => {
  expect(() => load(needs, more)).toThrow(message);
});

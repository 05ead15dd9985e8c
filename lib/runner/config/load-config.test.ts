import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { findJob, loadConfig } from "./load-config";

const folder = mkdtempSync(path.join(tmpdir(), "resumegate-config-"));
const file = path.join(folder, "resumegate.yaml");
afterAll(() => rmSync(folder, { recursive: true }));

function load(content: string | Buffer) {
  writeFileSync(file, content);
  return loadConfig(file);
}

const GOOD = `jobs:
  日次集計:
    graceSeconds: 60
    stages:
      - name: fetch
        kind: input
        run: ./fetch.sh
`;

test("the definition for the server holds no command", () => {
  const job = findJob(load(GOOD), "日次集計");
  expect(job.definition).toEqual({ graceSeconds: 60, stages: [{ name: "fetch", kind: "input" }] });
  expect(job.stages[0]?.run).toBe("./fetch.sh");
});

test("folders are relative to the file", () => {
  const [job] = load(`stateDirectory: state\n${GOOD}    directory: scripts\n`).jobs;
  expect(job).toMatchObject({ directory: path.join(folder, "scripts"), stateDirectory: path.join(folder, "state") });
});

test("a second job can take over the first one's settings", () => {
  const config = load(`${GOOD.replace("日次集計:", "first: &first")}  second:\n    <<: *first\n    graceSeconds: 5\n`);
  expect(findJob(config, "second").definition).toMatchObject({ graceSeconds: 5, stages: [{ name: "fetch" }] });
});

test.each([
  ["a byte order mark and CRLF", Buffer.from(`\uFEFF${GOOD.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", Buffer.from(`\uFEFF${GOOD}`, "utf16le")],
])("a file saved with %s reads the same", (_, bytes) => {
  expect(findJob(load(bytes), "日次集計").stages).toEqual([{ name: "fetch", kind: "input", run: "./fetch.sh" }]);
});

test.each([
  ["an empty file", "", /line 1: Give "jobs:"/],
  ["a tab", GOOD.replace("    grace", "\tgrace"), /line 3: Tabs are not allowed/],
  ["a key given twice", `${GOOD}    graceSeconds: 5\n`, /line 8: Map keys must be unique/],
  ["a cron line without quotes", `${GOOD}    schedule:\n      cron: */5\n`, /line 9: \*\/5 has no anchor/],
  ["a misspelt setting", GOOD.replace("run:", "rnu:"), /line 7: jobs.日次集計.stages.0.rnu: There is no such setting/],
  ["no command", GOOD.replace(/ +run.*\n/, ""), /line 5: .*stages.0.run: Give a command/],
  ["an empty command", GOOD.replace("./fetch.sh", "[]"), /line 7: .*Give a command/],
  ["a command that YAML reads as true", GOOD.replace("./fetch.sh", "true"), /line 7: .*Give a command/],
  ["an unknown kind", GOOD.replace("input", "output"), /line 6: .*kind: Give one of: input, compute/],
  ["a negative grace", GOOD.replace("60", "-1"), /line 3: .*graceSeconds/],
  ["a stage named twice", `${GOOD}      - { name: 取得, kind: save, run: x }\n`, /line 8: .*same name/],
  ["a stage that calls itself safe", `${GOOD}        repeatSafe: read_only\n`, /line 8: .*A person sets this/],
  ["a variable of the runner's", `${GOOD}    env:\n      RESUMEGATE_PERIOD: x\n`, /line 9: .*are the runner's/],
  ["a number as a variable", `${GOOD}    env:\n      MONTH: 01\n`, /line 9: .*in quotes/],
  ["a job named ..", GOOD.replace("日次集計", ".."), /line 2: .*cannot be named/],
  ["Shift JIS", Buffer.from([0x93, 0xfa, 0x3a]), /not UTF-8/],
])("%s is refused with its place and cause", (_, content, message) => {
  expect(() => load(content)).toThrow(message);
});

test("a job that the file lacks is refused with those that it has", () => {
  expect(() => findJob(load(GOOD), "weekly")).toThrow('has no job "weekly". It has: 日次集計.');
});

import { expect, test } from "vitest";
import { lookAlikes, matchJobs } from "./match-jobs";
import type { RunJob } from "./replies";
import { scheduleOf } from "./schedule-of";
import { apiRootOf } from "./settings";
import { workflowFileReply } from "./workflow-file";

const read = (text: string) => workflowFileReply.parse({ content: Buffer.from(text).toString("base64") });
const jobsIn = (jobs: string) => read(`on: push\njobs:\n${jobs.replace(/^/gm, "  ")}`).jobs;
const NOW = Date.parse("2026-10-02T00:00:00Z");

test.each([
  ["https://github.com", "https://api.github.com"],
  ["https://api.github.com", "https://api.github.com"],
  ["https://acme.ghe.com", "https://api.acme.ghe.com"],
  ["https://git.example.com:8443/api/v3", "https://git.example.com:8443/api/v3"],
  ["https://github.com.example.com", "https://github.com.example.com/api/v3"],
])("the API of %s is at %s", (url, root) => expect(apiRootOf(url)).toBe(root));

test("a job's needs are read in each of their forms, and through anchors", () => {
  expect(jobsIn("Build: {}\ntest: &after { needs: build }\nlint: *after\nship: { needs: [test, lint] }")).toMatchObject(
    [{ name: "Build", needs: [] }, { needs: ["Build"] }, { needs: ["Build"] }, { needs: ["test", "lint"] }],
  );
});

test.each(["a: { needs: b }", "a: { needs: b }\nb: { needs: a }", "a: [", "a: 1", "{}"])("%j gives no stages", (jobs) =>
  expect(jobsIn(jobs)).toBeNull(),
);

test("a scheduled workflow that cannot be read still counts as scheduled", () => {
  expect(read("on:\n  schedule:\n    - cron: *\n")).toMatchObject({ isScheduled: true, jobs: null });
});

test.each([
  ["run-name: ${{ inputs.resumegate_request }}", "", ["resumegate_request"]],
  ["run-name: ${{ inputs.resumegate_request }}", "mode: { required: true, default: all }", ["resumegate_request"]],
  ["run-name: ${{ inputs.resumegate_request }}", "mode: { required: true }", null],
  ["run-name: ${{ inputs.resumegate_request }} ${{ github.event.schedule }}", "", null],
  ["run-name: Nightly", "", null],
])("with %j and the input %j, a run is started with %j", (head, input, inputs) => {
  const file = read(
    `${head}\non:\n  workflow_dispatch:\n    inputs:\n      resumegate_request:\n      ${input}\njobs: { a: {} }`,
  );
  expect(file.startInputs).toEqual(inputs);
});

test.each([
  [[{ cron: "17 3 * * *" }], "17 3 * * *", "UTC"],
  [[{ cron: "30 5 * * MON-FRI", timezone: "Asia/Tokyo" }], "30 5 * * MON-FRI", "Asia/Tokyo"],
  [[{ cron: "30 5 * * 1,3" }, { cron: "30 5,17 * * 2,4" }], "30 5 * * 1,3; 30 5,17 * * 2,4", "UTC"],
  [[{ cron: "0 7 1-7 * 1" }], "0 7 1-7 * 1", "UTC"],
  [[{ cron: "7/10 0 * * 1/2" }], "7/10 0 * * 1-6/2", "UTC"],
])("%j is a schedule", (crons, cron, timeZone) => {
  expect(scheduleOf(crons, NOW)).toEqual({ schedule: { cron, timeZone } });
});

test.each([
  [[{ cron: "0 3 * * *" }, { cron: "0 4 * * *", timezone: "Asia/Tokyo" }], "different time zones"],
  [[{ cron: "0 * * * *" }, { cron: "0 0 * * *" }], "in the same minute"],
  [[{ cron: "0 0 13 * *" }, { cron: "0 0 * 6 5" }], "in the same minute"],
  [[{ cron: "*/2 * * * *" }], "less than 5 minutes"],
  [[{ cron: "0 0 */2 * 1" }], "does not document"],
  [[{ cron: "0 0 L * *" }], "does not document"],
  [[{ cron: "@daily" }], "does not document"],
  [[{ cron: "0 0 * * *", timezone: "Mars/Olympus" }], "Mars/Olympus"],
  [Array.from({ length: 24 }, (_, hour) => ({ cron: `0 ${hour} * * *` })), "200 characters"],
  [[], "no longer has a schedule"],
])("%j is not guessed at", (crons, cause) => {
  expect(scheduleOf(crons, NOW)).toMatchObject({ schedule: null, warning: { text: expect.stringContaining(cause) } });
});

const LONG = "x".repeat(120);
const matrix = (values: string) => `strategy: { matrix: ${values} }`;

test.each<[string, string[], string[] | null]>([
  ["a: { name: Build }\nb: { name: Build docs }", ["Build docs", "Build"], ["b", "a"]],
  [`a: { ${matrix("{ n: [1, 2] }")} }\nb: { name: a (3) }`, ["a (1)", "a (2)", "a (3)"], ["a", "a", "b"]],
  [`a: { uses: ./x.yml, ${matrix("{ n: [1] }")} }\nb: { uses: ./x.yml }`, ["a (1) / x", "b / x (2)"], ["a", "b"]],
  ["a: { name: 'Deploy ${{ inputs.to }}' }\nb: {}", ["Deploy", "b"], ["a", "b"]],
  ["a: { name: 'On ${{ matrix.os }}', strategy: '${{ x }}' }", ["On ${{ matrix.os }}"], ["a"]],
  [
    `a: { name: ${LONG} }\nb: { ${matrix("{}")} }`,
    [`${LONG.slice(0, 97)}...`, `b (${LONG.slice(0, 94)}...`],
    ["a", "b"],
  ],
  [
    `a: { name: 'Test \${{ matrix.os }}', ${matrix("{ os: [linux] }")} }\n` +
      `b: { name: '\${{ matrix.task.name }}', ${matrix("{ include: [{ task: { name: Test docs } }] }")} }`,
    ["Test linux", "Test docs"],
    ["a", "b"],
  ],
  ["a: { name: 'Test ${{ x }}' }\nb: { name: '${{ y }}' }", ["Test linux", "Lint"], null],
  ["a: { name: Same }\nb: { name: Same }", ["Same", "Same"], null],
  ["a: {}\nb: {}", ["a"], null],
  ["a: {}", ["a", "stranger"], null],
])("in %j, the jobs %j are the stages %j", (jobs, names, stages) => {
  const fileJobs = jobsIn(jobs)!;
  const matched = matchJobs(
    fileJobs,
    names.map((name) => ({ name }) as RunJob),
    true,
  );
  const stageOf = (name: string) => [...matched!].find(([, listed]) => listed.some((job) => job.name === name))?.[0];
  expect(matched && names.map(stageOf)).toEqual(stages);
  expect(lookAlikes(fileJobs)).toEqual(!stages && jobs.includes("name") ? ["a", "b"] : undefined);
});

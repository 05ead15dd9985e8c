import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { configSchema } from "@/lib/runner/config/config-schema";
import {
  WHOLE_COMMAND,
  changedConfigSnippet,
  configSnippet,
  crontabSnippet,
  runnerSnippet,
  wrapSnippet,
} from "./snippets";

const NAMES = ["daily-report", "it's $(echo x) `echo y` $HOME", 'a "b" \\n; c', "日次集計/東京", "* ~ #1: {x}", "true"];

test.each(NAMES)("a shell hands the runner %s as it is", (name) => {
  const script = `resumegate() { printf %s "$2"; }\n${runnerSnippet("run", name)}`;
  expect(execFileSync("sh", ["-c", script], { encoding: "utf8" })).toBe(name);
});

test.each([...NAMES, "100%", String.raw`a\%b`])("cron hands the runner %s as it is", (name) => {
  const cron = "0 9 * * *";
  const line = crontabSnippet(
    { name, schedule: { cron, timeZone: "Asia/Tokyo" }, stages: [{ name, kind: "save" }] },
    cron,
    "http://host",
    "token",
  )
    .split("\n")
    .at(-1);
  // As cron does: a bare % ends the command, and a backslash before one is dropped.
  const command = line
    .slice(cron.length)
    .replace(/\\(.)|%.*/g, (all, next) => (!next ? "" : next === "%" ? next : all));
  const printed = execFileSync("sh", ["-c", `resumegate() { printf '%s|' "$@"; }\n${command}`], { encoding: "utf8" });
  expect(printed).toBe(
    `run|--job|${name}|--cron|${cron}|--time-zone|Asia/Tokyo|--stage|${name}:save|--|./your-job.sh|`,
  );
});

test.each(NAMES)("the line and the file name %s as a needed job", (name) => {
  const job = { name: "load", schedule: null, period: { unit: "slot", offset: 0 }, stages: [WHOLE_COMMAND] };
  const needing = { ...job, needs: [name, "b"], waitSeconds: 0 };
  const script = `resumegate() { printf '%s|' "$@"; }\n${wrapSnippet(needing)}`;
  expect(execFileSync("sh", ["-c", script], { encoding: "utf8" })).toBe(
    `run|--job|load|--needs|${name}|--needs|b|--wait|0|--|./your-job.sh|`,
  );
  const { jobs } = configSchema.parse(parse(changedConfigSnippet(needing)));
  expect(jobs.load).toMatchObject({ needs: [name, "b"], waitSeconds: 0 });
});

test("a name that looks like an option is marked as a name", () => {
  expect(runnerSnippet("run", "--help")).toBe("resumegate run -- --help");
});

test.each(NAMES)("the runner reads the file for %s", (name) => {
  const config = configSchema.parse(parse(configSnippet(name, [{ name, kind: "save" }])));
  expect(config.jobs[name].stages).toMatchObject([{ name, kind: "save" }]);
});

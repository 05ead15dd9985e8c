import { copyFileSync, mkdirSync, readFileSync, readdirSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { agentOutput, hermesHome, hermesTime } from "@/e2e/support/hermes-home";
import { MOST_OUTPUT_LENGTH } from "@/lib/protocol/hermes/sync-schema";
import { readTables } from "./read-database";
import { readOutput, readResponse } from "./read-output";
import { readProfile } from "./read-profile";

function newHome(options?: Parameters<typeof hermesHome>[0]) {
  const home = hermesHome(options);
  onTestFinished(home.remove);
  return { ...home, file: join(home.path, "cron/executions.db"), read: () => read(home.path) };
}

const read = async (home: string) => (await readProfile({ name: "default", home }, {}))!;

test("rows that are only in the log are seen, and no file appears beside a ledger", async () => {
  const home = newHome();
  const { id } = home.attempt(home.job(), "completed");
  const copy = join(home.path, "copy");
  mkdirSync(join(copy, "cron"), { recursive: true });
  const names = ["executions.db", "executions.db-wal", "jobs.json"];
  for (const name of names) copyFileSync(join(home.path, "cron", name), join(copy, "cron", name));
  expect(readFileSync(join(copy, "cron/executions.db")).includes(id)).toBe(false);

  expect((await read(copy)).attempts).toMatchObject([{ attempt: { id } }]);
  expect(readdirSync(join(copy, "cron")).sort()).toEqual(names);
});

test("a copy made across a checkpoint is made again, and one that never holds still is an error", async () => {
  const home = newHome();
  const job = home.job();
  home.attempt(job, "completed");
  const torn = (times: number) => (file: string) => {
    const main = readFileSync(file);
    if (times-- > 0) {
      home.attempt(job, "completed");
      home.ledger.pragma("wal_checkpoint(TRUNCATE)");
    }
    return [main, readFileSync(`${file}-wal`), null];
  };
  expect((await readTables(home.file, ["executions"], torn(1))).executions?.rows).toHaveLength(2);
  await expect(readTables(home.file, ["executions"], torn(Infinity))).rejects.toThrow("changed during every attempt");
});

test("a ledger that is cut short, of another shape, or missing is said to be so", async () => {
  const home = newHome();
  home.attempt(home.job({ last_run_at: hermesTime(Date.now()) }), "completed");
  home.ledger.exec("ALTER TABLE executions RENAME status TO phase");
  await expect(home.read()).rejects.toThrow("has no column status. It is from a version of Hermes");
  home.ledger.close();
  truncateSync(home.file, 5000);
  await expect(home.read()).rejects.toThrow("executions.db cannot be read");
  rmSync(home.file);
  await expect(home.read()).rejects.toThrow("from version 0.19.0 on");
});

test("new columns are passed over, and an unreadable row or notepad is a fault that hides no other", async () => {
  const home = newHome();
  const job = home.job();
  home.ledger.exec("ALTER TABLE executions ADD later_on BLOB");
  home.attempt(job, "completed", { later_on: Buffer.from("x") });
  home.attempt(job, "claimed", { claimed_at: "yesterday" });
  home.write("cron/notepad.db", "not a database, but long enough to be taken for the start of one");
  const { attempts, jobs, faults } = await home.read();
  expect([attempts.length, jobs[0]!.notepad]).toEqual([1, null]);
  expect(faults).toEqual([
    expect.stringContaining("1 of the rows"),
    expect.stringContaining("notepad.db cannot be read"),
  ]);
});

test.each([
  '[{"id": "a", "name": "x"}]',
  '\uFEFF{"jobs": {"a": {"name": "x"}}}',
  '{"a": {"name": "x"}, "updated_at": "2026"}',
  '{"jobs": [{"id": "a", "name": "x", "prompt": "two\nlines"}]}',
])("jobs.json may be %j", async (content) => {
  const home = newHome();
  home.write("cron/jobs.json", content);
  expect((await home.read()).jobs).toMatchObject([{ id: "a", name: "x", paused: false }]);
});

test("a job that has had all of its runs is not paused", async () => {
  const home = newHome();
  home.job({ enabled: false, state: "completed" });
  expect((await home.read()).jobs).toMatchObject([{ paused: false, schedule: null }]);
});

test("outputs are matched by time across a clock change, and a crash takes no other's", async () => {
  const home = newHome();
  const job = home.job();
  const at = (time: string) => Date.parse(`2026-11-01T${time}Z`);
  const first = home.attempt(job, "completed", { at: at("05:40"), offset: -4, output: "a" });
  home.attempt(job, "unknown", { at: at("06:05"), offset: -5, finished_at: hermesTime(at("09:00"), -5) });
  const third = home.attempt(job, "failed", { at: at("06:20"), offset: -5, output: "b" });
  const diedDelivering = home.attempt(job, "running", { at: at("07:20"), offset: -5, output: "c" });
  const files = (await home.read()).attempts.map(({ outputFile }) => outputFile);
  expect(files).toEqual([first.file, null, third.file, diedDelivering.file]);
});

const script = (rest: string) => `# Cron Job: x\n\n**Job ID:** a\n**Mode:** no_agent (script)\n${rest}\n`;

test.each([
  [agentOutput("x", "3 items"), "3 items", false],
  [agentOutput("x", "[SILENT]"), "[SILENT]", true],
  [agentOutput("x", "I did not say [SILENT] today."), "I did not say [SILENT] today.", false],
  [script("**Status:** silent (empty output)"), "", true],
  [script("**Status:** script failed\n\nexit 3"), "exit 3", false],
  [script("\n---\n\nusage\n## Response\n41%"), "usage\n## Response\n41%", false],
  [
    "# Cron Job: x (FAILED)\n\n**Job ID:** a\n\n## Prompt\n\n[SILENT]\n\n## Error\n\n```\nHTTP 429\n```\n",
    "HTTP 429",
    false,
  ],
])("the response of output %#", (content, text, silent) => {
  expect(readResponse(content)).toEqual({ text, silent });
});

test("a long output is masked and cut", () => {
  const home = newHome();
  const { file } = home.attempt(home.job(), "completed", {
    output: `password=hunter2hunter2\n${"行\n".repeat(50_000)}`,
  });
  const { text, cut } = readOutput(home.path, file)!;
  expect([text.length, cut, text.includes("hunter2")]).toEqual([MOST_OUTPUT_LENGTH, true, false]);
});

test("a ticker with no heartbeat, or whose ticks all fail, is a fault", async () => {
  const home = newHome();
  home.job();
  expect((await home.read()).faults).toEqual([]);
  home.write("cron/ticker_last_success", String(Date.now() / 1000 - 900));
  expect((await home.read()).faults).toEqual([expect.stringContaining("every tick since")]);
  rmSync(join(home.path, "cron/ticker_heartbeat"));
  expect((await home.read()).faults).toEqual([expect.stringContaining("no heartbeat")]);
});

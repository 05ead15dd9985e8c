import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { loadConfig } from "@/lib/runner/config/load-config";
import { folderName } from "@/lib/runner/config/names";
import { newRunId } from "@/lib/runner/stages/run-plan";
import { openPeriodFolder } from "@/lib/runner/state/period-folder";
import { identityOf, markProcess } from "@/lib/runner/state/process-markers";
import { appendLine } from "@/lib/runner/system/files";
import { groupIsAlive, signalGroup } from "@/lib/runner/system/process-group";
import { probePeriod } from "./probe-period";

/** A job in a folder of its own, with one run of `period` on the server's record. */
function stopped({ save = {}, period = "2026-10-02", ...settings }: Record<string, any> = {}) {
  const directory = mkdtempSync(path.join(tmpdir(), "resumegate-probes-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  const at = (name: string) => path.join(directory, name);
  const stages = [
    { name: "fetch", kind: "input", run: "exit 1" },
    { name: "save", kind: "save", run: "exit 1", ...save },
  ];
  writeFileSync(at("resumegate.yaml"), JSON.stringify({ jobs: { job: { stages, ...settings } } }));
  const job = loadConfig(at("resumegate.yaml")).jobs[0];
  const [folder, runId] = [openPeriodFolder(job, period), newRunId()];
  const host = { env: { PATH: process.env.PATH, RESUMEGATE_TOKEN: "secret" }, signal: new AbortController().signal };

  return {
    at,
    folder,
    runId,
    said: (stage: string, facts: object) =>
      appendLine(path.join(folder.reports, `${runId}-${folderName(stage)}.jsonl`), facts),
    async look(probe: string, request = {}) {
      const findings = await probePeriod(host, job, { period, dueAt: null, runs: [{ runId }], ...request } as any);
      return findings.filter((finding) => finding.probe === probe);
    },
  };
}

/** A process group, as a stage is. */
function startGroup(line: string, env = {}) {
  const child = spawn("/bin/sh", ["-c", line], {
    detached: true,
    stdio: "ignore",
    env: { PATH: process.env.PATH, ...env },
  });
  const pid = child.pid!;
  const end = async () => {
    if (groupIsAlive(pid)) signalGroup(pid, "SIGKILL");
    await expect.poll(() => groupIsAlive(pid)).toBe(false);
  };
  onTestFinished(end);
  return { pid, end, leaderExited: once(child, "exit") };
}

describe("process", () => {
  test("a stage is found while any of its group lives, and absent after", async () => {
    const { folder, runId, look } = stopped();
    const { pid, end, leaderExited } = startGroup("sleep 600 &");
    markProcess(folder, { runId, stage: "save", pid });
    await leaderExited;
    expect(await look("process")).toMatchObject([{ runId, result: "found", pids: [pid] }]);
    await end();
    expect(await look("process")).toMatchObject([{ runId, result: "absent" }]);
  });

  test.runIf(process.platform === "linux")("a child that no marker names is found by its run's ID", async () => {
    const { folder, runId, look } = stopped();
    markProcess(folder, { runId, pid: process.pid, ended: true });
    const { pid, end } = startGroup("sleep 600; exit", { RESUMEGATE_RUN_ID: runId, RESUMEGATE_STAGE: "save" });
    expect(await look("process")).toMatchObject([
      { result: "found", detail: expect.stringContaining(`save (${pid})`) },
    ]);
    await end();
    expect(await look("process")).toMatchObject([{ result: "absent" }]);
  });

  test.runIf(process.platform === "linux").each([
    ["the same process", {}, "found"],
    ["a later process with its ID", { startTime: "1" }, "absent"],
    ["its ID after a reboot", { boot: "earlier" }, "absent"],
    ["another host's", { boot: "other", host: "elsewhere" }, "cannot_tell"],
    ["another container's", { pidSpace: "pid:[1]" }, "cannot_tell"],
  ])("%s", async (_, change, result) => {
    const { folder, runId, look } = stopped();
    appendLine(path.join(folder.running, `${runId}.jsonl`), { runId, ...identityOf(process.pid), ...change });
    expect(await look("process")).toMatchObject([{ result }]);
  });

  test("a run that left no trace here is not taken for ended", async () => {
    const { look } = stopped();
    expect([await look("process"), await look("process", { runs: [] })]).toMatchObject(
      Array(2).fill([{ result: "cannot_tell" }]),
    );
  });
});

describe("input", () => {
  const inputFile = "in/$RESUMEGATE_PERIOD.csv";

  test("gives time, size and rows, and tells when the file has changed since the run read it", async () => {
    const { at, said, look } = stopped({ inputFile });
    const [file, modifiedAt] = [at("in/2026-10-02.csv"), "2026-10-03T00:00:00.000Z"];
    mkdirSync(at("in"));
    writeFileSync(file, "order,yen\n1,2\n3,4");
    utimesSync(file, new Date(modifiedAt), new Date(modifiedAt));
    said("fetch", { input: { modifiedAt } });
    expect(await look("input")).toMatchObject([{ result: "found", location: file, modifiedAt, bytes: 17, rows: 2 }]);
    writeFileSync(file, "order,yen\n");
    expect(await look("input")).toMatchObject([{ result: "differs", rows: 0 }]);
  });

  test.each<[string, string, (file: string) => unknown]>([
    ["its folder holds other files", "absent", (file) => writeFileSync(`${file}.old`, "")],
    ["its folder is empty", "cannot_tell", () => undefined],
    ["its folder is missing", "cannot_tell", (file) => rmSync(path.dirname(file), { recursive: true })],
    ["it is a broken link", "cannot_tell", (file) => symlinkSync("nowhere", file)],
    ["it is a link to itself", "cannot_tell", (file) => symlinkSync(file, file)],
    ["it is a pipe", "cannot_tell", (file) => execFileSync("mkfifo", [file])],
  ])("where %s: %s", async (_, result, arrange) => {
    const { at, look } = stopped({ inputFile });
    mkdirSync(at("in"));
    arrange(at("in/2026-10-02.csv"));
    expect(await look("input")).toMatchObject([{ result }]);
  });

  test("a period cannot lead it out of the input's folder", async () => {
    const { at, look } = stopped({ inputFile, period: "../private" });
    writeFileSync(at("private.csv"), "a\nb\n");
    expect(await look("input")).toMatchObject([{ probe: "input", result: "cannot_tell", detail: expect.any(String) }]);
  });
});

describe("artifact", () => {
  const sha256 = createHash("sha256").update("whole").digest("hex");

  test("is compared with the recorded hash", async () => {
    const { at, said, look } = stopped();
    said("save", { artifact: { location: at("out.csv"), sha256 } });
    expect(await look("artifact")).toMatchObject([{ stage: "save", result: "absent" }]);
    writeFileSync(at("out.csv"), "who");
    expect(await look("artifact")).toMatchObject([{ result: "differs", bytes: 3 }]);
    writeFileSync(at("out.csv"), "whole");
    expect(await look("artifact")).toMatchObject([{ result: "found", sha256 }]);
  });

  test("with no hash, an empty or older file proves nothing", async () => {
    const { at, said, look } = stopped();
    said("save", { artifact: { location: at("out.csv") } });
    writeFileSync(at("out.csv"), "");
    expect(await look("artifact")).toMatchObject([{ result: "cannot_tell" }]);
    writeFileSync(at("out.csv"), "whole");
    expect(await look("artifact")).toMatchObject([{ result: "found" }]);
    utimesSync(at("out.csv"), 1000, 1000);
    expect(await look("artifact")).toMatchObject([{ result: "cannot_tell" }]);
  });

  test.each(["s3://bucket/out.csv", "upload-17"])("%s is not called absent", async (location) => {
    const { said, look } = stopped();
    said("save", { artifact: { location } });
    expect(await look("artifact")).toMatchObject([{ result: "cannot_tell" }]);
  });

  test("a location that only the server names is not read", async () => {
    const { at, runId, look } = stopped();
    const runs = [{ runId, artifact: { location: at("resumegate.yaml") }, input: { id: at("resumegate.yaml") } }];
    expect([await look("artifact", { runs }), await look("input", { runs })]).toEqual([[], []]);
  });
});

describe("check", () => {
  test.each([
    ["echo first; echo It is there.", "found", /^It is there\.$/],
    ["echo No such row.; exit 3", "absent", /^No such row\.$/],
    ["exit 1", "cannot_tell", /code 1/],
    ["no-such-program", "cannot_tell", /code 127/],
    [["./no-such-program"], "cannot_tell", /could not be started/],
    ["kill -9 $$", "cannot_tell", /SIGKILL/],
  ])("%s: %s", async (check, result, detail) => {
    expect(await stopped({ save: { check } }).look("check")).toMatchObject([
      { probe: "check", stage: "save", result, detail: expect.stringMatching(detail) },
    ]);
  });

  test("one that is ended at its time limit cannot tell, whatever it exits with", async () => {
    const { look } = stopped({ save: { check: "trap 'exit 3' TERM; sleep 600 & wait", timeoutSeconds: 0.3 } });
    expect(await look("check")).toMatchObject([
      { result: "cannot_tell", detail: expect.stringContaining("timed out") },
    ]);
  });

  test("it gets the period as text, and no token", async () => {
    const period = `$(exit 3) "a" ../b`;
    const { look } = stopped({ period, save: { check: 'echo "$RESUMEGATE_PERIOD${RESUMEGATE_TOKEN}"' } });
    expect(await look("check")).toMatchObject([{ result: "found", detail: period }]);
  });
});

test("host_up needs a slot, and nothing shows whether this host was up in 2001", async () => {
  const { look } = stopped();
  expect(await look("host_up")).toEqual([]);
  expect(await look("host_up", { dueAt: "2001-01-01T00:00:00Z" })).toMatchObject([{ result: "cannot_tell" }]);
});

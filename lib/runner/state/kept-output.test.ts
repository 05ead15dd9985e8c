import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { keepOutput, latestKeptOutput, readKeptOutput } from "./kept-output";
import { jobFolder, openPeriodFolder } from "./period-folder";

test("a job that keeps failing keeps its latest hundred outputs, and older ones while their periods have a folder", () => {
  const job = { name: "poller", stateDirectory: mkdtempSync(path.join(tmpdir(), "kept-output-")) };
  onTestFinished(() => rmSync(job.stateDirectory, { recursive: true }));
  openPeriodFolder(job, "open");
  keepOutput(job, { period: "open", runId: "0", text: "still needed" });
  for (let run = 1; run <= 200; run++) keepOutput(job, { period: "p", runId: `${run}`, text: `error ${run}` });
  expect(readdirSync(path.join(jobFolder(job), "output"))).toHaveLength(100);
  expect([readKeptOutput(job, "p", "1"), readKeptOutput(job, "p", "200")]).toEqual([null, "error 200"]);
  expect([readKeptOutput(job, "open", "0"), latestKeptOutput(job, "open")?.runId]).toEqual(["still needed", "0"]);
});

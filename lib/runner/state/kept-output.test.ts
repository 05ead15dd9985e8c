import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { keepOutput, readKeptOutput } from "./kept-output";
import { jobFolder } from "./period-folder";

test("a job that keeps failing keeps only its latest hundred outputs", () => {
  const job = { name: "poller", stateDirectory: mkdtempSync(path.join(tmpdir(), "kept-output-")) };
  onTestFinished(() => rmSync(job.stateDirectory, { recursive: true }));
  for (let run = 1; run <= 200; run++) keepOutput(job, { period: "p", runId: `${run}`, text: `error ${run}` });
  expect(readdirSync(path.join(jobFolder(job), "output"))).toHaveLength(100);
  expect([readKeptOutput(job, "p", "1"), readKeptOutput(job, "p", "200")]).toEqual([null, "error 200"]);
});

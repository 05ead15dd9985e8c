import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { EXAMPLE_JOB, startExample } from "@/lib/entry/demo/try-example";
import { countResults } from "../support/example-counts";
import { onCall } from "../support/example-on-call";
import { startServer } from "../support/server";

test("the example runs once however often it is started, and can be resumed after a restart", async () => {
  const server = await startServer();
  const folder = mkdtempSync(path.join(tmpdir(), "resumegate-example-"));
  onTestFinished(async () => {
    await server.stop();
    rmSync(folder, { recursive: true });
  });

  await expect(startExample({ url: server.url, token: "wrong", folder })).rejects.toThrow("does not accept");
  const options = { url: server.url, token: await server.jobToken([EXAMPLE_JOB]), folder };
  const [first, second] = await Promise.all([startExample(options), startExample(options)]);
  await second.stop();
  const third = await startExample(options);
  expect([second.period, third.period]).toEqual([first.period, first.period]);

  const person = onCall(server.api, EXAMPLE_JOB, first.period);
  const { runs, reason } = await person.decision();
  expect([runs.length, reason]).toEqual([1, "delivery_unknown"]);
  expect(await server.ok("GET", `/jobs/${EXAMPLE_JOB}`)).toMatchObject({ schedule: null, agent: { online: true } });

  await person.resume({ "done:notify": "no" });
  await expect.poll(person.verdict).toBe("ok/verified");
  expect(countResults(folder, EXAMPLE_JOB, first.period)).toEqual({ files: 1, messages: 1 });
  await third.stop();
});

import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { TOKEN, checkoutWithBatchbox, startBatchbox } from "../support/batchbox";
import { testClock } from "../support/clock";
import { startServer } from "../support/server";
import { periodOf, periodsOf } from "../support/stops";

test("a connector that is one folder and one registry line takes a stop to green", async () => {
  const checkout = await checkoutWithBatchbox();
  onTestFinished(() => rmSync(checkout, { recursive: true }));
  const clock = testClock();
  const server = await startServer({ bin: join(checkout, "bin/resumegate.js"), clock });
  onTestFinished(server.stop);
  const batchbox = await startBatchbox(clock.now);
  onTestFinished(batchbox.stop);

  // Its settings are tried, and its secret is neither shown nor sent to another address.
  const body = { name: "accounts", url: batchbox.url, token: TOKEN };
  const refused = await server.api("POST", "/batchbox", { body: { ...body, token: "wrong" } });
  expect([refused.status, refused.json.detail]).toEqual([400, expect.stringContaining("Batchbox answered HTTP 401.")]);
  const path = `/batchbox/${(await server.ok("POST", "/batchbox", { body })).id}`;
  expect((await server.ok("GET", path)).settings).toEqual({ url: batchbox.url });
  const moved = await server.api("PATCH", path, { body: { url: `${batchbox.url}/other` } });
  expect(moved.json.errors).toMatchObject([{ path: "token" }]);

  await expect.poll(async () => (await server.ok("GET", path)).status).toBe("ok");
  expect(await server.ok("POST", "/jobs/invoices/confirm")).toMatchObject({ resumeWay: "batchbox" });

  // Nobody asks for this reading: it comes when the next one is due.
  batchbox.addRun({ day: "2026-10-02", state: "failed" });
  await clock.skip(30);
  await expect
    .poll(() => periodsOf(server, "invoices"))
    .toMatchObject([{ period: "2026-10-02", reason: "partial_write" }]);

  const stop = periodOf(server, "invoices", "2026-10-02");
  const resume = () => stop.post("/resumes", { fromStage: "post" });
  expect((await resume()).json.code).toBe("gate_closed");
  const unbooked = await stop.answer({ not_running: "yes", "done:book": "no", "done:post": "no" });
  expect(unbooked.gate).toMatchObject({ action: "locked", blockers: [{ code: "only_failed_stage" }] });
  expect((await stop.answer({ "done:book": "yes" })).gate).toMatchObject({ action: "resume", fromStage: "post" });

  await Promise.all([resume(), resume()]);
  await expect.poll(stop.verdict).toBe("ok/reported");
  expect((await stop.decision()).orders).toMatchObject([{ via: "batchbox", status: "finished", runId: "run-2" }]);
  expect(batchbox.retried).toEqual(["run-1"]);
  expect(batchbox.asked).toContain(1);

  // A job that the readings leave out may have runs that are not known, however well its source is.
  batchbox.addRun({ day: "2026-10-03", state: "failed" });
  await server.ok("POST", `${path}/sync`);
  batchbox.batches.splice(0, 1, { id: "b2", name: "other", steps: ["post"] });
  await clock.skip(301);
  expect(await server.ok("POST", `${path}/sync`)).toMatchObject({ status: "ok" });
  const { gate } = await periodOf(server, "invoices", "2026-10-03").decision();
  expect(gate.blockers).toMatchObject([{ code: "source_down" }]);
  expect(server.output()).not.toContain(TOKEN);
});

import { expect, onTestFinished, test, vi } from "vitest";
import { read } from "@/lib/platform/database/database";
import { hermesHome, startSync } from "../support/hermes-home";
import { newN8n } from "../support/n8n-source";
import { besideServer, sweepUpTo } from "../support/retention";
import { newJob, periodOf, timedOut, useServer } from "../support/stops";

const server = useServer();
const storedEvidence = async () => JSON.stringify(await besideServer(server, () => read().sourceEvidence.findMany()));

async function syncedHome(outputs: Record<string, string>) {
  const home = hermesHome();
  onTestFinished(home.remove);
  const periods = Object.entries(outputs).map(([output, delivery_outcome]) => {
    const job = home.job();
    return periodOf(server, job.name, home.attempt(job, "completed", { output, delivery_outcome }).id);
  });
  const sync = async () => startSync(server, await server.jobToken(), home.path).ended;
  await sync();
  return { periods, sync };
}

test("a source's words go with their run's records, and the next sync does not bring them back", async () => {
  const { sync } = await syncedHome({ "settled words": "delivered", "open words": "failed" });
  const closed = await (await newN8n(server)).run({ fails: "Save" });
  await closed.post("/closures", { as: "by_hand" });
  const kept = async () => {
    const stored = await storedEvidence();
    return ["settled words", "Service unavailable", "open words"].filter((words) => stored.includes(words));
  };
  expect(await kept()).toHaveLength(3);

  // SQLite turns this process away while the server stores a reading of n8n.
  await vi.waitFor(() => besideServer(server, () => sweepUpTo(Date.now() + 1)), { timeout: 30_000 });
  expect((await sync()).said).toContain("new records 0");
  expect(await kept()).toEqual(["open words"]);
});

test("blanking a record takes its source's words too", async () => {
  const { periods, sync } = await syncedHome({ "slipped in": "failed" });
  const [{ id }] = await periods[0]!.records();
  await server.ok("POST", `/records/${id}/blank`);
  await sync();
  expect(await storedEvidence()).not.toContain("slipped in");
  expect(await periods[0]!.verdict()).toBe("saved_not_notified/delivery_unknown");
});

test("blanking covers a record's addresses, references and notepad", async () => {
  const stop = await newJob(server);
  const secret = "opensesame";
  const effects = [{ state: "unknown", ref: secret }];
  await stop.record({
    ...timedOut(),
    input: { id: secret },
    artifact: { location: secret },
    effects,
    notepad: { a: secret },
  });
  await server.ok("POST", `/records/${(await stop.records())[0].id}/blank`);
  expect(JSON.stringify([await stop.records(), (await stop.decision()).runs])).not.toContain(secret);
});

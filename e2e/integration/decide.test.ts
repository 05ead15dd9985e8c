import { beforeAll, expect, test } from "vitest";
import { jobHost, says } from "../support/example-job-host";
import { customers, mailer, runningBatch } from "../support/reported-batch";
import { useSharedServer } from "../support/shared-server";
import { ago, newStop, periodOf } from "../support/stops";
import { typedCommand } from "../support/typed-command";

const server = useSharedServer();
const UNSENT = ["y", "y", "n", "y"];
let token: string;
beforeAll(async () => void ({ token } = await server.person("responder", "Aoi")));

type Stop = Awaited<ReturnType<typeof newStop>>;

function decide(stop: Stop, env = {}) {
  return typedCommand(["decide", stop.key.job], { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: token, ...env });
}

async function hostFinds(stop: Stop, finding: object) {
  const asked = { agent: "host", jobs: [stop.key.job], probes: true, waitSeconds: 0 };
  const [{ version, round }] = (await server.ok("POST", "/orders/wait", { body: asked })).probes;
  await server.ok("POST", "/probes", { body: { ...stop.key, version, round, agent: "host", findings: [finding] } });
}

test("a person sees the findings, answers, and orders the resume under their own name", async () => {
  const stop = await newStop(server, { resume: { via: "agent" } });
  await hostFinds(stop, { probe: "check", stage: "notify", result: "absent", detail: "0 messages" });
  const { code, output } = await decide(stop).finish(...UNSENT, "resume", "Not in the chat.");
  expect(output).toMatch(
    /\[3\/\d\].*inspection command: certainly absent, notify, 0 messages.*external operations: notify/s,
  );
  expect(code).toBe(0);
  expect((await stop.decision()).orders).toMatchObject([{ fromStage: "notify", by: { name: "Aoi" } }]);
});

test("it has a real agent check again, and the resume that it orders sends once", async () => {
  const host = jobHost(server.url, await server.jobToken());
  const run = `test -e repaired && echo message >> sent && ${says({ effect: { state: "confirmed" } })}`;
  const check = "cat history; test -e sent || exit 3";
  host.configure({ digest: { resume: { via: "agent" }, stages: [{ name: "notify", kind: "external", run, check }] } });
  const stop = periodOf(server, "digest", "May");
  await host.run(["run", "digest", "--period", "May"]);
  await host.startAgent();
  await expect.poll(async () => (await stop.decision()).probes.reports).toHaveLength(1);

  host.write("repaired");
  host.write("history", "The history is empty.");
  const terminal = decide(stop);
  const { code, output } = await terminal.finish("y", "c", "n", "y", "resume", "Not in the chat.");
  expect({ code, output }).toEqual({
    code: 0,
    output: expect.stringMatching(/inspect the host again.*The history is empty/s),
  });
  await expect.poll(stop.verdict).toMatch(/^ok/);
  expect(host.lines("sent")).toEqual(["message"]);
});

test("one yes too many orders nothing, and the answers are kept for next time", async () => {
  const stop = await newStop(server);
  expect((await decide(stop).finish(...UNSENT, "y", "y")).code).toBe(2);
  expect(await stop.decision()).toMatchObject({ orders: [], gate: { action: "resume" } });
  expect((await decide(stop).finish("", "", "", "", "resume", "Looked.")).output).toMatch(/resumegate resume \S+/);
});

test("a finding that contradicts an answer keeps the resume locked", async () => {
  const stop = await newStop(server, { resume: { via: "agent" } });
  await hostFinds(stop, { probe: "check", stage: "notify", result: "found" });
  const { code, output } = await decide(stop).finish(...UNSENT, "resume", "Looked.");
  expect(output).toContain("contradicts the checklist");
  expect([code, (await stop.decision()).orders]).toEqual([2, []]);
});

test("facts that arrive before the confirmation refuse the resume", async () => {
  const stop = await newStop(server);
  const terminal = decide(stop);
  terminal.type(...UNSENT);
  await terminal.asks('Type "resume"');
  await stop.record({ lastSeenAt: ago(1), input: { rows: 3 } });
  const { code, output } = await terminal.finish("resume", "Looked.", ...UNSENT, "resume", "Looked.");
  expect(output).toContain('Type "again"');
  expect([code, (await stop.decision()).orders]).toEqual([2, []]);
});

test("what was all done is closed, in Japanese too, and what cannot be told is handed off", async () => {
  const [done, unknown] = [await newStop(server), await newStop(server)];
  const japanese = await decide(done, { LANG: "ja_JP.UTF-8" }).finish("ｙ", "はい", "y", "close", "届いていた");
  expect(japanese).toEqual({ code: 0, output: expect.stringContaining("完了済みとしてクローズしました") });
  expect((await done.decision()).closure).toMatchObject({ as: "done", reason: "届いていた" });

  await server.person("lead");
  const handedOff = await decide(unknown).finish("y", "y", "u", "y", "1", "hand off", "The history is back.");
  expect(handedOff).toMatchObject({ code: 0 });
  expect((await unknown.decision()).handoffs).toMatchObject([{ condition: "The history is back." }]);
});

test("a job token and a viewer are refused before any question", async () => {
  const stop = await newStop(server);
  for (const RESUMEGATE_TOKEN of [await server.jobToken(), (await server.person("viewer")).token]) {
    const refused = await decide(stop, { RESUMEGATE_TOKEN }).finish(...UNSENT, "resume", "Looked.");
    expect(refused).toEqual({
      code: 1,
      output: expect.stringMatching(/^resumegate: (Only a person|You are a viewer)/),
    });
  }
});

test("text from a job, a probe or a person cannot steer the terminal", async () => {
  const text = (source: string) => `${source}\u202e\u001b[2J\u009b1A\r\u0007\u001b.`;
  const stop = await newStop(server, { resume: { via: "agent" }, checks: [{ id: "a", question: text("check") }] });
  await stop.record({ lastSeenAt: ago(1), reason: text("reason") });
  await hostFinds(stop, { probe: "check", stage: "notify", result: "absent", detail: text("probe") });
  const { output } = await decide(stop).finish(...UNSENT);
  for (const source of ["check", "reason", "probe"]) expect(output).toContain(`${source}\\u202e`);
  expect(output.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
});

test("hundreds of items in doubt are answered by pasting those that arrived, and then all at once", async () => {
  const batch = await runningBatch(server, 100, 500);
  await batch.stop(101, 400);
  const pasted = ["i", ...customers(100, 103), "nobody@example.com", ""];
  const { code, output } = await decide(batch).finish(
    "y",
    "y",
    ...pasted,
    "all n",
    "y",
    "y",
    "resume",
    "Read the log.",
  );
  expect(output).toMatch(
    /100 sent, 300 in doubt, 100 not tried.*\[2\/4\].*customer120@example.com\n +…and 280 more.*not one of the choices.*Answered Yes: 3\..*left as they were: 1 \(customer100@.*Not in this list: 1 \(nobody@.*for all 297.*Continue with 397 in “mail”, and skip 103/s,
  );
  expect(code).toBe(0);
  expect(await batch.decision()).toMatchObject({ state: "resuming", items: [{ done: 103, inDoubt: 0, toTry: 397 }] });
});

test("items that have been put back in the list count among those that a resume sends", async () => {
  const batch = await runningBatch(server, 1, 20);
  await batch.stop(2);
  await server.ok("POST", "/items/changes", {
    body: { ...batch.key, runId: "b", from: 0, changes: [...mailer.lists(15), ...mailer.ends()] },
  });
  const { output } = await decide(batch).finish("y", "y", "n", "y", "y", "resume", "They are back.");
  expect(output).toContain("Continue with 18 in “mail”, and skip 2");
});

test("items are answered one by one, the answers are kept, and Can't tell or Partly leads to a hand-off", async () => {
  const batch = await runningBatch(server, 1, 20);
  await batch.stop(2, 3);
  const first = await decide(batch).finish("y", "e", "y", "u", "y", "y");
  expect(first.output).toMatch(/Could not be checked: the items in doubt in “mail”.*leave these items out/s);
  const second = await decide(batch).finish("", "e", "", "n", "", "", "resume", "Found the log.");
  expect(second.output).toMatch(/customer2@example.com +\(Aoi answered: Yes.*Continue with 18 in “mail”, and skip 2/s);
  expect(second.code).toBe(0);

  const stop = await newStop(server);
  await decide(stop).finish("p", "y", "y", "p", "y");
  expect((await stop.decision()).gate.handOffCauses).toEqual([{ code: "partly", item: "done:notify" }]);
});

test("the list of stops says which of them stand for many periods", async () => {
  const since = new Date(Date.now() - 50 * 3_600_000).toISOString();
  await server.ok("PUT", "/jobs/long-outage", { body: { schedule: { cron: "*/10 * * * *", timeZone: "UTC" }, since } });
  const terminal = typedCommand(["decide", "long-outage"], { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: token });
  expect((await terminal.finish("q")).output).toMatch(/T23:50\+00:00 .*the last of 144 such periods from \S+T00:00/);
});

import { beforeAll, expect, test } from "vitest";
import { jobHost, says } from "../support/example-job-host";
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
  expect(output).toMatch(/\[3\/\d\].*its check: certainly absent, notify, 0 messages.*Sends out: notify/s);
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
  const sitting = decide(stop);
  const { code, output } = await sitting.finish("y", "c", "n", "y", "resume", "Not in the chat.");
  expect({ code, output }).toEqual({ code: 0, output: expect.stringMatching(/look again.*The history is empty/s) });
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
  const sitting = decide(stop);
  sitting.type(...UNSENT);
  await sitting.asks('Type "resume"');
  await stop.record({ lastSeenAt: ago(1), input: { rows: 3 } });
  const { code, output } = await sitting.finish("resume", "Looked.", ...UNSENT, "resume", "Looked.");
  expect(output).toContain('Type "again"');
  expect([code, (await stop.decision()).orders]).toEqual([2, []]);
});

test("what was all done is closed, in Japanese too, and what cannot be told is handed off", async () => {
  const [done, unknown] = [await newStop(server), await newStop(server)];
  const japanese = await decide(done, { LANG: "ja_JP.UTF-8" }).finish("ｙ", "はい", "y", "close", "届いていた");
  expect(japanese).toEqual({ code: 0, output: expect.stringContaining("完了済みとして閉じました") });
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
    expect(refused).toEqual({ code: 1, output: expect.stringMatching(/^resumegate: (Only a person|Deciding needs)/) });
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

import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { read } from "@/lib/platform/database/database";
import { connectAssistant, newAssistant } from "../support/assistant";
import { command, newPlace } from "../support/backups";
import { testClock } from "../support/clock";
import { besideServer, sweepUpTo } from "../support/retention";
import { ago, newJob, newStop, periodOf, useServer } from "../support/stops";

const clock = testClock();
const server = useServer({ clock });

type Stop = Awaited<ReturnType<typeof newStop>>;

const texts = async (stop: Stop) => (await stop.decision()).findings.map(({ text }: any) => text);
const audited = async (stop: Stop) =>
  (await server.ok("GET", "/audit", { query: { ...stop.key, action: "finding.attached" } })).items;

describe("a finding", () => {
  test("is masked and marked, and changes nothing of the decision", async () => {
    const stop = await newStop(server);
    const before = await stop.answer();
    const { attach, id, token } = await newAssistant(server);
    const said = `It arrived. I looked as ops@example.com with ${token}`;
    const [first, again] = [await attach(stop.key, "done:notify", said), await attach(stop.key, "done:notify", said)];
    expect(again.untrustedData).toEqual(first.untrustedData);

    const after = await stop.decision();
    expect({ ...after, findings: [], now: "" }).toEqual({ ...before, now: "" });
    const [text, by] = ["It arrived. I looked as [masked] with [masked]", { kind: "assistant", id, name: "Scout" }];
    expect(after.findings).toMatchObject([{ item: "done:notify", text, by, outdated: null }]);
    expect(await audited(stop)).toMatchObject([{ actor: by, detail: { item: "done:notify", text } }]);
    expect((await stop.post("/resumes", { fromStage: "notify" })).status).toBe(201);
    expect(await attach(stop.key, undefined, "Too late.")).toMatchObject({ error: "gate_closed" });
    expect(await texts(stop)).toEqual([text]);
  });

  test("shows when it has grown old, and when the facts have moved on, also while the assistant was looking", async () => {
    const stop = await newStop(server, { answerTtlSeconds: 60 });
    const { attach, call } = await newAssistant(server);
    const outdated = async () => (await stop.decision()).findings.map((each: any) => each.outdated);
    const { version } = await stop.decision();
    await attach(stop.key, "not_running", "No process.");
    await clock.skip(61);
    expect(await outdated()).toEqual(["lapsed"]);
    await attach(stop.key, "not_running", "No process.");
    expect(await outdated()).toEqual(["lapsed", null]);
    await stop.record({ lastSeenAt: ago(5) });
    expect([(await stop.decision()).version, await outdated()]).toEqual([version, ["new_facts", "new_facts"]]);

    await stop.record({ lastSeenAt: ago(1), input: { rows: 3 } });
    const late = await call("attach_finding", { ...stop.key, version, item: "done:save", text: "It is there." });
    expect(late.next).toContain("out of date");
    await attach(stop.key, "done:save", "It is still there.");
    expect(await outdated()).toEqual(["new_facts", "new_facts", "new_facts", null]);
  });

  test("is limited for a question and for a period, however many come at once", async () => {
    const checks = Array.from({ length: 10 }, (_, at) => ({ id: `c${at}`, question: `Question ${at}?` }));
    const stop = await newStop(server, { checks });
    const { call } = await newAssistant(server);
    const { version } = await stop.decision();
    const sixOn = ({ id }: { id: string }) =>
      [1, 2, 3, 4, 5, 6].map((n) =>
        call("attach_finding", { ...stop.key, version, item: `check:${id}`, text: `${n}` }),
      );
    const errors = (await Promise.all(sixOn(checks[0]!))).flatMap(({ error }) => error ?? []);
    expect(errors).toEqual(["conflict"]);
    await Promise.all(checks.slice(1).flatMap(sixOn));
    const more = await call("attach_finding", { ...stop.key, version, text: "One more." });
    expect([more.untrustedData.cause, (await texts(stop)).length]).toEqual([expect.stringContaining("50"), 50]);
  });

  test("loses its text everywhere when an admin erases it, or a record that it may quote", async () => {
    const stop = await newStop(server);
    const { attach } = await newAssistant(server);
    const { findingId } = (await attach(stop.key, "done:save", "one secret")).untrustedData;
    await attach(stop.key, undefined, "another secret");
    await server.ok("POST", `/findings/${findingId}/blank`);
    expect(await texts(stop)).toEqual(["[blanked]", "another secret"]);
    await server.ok("POST", `/records/${(await stop.records())[0].id}/blank`);
    expect(await texts(stop)).toEqual(["[blanked]", "[blanked]"]);
    expect(JSON.stringify(await server.ok("GET", "/audit", { query: stop.key }))).not.toContain("secret");
    expect(await stop.history()).toContain("finding.blanked");
  });

  test("keeps its text as long as the records do, and goes with its job", async () => {
    const [open, closed] = [await newStop(server), await newStop(server)];
    const { attach, id } = await newAssistant(server);
    for (const { key } of [open, closed]) await attach(key, "done:save", "private words");
    await closed.post("/closures", { as: "by_hand" });
    expect(await texts(closed)).toEqual(["private words"]);
    await besideServer(server, () => sweepUpTo(clock.now() + 1));
    expect([await texts(open), await texts(closed)]).toEqual([["private words"], ["[removed]"]]);

    await open.post("/closures", { as: "by_hand" });
    await server.ok("POST", `${open.jobPath}/archive`, { body: { reason: "test" } });
    await server.ok("DELETE", open.jobPath);
    expect(await besideServer(server, () => read().assistantFinding.count({ where: { byId: id } }))).toBe(1);
    expect((await audited(open)).map(({ detail }: any) => detail.text)).toEqual([undefined]);
  });

  test("comes through a restore as out of date, and its token is locked until a review", async () => {
    const [origin, target] = [await newPlace(), await newPlace()];
    const first = await origin.serve();
    const { key } = await newStop(first);
    const { attach, token } = await newAssistant(first);
    await attach(key, "done:save", "It is there.");
    const file = join(origin.dataDir, "backup");
    expect(await command(origin.env, "backup", file)).toMatchObject({ code: 0 });
    expect(await command(target.env, "restore", file)).toMatchObject({ code: 0 });

    const second = await target.serve();
    const { findings } = await periodOf(second, key.job, key.period).decision();
    expect(findings).toMatchObject([{ text: "It is there.", outdated: "new_facts" }]);
    await expect(connectAssistant(second.url, token)).rejects.toThrow("locked");
    await second.ok("POST", "/access-review", { body: {} });
    expect((await (await connectAssistant(second.url, token)).data("list_stops")).stops).toMatchObject([key]);
  });
});

describe("asking the host again", () => {
  const SENT = { probe: "check", stage: "notify", result: "found" };

  /** Plays the agent: it answers what is asked of it, and gives the requests. */
  async function inspect({ key: { job } }: Stop, findings: object[] = []) {
    const body = { agent: "host", jobs: [job], probes: true, waitSeconds: 0 };
    const { probes } = await server.ok("POST", "/orders/wait", { body });
    for (const { period, version, round } of probes)
      await server.ok("POST", "/probes", { body: { job, period, version, round, agent: "host", findings } });
    return probes;
  }

  test("lifts no blocker, voids no answer and asks for no output", async () => {
    const stop = await newStop(server);
    const { data } = await newAssistant(server);
    expect(await data("check_host_again", stop.key)).toEqual({ status: "no_agent" });
    await inspect(stop, [SENT]);
    const { version, checklist, gate } = await stop.answer();
    expect(gate.blockers).toMatchObject([{ code: "probe_disagrees" }]);

    const asked = await Promise.all([1, 2, 3, 4].map(async () => (await data("check_host_again", stop.key)).status));
    expect(asked.sort()).toEqual(["already_requested", "already_requested", "already_requested", "requested"]);
    expect(await stop.decision()).toMatchObject({ version, checklist, gate, probes: { waiting: true } });
    const requests = await inspect(stop, [{ ...SENT, detail: "message 17" }]);
    expect(requests.map(({ round, outputOf }: any) => [round, outputOf])).toEqual([[1, undefined]]);
    expect(await data("read_stop", stop.key)).toMatchObject({
      host: { inspectionPending: false },
      inspection: { items: [{ item: "done:notify", seen: "Found at the destination", detail: "message 17" }] },
    });
  });

  test("is limited for a stop whichever assistant asks, and a person can still ask", async () => {
    const stop = await newStop(server);
    const replies = [];
    for (let turn = 0; turn < 4; turn++) {
      await inspect(stop);
      replies.push(await (await newAssistant(server)).call("check_host_again", stop.key));
    }
    expect(replies.map(({ error }) => error)).toEqual([undefined, undefined, undefined, "too_many"]);
    expect(await inspect(stop)).toEqual([]);
    await stop.post("/probe-requests");
    expect(await inspect(stop)).toHaveLength(1);

    await clock.skip(replies[3].retryAfterSeconds);
    await inspect(stop);
    expect(await (await newAssistant(server)).data("check_host_again", stop.key)).toEqual({ status: "requested" });
  });

  test("is limited for a token over all stops", async () => {
    const job = await newJob(server);
    const keys = Array.from({ length: 31 }, (_, at) => ({ job: job.key.job, period: `p${at}` }));
    await server.ok("POST", "/records", { body: keys.map((key) => ({ ...key, runId: key.period, status: "failed" })) });
    while ((await inspect(job)).length > 0);
    const { call } = await newAssistant(server);
    const replies = await Promise.all(keys.map((key) => call("check_host_again", key)));
    expect(replies.flatMap(({ error }) => error ?? [])).toEqual(["too_many"]);
  });
});

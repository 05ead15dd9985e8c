import { expect, test } from "vitest";
import { onCall } from "../support/example-on-call";
import { forkOf, to, type Play } from "../support/n8n";
import { newN8n } from "../support/n8n-source";
import { useServer } from "../support/stops";

const server = useServer();

/** Fetch leads to two branches, which a Merge joins. One of them chooses. */
const DIAMOND = {
  Start: [["Fetch"]],
  Fetch: [["Save", "If", "Log"]],
  Save: [["Merge:0"]],
  If: [["Bill"], ["Remind"]],
  Bill: [["Merge:1"]],
  Merge: [["Notify"]],
};
const KINDS: Record<string, string> = { Fetch: "input", If: "compute", Filter: "compute", Merge: "compute" };

async function forked(wires: Record<string, string[][]> = DIAMOND, more = {}) {
  const source = await newN8n(server, forkOf(wires));
  await confirmNodes(source, more);
  return withOnCall(source);
}

type Source = Awaited<ReturnType<typeof newN8n>>;

async function confirmNodes({ workflow, confirm }: Source, more = {}) {
  const kinds = (await workflow()).line.nodes.map(({ name }: any) => KINDS[name] ?? "save");
  await confirm(kinds, more);
}

function withOnCall(source: Source) {
  async function run(play?: Play) {
    const stop = await source.run(play);
    const person = onCall(server.api, source.job, stop.key.period);
    const asked = async () =>
      (await stop.decision()).checklist.flatMap(({ item }: any) => item.split("done:")[1] ?? []);
    return { ...stop, ...person, asked };
  }
  return { ...source, run };
}

test("nodes become stages with what they need, and a branch that was not taken is no stop", async () => {
  const { run, job } = await forked();
  const { stages } = await server.ok("GET", `/jobs/${job}`);
  expect(stages.map(({ name, needs }: any) => `${name}(${needs})`).join(" ")).toBe(
    "Fetch() Save(Fetch) If(Fetch) Log(Fetch) Bill(If) Merge(Save,Bill) Remind(If) Notify(Merge)",
  );
  expect(await (await run({ outputs: { If: [1] } })).verdict()).toBe("ok/reported");
});

test("the resume runs the failed node and all that had not had its turn, and each node once", async () => {
  const { run, n8n } = await forked();
  const stop = await run({ fails: "Bill" });
  expect(await stop.asked()).toEqual(["Save", "Bill"]);
  const { gate } = await stop.answer({ "done:Bill": "no" });
  expect(gate).toMatchObject({ action: "resume", run: ["Log", "Bill", "Merge", "Notify"] });
  await stop.resume();
  await expect.poll(stop.verdict).toBe("ok/reported");
  expect(n8n.finished).toEqual(["Start", "Fetch", "Save", "If", "Bill", "Merge", "Notify", "Log"]);
  expect(n8n.retries).toEqual([stop.execution]);
});

test("a retry that fails in another branch is resumed from there", async () => {
  const { run, n8n } = await forked();
  const stop = await run({ fails: "Save" });
  n8n.onRetry = (id, response) => (n8n.end(id, n8n.retries.length === 1 ? { fails: "Log" } : {}), response.end("{}"));
  await stop.resume({ "done:Save": "no" });
  await expect.poll(async () => (await stop.decision()).orders[0].status).toBe("finished");
  expect((await stop.answer({ "done:Log": "no" })).gate).toMatchObject({ action: "resume", run: ["Log"] });
  await stop.resume();
  await expect.poll(stop.verdict).toBe("ok/reported");
  expect(n8n.finished).toEqual([...new Set(n8n.finished)]);
});

const JOIN = { Start: [["If"]], If: [["Bill"], ["Remind"]], Bill: [["Notify"]], Remind: [["Notify"]] };
const BOTH = { If: [0, 1] };

test.each<[string, Record<string, string[][]>, Play, Record<string, "no">]>([
  ["the failed node did write", DIAMOND, { fails: "Bill" }, {}],
  ["a finished node did not", DIAMOND, { fails: "Bill" }, { "done:Bill": "no", "done:Save": "no" }],
  [
    "a join has had some of its items",
    JOIN,
    { fails: "Remind", outputs: BOTH },
    { "done:Remind": "no", "done:Notify": "no" },
  ],
  ["a join failed on its second run", JOIN, { fails: "Notify", failsAfter: 1, outputs: BOTH }, { "done:Notify": "no" }],
])("no retry is offered where %s", async (_, wires, play, answers) => {
  const { run, n8n } = await forked(wires);
  const stop = await run(play);
  expect(await stop.asked()).toEqual(expect.arrayContaining(Object.keys(answers).map((item) => item.slice(5))));
  expect((await stop.answer(answers)).gate).toMatchObject({
    action: "locked",
    blockers: [{ code: "only_failed_stage" }],
  });
  expect([(await stop.post("/resumes", { fromStage: play.fails, reason: "test" })).status, n8n.retries]).toEqual([
    409,
    [],
  ]);
});

test("no retry is offered after a node has sent items to its error output", async () => {
  const graph = forkOf({ Start: [["Bill"]], Bill: [["Save"], ["Log"]] });
  Object.assign(graph.nodes[1]!, { onError: "continueErrorOutput" });
  const source = await newN8n(server, graph);
  await confirmNodes(source);
  const { run } = withOnCall(source);
  expect(await (await run()).verdict()).toBe("ok/reported");
  const stop = await run({ fails: "Log", outputs: { Bill: [0, 1] } });
  expect(await stop.verdict()).toBe("unknown/reported_unknown");
  expect((await stop.answer({ "done:Log": "no" })).gate.blockers).toMatchObject([{ code: "only_failed_stage" }]);
});

test("a join that only one branch has reached can be resumed", async () => {
  const stop = await (await forked(JOIN)).run({ fails: "Notify", outputs: { If: [1] } });
  await stop.resume({ "done:Notify": "no" });
  await expect.poll(stop.verdict).toBe("ok/reported");
});

test("a retry that nobody requested is unknown where the failed node writes, and a second one is a duplicate", async () => {
  const { run } = await forked();
  const stop = await run({ fails: "Bill" });
  await run({ retryOf: stop.execution });
  expect(await stop.verdict()).toBe("unknown/reported_unknown");
  await run({ retryOf: stop.execution });
  expect(await stop.verdict()).toMatch(/^unknown.*duplicate/);
});

test("after a crash, every node that writes is asked about", async () => {
  const { n8n, job, sync } = await forked();
  const id = n8n.execute(job, { fails: "Save", status: "crashed" });
  await sync();
  const { state, checklist } = await onCall(server.api, job, String(id)).decision();
  expect([state, checklist.flatMap(({ item }: any) => item.split("done:")[1] ?? [])]).toEqual([
    "unknown",
    ["Save", "Log", "Bill", "Remind", "Notify"],
  ]);
});

test("a node that was given items and left no record is no success", async () => {
  const { n8n, job, sync } = await forked();
  const id = n8n.execute(job);
  delete n8n.executions.get(id).data.resultData.runData.Log;
  await sync();
  expect(await onCall(server.api, job, String(id)).verdict()).toBe("unknown/reported_unknown");
});

test.each([
  ["Fetch", false, /^stopped_at_input\/empty_input/],
  ["Fetch", true, /^ok\/nothing_to_do/],
  ["Save", true, /^(stopped|saved|unknown)/],
  ["Filter", false, /^ok\/reported/],
])("no items from %s, with emptyIsFine %s, is %s", async (empty, emptyIsFine, verdict) => {
  const wires = { Start: [["Fetch"]], Fetch: [["Save", "Filter"]], Save: [["Notify"]], Filter: [["Remind"]] };
  const { run } = await forked(wires, { emptyIsFine });
  expect(await (await run({ outputs: { [empty]: [] } })).verdict()).toMatch(verdict);
});

/** A fork that is stored as one stage, with a success and a stop. A loop hides its shape until `reveal`. */
async function storedAsOneStage() {
  const graph = forkOf(DIAMOND);
  graph.connections.Remind = { main: [[], to("Fetch")] };
  const source = withOnCall(await newN8n(server, graph));
  const [done, stop] = [await source.run(), await source.run({ fails: "Bill" })];
  const reveal = () => (delete graph.connections.Remind, source.sync());
  const stages = async () => (await server.ok("GET", stop.jobPath)).stages;
  return { ...source, done, stop, reveal, stages };
}

test("a confirmed job keeps its one stage until its nodes are confirmed, and its periods keep it for good", async () => {
  const source = await storedAsOneStage();
  const { done, stop, run, stages, n8n } = source;
  await server.ok("POST", `${stop.jobPath}/confirm`);
  await stop.resume({ "done:run": "no" });
  await source.reveal();
  expect([await stages(), await source.workflow()]).toMatchObject([[{ name: "run" }], { confirmed: false }]);
  const meanwhile = await run({ fails: "Save" });

  await confirmNodes(source);
  expect(await stages()).toHaveLength(8);
  await run({ retryOf: stop.execution });
  expect([await done.verdict(), await stop.verdict(), await meanwhile.asked()]).toEqual([
    "ok/reported",
    "ok/reported",
    ["run"],
  ]);
  expect((await meanwhile.answer({ "done:run": "no" })).gate.action).toBe("locked");

  const later = await run({ fails: "Bill" });
  await later.resume({ "done:Bill": "no" });
  await expect.poll(later.verdict).toBe("ok/reported");
  expect(n8n.retries).toEqual([later.execution]);
});

test("a job that nobody has confirmed becomes a graph at once, in which every node writes", async () => {
  const { stop, reveal, stages } = await storedAsOneStage();
  await reveal();
  expect((await stages()).map(({ kind }: any) => kind)).toEqual(Array(8).fill("save"));
  expect([await stop.verdict(), await stop.asked()]).toEqual(["unknown/partial_write", ["run"]]);
});

test("a node keeps its kind when the workflow is rewired, but has to be confirmed again", async () => {
  const { n8n, job, sync, workflow } = await forked();
  n8n.publish(job, forkOf({ ...DIAMOND, If: [["Remind"], ["Bill"]] }));
  await sync();
  expect(await workflow()).toMatchObject({
    confirmed: false,
    stages: expect.arrayContaining([{ name: "Fetch", kind: "input", needs: [] }]),
  });
});

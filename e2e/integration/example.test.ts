import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import type { Behaviour } from "@/examples/daily-report/chat/routes.mjs";
import { startChat } from "@/examples/daily-report/chat/server.mjs";
import { makeFolders } from "@/examples/daily-report/folders.mjs";
import { writeSales } from "@/examples/daily-report/sales.mjs";
import { countResults } from "../support/example-counts";
import { jobHost } from "../support/example-job-host";
import { onCall } from "../support/example-on-call";
import { useSharedServer } from "../support/shared-server";

const EXAMPLE = path.resolve(import.meta.dirname, "../../examples/daily-report");
const PERIOD = "2026-10-02";
const IMPATIENT = { NOTIFY_TIMEOUT_SECONDS: "1" };

const server = useSharedServer();

/** A copy of the example under the name `job`, with its chat started and its input in place. */
async function example(job: string, behaviour: Behaviour = {}) {
  const host = jobHost(server.url, await server.jobToken([job]));
  cpSync(EXAMPLE, host.folder, { recursive: true, filter: (file) => !/[/](data|\.resumegate)$/.test(file) });
  const { jobs } = parse(readFileSync(path.join(EXAMPLE, "resumegate.yaml"), "utf8"));
  host.configure({ [job]: jobs["daily-report"] });

  const data = path.join(host.folder, "data");
  const chat = await startChat(data);
  onTestFinished(chat.stop);
  chat.behave(job, behaviour);
  makeFolders(data, job);
  return {
    host,
    chat,
    input: writeSales(data, job, PERIOD),
    person: onCall(server.api, job, PERIOD),
    run: (env = {}) => host.run(["run", job, "--period", PERIOD], env),
    count: () => countResults(data, job, PERIOD),
  };
}

test("a good night saves the right total once, sends it once, and is verified", async () => {
  const { run, person, count, input, chat } = await example("good");
  writeFileSync(input, "order,yen\n1,1200\n2,34\n");

  expect(await run()).toMatchObject({ code: 0 });
  expect(await person.verdict()).toBe("ok/verified");
  expect(count()).toEqual({ files: 1, messages: 1 });
  const [recorded] = (await person.decision()).runs;
  expect(recorded.input).toMatchObject({ id: `sales-${PERIOD}.csv`, rows: 2 });
  expect(readFileSync(recorded.artifact.location, "utf8")).toBe("orders,yen\n2,1234\n");
  expect(await (await fetch(`${chat.url}/channels/good`)).text()).toContain("2 orders, 1,234 yen");
});

test("running it again is refused, and leaves one of each", async () => {
  const { run, person, count } = await example("again");
  await run();
  expect(await run()).toMatchObject({ code: 75 });
  expect(count()).toEqual({ files: 1, messages: 1 });
  expect(await person.verdict()).toBe("ok/verified");
});

test("the message is not there: a resume from notify leaves one file and one message", async () => {
  const { host, run, person, count, chat } = await example("lost", { nextSend: "timeout_before" });
  await host.startAgent();

  const night = await run(IMPATIENT);
  expect(night).toMatchObject({ code: 2, output: expect.stringContaining(`${server.url}/decision?job=lost`) });
  expect(count()).toEqual({ files: 1, messages: 0 });
  expect(await person.decision()).toMatchObject({
    state: "saved_not_notified",
    reason: "delivery_unknown",
    checklist: ["not_running", "done:save", "done:notify", "resend_allowed"].map((item) => ({ item })),
    runs: [{ lastStage: "save", effects: [{ stage: "notify", state: "unknown", ref: `${chat.url}/channels/lost` }] }],
  });

  await person.resume({ "done:notify": "no" });
  await expect.poll(person.verdict).toBe("ok/verified");
  expect(count()).toEqual({ files: 1, messages: 1 });
});

test("a wrong answer about a message that arrived is blocked by the host's own check", async () => {
  const { host, run, person, count } = await example("mistaken", { nextSend: "drop_after" });
  await run();
  await host.startAgent();
  await expect.poll(person.findings).toContain("check notify found");

  const { gate } = await person.answer({ "done:notify": "no" });
  expect(gate).toMatchObject({ action: "locked", blockers: [{ code: "probe_disagrees" }] });
  expect(await person.post("/resumes", { fromStage: "notify", reason: "Anyway." })).toMatchObject({ status: 409 });
  expect(count()).toEqual({ files: 1, messages: 1 });
});

test.each(["timeout_after", "drop_after"] as const)(
  "the message is there (%s): it stays unknown, is not sent again, and closes as done",
  async (nextSend) => {
    const { host, run, person, count } = await example(nextSend, { nextSend });
    await host.startAgent();
    await run(IMPATIENT);
    expect(await person.verdict()).toBe("saved_not_notified/delivery_unknown");

    expect((await person.answer()).gate.action).toBe("close");
    expect(await person.post("/resumes", { fromStage: "notify", reason: "Anyway." })).toMatchObject({ status: 409 });
    expect(await person.post("/closures", { as: "done", reason: "It is there." })).toMatchObject({ status: 201 });
    expect(await person.verdict()).toBe("closed/done");
    expect(count()).toEqual({ files: 1, messages: 1 });
  },
);

test("the history cannot be read: a taken message is not confirmed, and only a hand-off is offered", async () => {
  const { host, run, person, count, chat } = await example("unreadable", { historyReadable: false });
  await host.startAgent();
  await run();
  expect(await person.verdict()).toBe("saved_not_notified/delivery_unknown");
  expect((await fetch(`${chat.url}/channels/unreadable`)).status).toBe(503);

  expect((await person.answer({ "done:notify": "cannot_tell" })).gate.action).toBe("hand_off");
  expect(await person.post("/resumes", { fromStage: "notify", reason: "Anyway." })).toMatchObject({ status: 409 });
  expect((await person.decision()).runs).toHaveLength(1);
  expect(count()).toEqual({ files: 1, messages: 1 });
});

test("a resume that saves and fails to notify is resumed in turn, from notify", async () => {
  const { host, run, person, count, input } = await example("twice", { nextSend: "refuse" });
  await host.startAgent();
  const sales = readFileSync(input);
  writeFileSync(input, "order,yen\n1,unknown\n");
  await run();
  expect(await person.verdict()).toBe("stopped_at_input/compute_failed");

  writeFileSync(input, sales);
  await person.resume();
  await expect.poll(person.verdict).toBe("saved_not_notified/not_delivered");
  expect(count()).toEqual({ files: 1, messages: 0 });
  expect((await person.decision()).gate.action).toBe("locked");

  // The last resume must need nothing but the work folder.
  rmSync(input);
  await person.resume({ "done:notify": "no" });
  await expect.poll(person.verdict).toBe("ok/verified");
  expect(count()).toEqual({ files: 1, messages: 1 });
  expect((await person.decision()).runs[2]).toMatchObject({
    reused: ["fetch", "aggregate", "save"],
    input: { rows: 64 },
    artifact: { check: "passed" },
  });
});

test("a missing input and an empty one both stop before anything is written", async () => {
  const { run, person, count, input } = await example("no-input");
  rmSync(input);
  expect((await run()).output).toContain("has not arrived");
  expect(await person.verdict()).toBe("stopped_at_input/input_failed");

  writeFileSync(input, "order,yen\n");
  await run();
  expect(await person.verdict()).toBe("stopped_at_input/empty_input");
  expect(count()).toEqual({ files: 0, messages: 0 });
});

test("the chat shows a message as text, and refuses one that is not JSON", async () => {
  const { chat } = await example("escapes");
  const channel = `${chat.url}/channels/${encodeURIComponent("<b>x</b>")}`;
  const post = (body: string) =>
    fetch(`${channel}/messages`, { method: "POST", headers: { "content-type": "application/json" }, body });

  expect((await post("{")).status).toBe(400);
  expect((await post(JSON.stringify({ period: PERIOD, text: "<script>alert(1)</script>" }))).status).toBe(201);
  const page = await (await fetch(channel)).text();
  expect(page).toContain("&#60;script&#62;alert(1)");
  expect(page).not.toMatch(/<script|<b>x/);
});

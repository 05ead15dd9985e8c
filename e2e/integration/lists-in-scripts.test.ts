import path from "node:path";
import { describe, expect, test } from "vitest";
import { ids, mailingHost } from "../support/mailing-host";
import { proxyTo } from "../support/meddling-proxy";
import { useSharedServer } from "../support/shared-server";

const server = useSharedServer();
const CLIENT = path.resolve(import.meta.dirname, "../../dist/client.js");
const each = (list: string) => `./resumegate each -- ./send {} < ${list}`;
const stages = (...names: string[]) => names.flatMap((name) => ["--stage", name]);

async function withLists() {
  const host = await mailingHost(server, ids(3));
  host.write("second", ids(6).slice(3).join("\n"));
  return host;
}

/** A job whose second stage must wait for all the items of its first. */
async function mailThenArchive(run: string) {
  const host = await withLists();
  const mail = { name: "mail", kind: "external", run };
  const archive = { name: "archive", kind: "save", run: "echo x >> archived" };
  host.write("resumegate.yaml", JSON.stringify({ jobs: { [host.job]: { stages: [mail, archive] } } }));
  return { ...host, start: () => host.cli("run", host.job, "--period", "May") };
}

describe("a stage with several lists", () => {
  test("is not done while a list was never begun, whatever its exit code", async () => {
    const host = await withLists();
    host.at("after", 3, "exit 1");
    host.write("job", `#!/bin/sh\n${each("list")} && ${each("second")}; echo Bye`);
    await host.start("./job");
    await host.person.post("/answers", { item: "item:run:c3@example.com", answer: "yes" });
    expect(await host.asked()).toContain("rest_done:run");
    await host.resume({ "rest_done:run": "no" });
    expect([host.lines("sent"), await host.person.verdict()]).toEqual([ids(6), "ok/reported"]);
  });

  test("takes an item for vanished only once a resume has come through all of them", async () => {
    const host = await withLists();
    host.write("job", `${each("list")}; ${each("second")}`);
    for (const number of [1, 4, 5]) host.at("before", number, "exit 77");
    await host.start(". ./job");
    host.write("job", `${each("list")} && ${each("second")}; true`);
    host.at("before", 1, "exit 77");
    await host.resume();
    expect(await host.counts()).toMatchObject({ refused: 3, vanished: 0 });
    host.write("second", "c5@example.com");
    await host.resume();
    expect(await host.counts()).toMatchObject({ done: 5, vanished: 1 });
  });

  test("holds back an ID of its second list that has come back in another spelling", async () => {
    const host = await withLists();
    host.at("before", 6, "exit 77");
    await host.start(`${each("list")}; ${each("second")}`);
    host.write("list", [...ids(3), "new"].join("\n"));
    host.write("second", "C4@EXAMPLE.COM\nc6@example.com");
    await host.resume();
    expect([host.lines("sent").slice(5), (await host.counts()).inDoubt]).toEqual([["new", "c6@example.com"], 1]);
  });
});

describe("the next stage does not start", () => {
  test("after a resume that said nothing of its items, which are then all in doubt", async () => {
    const host = await mailThenArchive(
      `if [ -e silent ]; then ./resumegate effect confirmed; else ${each("list")}; fi`,
    );
    host.at("before", 2, "exit 77");
    await host.start();
    host.write("silent", "");
    expect((await host.resume({ "done:archive": "no" })).stderr).toContain("did not reach 1 item");
    expect([host.lines("archived"), await host.counts()]).toMatchObject([[], { done: 2, inDoubt: 1 }]);
  });

  test("where an item in doubt has gone from the list of a stage that is safe to repeat", async () => {
    const host = await mailThenArchive(each("list"));
    host.at("after", 3, "exit 1");
    await host.start();
    const mail = { name: "mail", kind: "external", repeatSafe: "same_result" };
    await server.ok("PUT", `/jobs/${host.job}`, { body: { stages: [mail, { name: "archive", kind: "save" }] } });
    expect(await host.counts()).toMatchObject({ inDoubt: 1, asked: 0, toTry: 1 });
    host.write("list", ids(2).join("\n"));
    await host.resume({ "done:archive": "no" });
    expect([host.lines("archived"), await host.counts()]).toMatchObject([[], { inDoubt: 1, asked: 1, toTry: 0 }]);
    await host.resume({ "done:archive": "no" });
    expect([host.lines("archived"), await host.person.verdict()]).toEqual([["x"], "ok/reported"]);
  });
});

describe("two stages of a script with the same IDs", () => {
  const stage = (name: string) =>
    `./resumegate stage ${name}; ./resumegate each -- sh -c 'echo $RESUMEGATE_IDEMPOTENCY_KEY >> sent' < list`;

  test("each do every item under a key of their own, also when the server comes back between them", async () => {
    const host = await withLists();
    const outage = await proxyTo(server.url, async (_, forward) => (host.lines("back").length ? forward() : "drop"));
    const line = `${stage("charge")}; ${stage("mail").replace(";", "; echo x > back;")}`;
    const flags = stages("charge:external", "mail:external");
    const { code } = await host.start(line, { ...outage, RESUMEGATE_RETRY_SECONDS: "0" }, flags);
    expect([code, new Set(host.lines("sent")).size]).toEqual([0, 6]);
  });

  test("a list that stands before the mark of a resume's first stage is not taken for that stage's", async () => {
    const host = await withLists();
    const line = `./resumegate stage save || true; ./resumegate each -- sh -c 'echo {} >> saved' < list
      if ./resumegate stage mail; then ${each("list")}; fi`;
    host.at("before", 2, "exit 77");
    await host.start(line, {}, [...stages("save:save", "mail:external"), "--skips"]);
    await host.resume();
    expect([host.lines("saved"), host.lines("sent").sort(), await host.person.verdict()]).toEqual([
      ids(3),
      ids(3),
      "ok/reported",
    ]);
  });
});

test("a disputed job that is safe to run again does all its items again", async () => {
  const host = await withLists();
  await host.start();
  await server.ok("PUT", `/jobs/${host.job}/safe-to-run-again`, { body: { ground: "same_result" } });
  await host.person.post("/disputes", { reason: "The files are empty." });
  await host.resume();
  expect(host.lines("sent")).toEqual([...ids(3), ...ids(3)]);
});

describe("once in a stage", () => {
  const once = (id: string) => `./resumegate once ${id} --check 'exit 3' -- ./send ${id}`;

  test("does not send what a person has seen arrive, though its check cannot find it", async () => {
    const host = await withLists();
    await host.start(once("a"));
    await host.resume({ "rest_done:run": "no" });
    expect([host.lines("sent"), await host.person.verdict()]).toEqual([["a"], "ok/reported"]);
  });

  test("is a stop where a list of the stage has its ID", async () => {
    const host = await withLists();
    await host.start(`${each("list")}; ${once("c1@example.com")}; true`);
    const { runs } = await host.person.decision();
    expect([host.lines("sent"), runs[0].reason]).toEqual([ids(3), expect.stringContaining("some of the same IDs")]);
  });

  test("keeps an ID that an error quotes out of the stop's reason", async () => {
    const host = await withLists();
    host.write(
      "job.mjs",
      `import { once } from "${CLIENT}";
      await once("invoice-4711", { check: () => "absent", act: () => { throw new Error("No room for invoice-4711"); } });`,
    );
    await host.start(`"${process.execPath}" job.mjs`);
    const { reason } = (await host.person.decision()).runs[0];
    expect([reason.includes("may have been done"), reason.includes("4711")]).toEqual([true, false]);
  });
});

import { mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { jobHost } from "../support/example-job-host";
import { startNode } from "../support/example-process";
import { useSharedServer } from "../support/shared-server";
import { periodOf } from "../support/stops";

const server = useSharedServer();
const ROOT = path.resolve(import.meta.dirname, "../..");

/** A folder that has the package among its dependencies. */
async function project() {
  const token = await server.jobToken();
  const host = jobHost(server.url, token);
  mkdirSync(path.join(host.folder, "node_modules"));
  symlinkSync(ROOT, path.join(host.folder, "node_modules/resumegate"));
  async function node(...args: string[]) {
    const program = startNode(args, { cwd: host.folder, env: { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: token } });
    return { code: await program.exited, output: program.output() };
  }
  return { host, node };
}

test("twenty calls at once act once, under the key that the command line uses", async () => {
  const { host, node } = await project();
  host.write(
    "job.mjs",
    `import { idempotencyKey, notepad, once, OnceError, Refusal } from "resumegate/client";
     const job = "billing", sent = [];
     const options = { job, check: () => (sent.length ? "found" : "absent"), act: (item) => sent.push(item.idempotencyKey) };
     const failure = (changes) => once("7", { ...options, ...changes }).catch((error) => error instanceof OnceError && error.code);
     const failures = [await failure({ check: () => false }), await failure({ act() { throw new Refusal("403"); } })];
     await Promise.allSettled(Array.from({ length: 20 }, () => once("7", options)));
     console.log(JSON.stringify({ failures, sent, key: idempotencyKey("7", { job }), noted: await notepad({ job }).get("7") }));`,
  );
  const { key, ...seen } = JSON.parse((await node("job.mjs")).output);
  expect(seen).toEqual({ failures: ["cannot_tell", "refused"], sent: [key], noted: "done" });
  const check = `test "$RESUMEGATE_IDEMPOTENCY_KEY" = ${key}`;
  const call = async (job: string) =>
    (await host.run(["once", "7", "--job", job, "--check", check, "--", "false"])).code;
  expect([await call("billing"), await call("another job")]).toEqual([0, 4]);
});

test("inside a run it reports, and reaches the notepad without a token", async () => {
  const { host } = await project();
  host.write(
    "send.mjs",
    `import { notepad, once } from "resumegate/client";
     let sent = false;
     await once("report", { period: true, ref: "chat/1", check: () => (sent ? "found" : "absent"), act: () => (sent = true) });
     await notepad().set("token", process.env.RESUMEGATE_TOKEN ?? "none");`,
  );
  host.configure({ chat: { stages: [{ name: "notify", kind: "external", run: [process.execPath, "send.mjs"] }] } });
  expect(await host.run(["run", "chat", "--period", "May"])).toMatchObject({ code: 0 });
  const { key, verdict } = periodOf(server, "chat", "May");
  const { items } = await server.ok("GET", "/items", { query: key });
  expect([await verdict(), items]).toMatchObject(["ok/verified", [{ id: "report@May", state: "done", ref: "chat/1" }]]);
  expect((await host.run(["notepad", "chat", "list"])).output).toBe("report@May\tdone\ntoken\tnone\n");
});

test("its types take a right call and refuse a check that answers with a boolean", async () => {
  const { host, node } = await project();
  host.write(
    "job.mts",
    `import { notepad, once } from "resumegate/client";
     export const cursor: string | null = await notepad().get("cursor");
     await once("7", { check: async () => "found" as const, act: (item) => item.idempotencyKey.length });
     await once("7", { check: () => true, act() {} });`,
  );
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--lib", "es2022", "job.mts"];
  const { output } = await node(path.join(ROOT, "node_modules/typescript/bin/tsc"), ...flags);
  expect(output.match(/^.*error TS/gm)).toEqual([expect.stringMatching(/^job\.mts\(4,/)]);
});

import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { jobHost, waitsFor } from "../support/example-job-host";
import { RESUMEGATE_BIN } from "../support/example-process";
import { onCall } from "../support/example-on-call";
import { useSharedServer } from "../support/shared-server";

const server = useSharedServer();
const CHECK = '[ -e sent ] && grep -qxF "$RESUMEGATE_IDEMPOTENCY_KEY" sent || exit 3';
const SEND = 'echo "$RESUMEGATE_IDEMPOTENCY_KEY" >> sent';

async function setUp() {
  const job = `請求 ${randomUUID()}`;
  const host = jobHost(server.url, await server.jobToken());
  host.write("resumegate.yaml");
  const args = ({ key = "invoice-7", check = CHECK, act = SEND, flags = [] as string[] } = {}) => [
    ...["once", key, "--job", job, "--check", check, ...flags],
    ...["--", "sh", "-c", act],
  ];
  const notepad = (...words: string[]) => host.run(["notepad", job, ...words]);
  return {
    job,
    host,
    args,
    notepad,
    once: async (options?: Parameters<typeof args>[0]) => (await host.run(args(options))).code,
    noted: async (key = "invoice-7") => (await notepad("get", key)).output.trim(),
  };
}

describe("notepad", () => {
  test("keeps text as it is, with its history, and tells a missing key from a changed one", async () => {
    const { notepad } = await setUp();
    const value = "-$(touch x) '日本語'\n\u001b[2J";
    expect((await notepad("get", "a/../b")).code).toBe(3);
    expect((await notepad("set", "--", "a/../b", value)).code).toBe(0);
    expect(await notepad("get", "a/../b")).toEqual({ code: 0, output: `${value}\n` });
    expect((await notepad("set", "cursor", "1", "--if-absent")).code).toBe(0);
    expect((await notepad("set", "cursor", "9", "--if-absent")).code).toBe(4);
    expect((await notepad("set", "cursor", "2", "--expect", "1")).code).toBe(0);
    expect((await notepad("delete", "cursor", "--expect", "1")).code).toBe(4);
    expect((await notepad("list")).output).toBe("a/../b\t-$(touch x) '日本語'\\n\\u001b[2J\ncursor\t2\n");
    expect(JSON.parse((await notepad("list", "a/", "--json")).output)).toMatchObject({ key: "a/../b", value });
    expect((await notepad("delete", "cursor")).code).toBe(0);
    expect((await notepad("history", "cursor")).output).toMatch(/^.*delete\tcursor\t\n.*cursor\t2\n.*cursor\t1\n$/);
  });

  test("a notepad that cannot be read is an error, never an empty one", async () => {
    const { job, host } = await setUp();
    const envs: Record<string, string>[] = [
      { RESUMEGATE_TOKEN: "wrong" },
      { RESUMEGATE_TOKEN: await server.jobToken(["another job"]) },
      { RESUMEGATE_URL: `${server.url}/api/v1` },
    ];
    for (const env of envs) expect((await host.run(["notepad", job, "get", "key"], env)).code).toBe(1);
  });
});

describe("once", () => {
  test("acts once for a key, and once more for each period that is asked for", async () => {
    const { host, once, notepad } = await setUp();
    for (const flags of [[], [], ["--period", "May"], ["--period", "May"], ["--period", "June"]])
      expect(await once({ flags })).toBe(0);
    expect(host.lines("sent")).toHaveLength(3);
    expect((await notepad("list")).output).toBe("invoice-7\tdone\ninvoice-7@June\tdone\ninvoice-7@May\tdone\n");
  });

  test("of eight calls that have all seen an empty destination, one acts", async () => {
    const { host, once } = await setUp();
    const check = `(${CHECK}); seen=$?; echo >> looked $seen; ${waitsFor("go")}; exit $seen`;
    const calls = Array.from({ length: 8 }, () => once({ check }));
    await expect.poll(() => host.lines("looked"), { timeout: 90_000 }).toEqual(Array(8).fill("3"));
    host.write("go");
    const codes = await Promise.all(calls);
    expect(codes).toContain(0);
    expect(codes.filter((code) => code !== 0 && code !== 5)).toEqual([]);
    expect(host.lines("sent")).toHaveLength(1);
  });

  test("killed after it has sent, the next call finds the item and sends nothing", async () => {
    const { host, once, noted } = await setUp();
    expect(await once({ act: `${SEND}; kill -9 $PPID` })).toBeNull();
    expect(await noted()).toMatch(/^sending /);
    expect([await once(), await noted(), host.lines("sent").length]).toEqual([0, "done", 1]);
  });

  test("killed with its send on the way, no call sends until a person allows it", async () => {
    const { host, once, notepad } = await setUp();
    expect(await once({ act: "kill -9 $PPID" })).toBeNull();
    expect([await once(), host.lines("sent")]).toEqual([5, []]);
    await notepad("delete", "invoice-7");
    expect([await once(), host.lines("sent").length]).toEqual([0, 1]);
  });

  test("a resume takes over only its own period's mark, and only for one try", async () => {
    const { job, host, args } = await setUp();
    const lostIn = async (RESUMEGATE_PERIOD: string, RESUMEGATE_ORDER_ID: string) =>
      (await host.run(args({ act: "true" }), { RESUMEGATE_JOB: job, RESUMEGATE_PERIOD, RESUMEGATE_ORDER_ID })).code;
    expect([await lostIn("May", ""), await lostIn("June", "1")]).toEqual([2, 5]);
    expect([await lostIn("May", "2"), await lostIn("May", "2")]).toEqual([2, 5]);
  });

  test("a resume takes over its period's mark from before the job was renamed", async () => {
    const { job, host, args } = await setUp();
    const names = JSON.stringify([job, "renamed"]);
    const lostIn = async (env: Record<string, string>) =>
      (await host.run(args({ act: "true" }), { RESUMEGATE_PERIOD: "May", ...env })).code;
    expect(await lostIn({ RESUMEGATE_JOB: job })).toBe(2);
    expect(await lostIn({ RESUMEGATE_JOB: "renamed", RESUMEGATE_JOB_NAMES: names, RESUMEGATE_ORDER_ID: "1" })).toBe(2);
  });

  test("the destination is believed, not the command's exit code", async () => {
    const { host, once } = await setUp();
    expect(await once({ key: "timed out", act: `${SEND}; exit 28` })).toBe(0);
    expect([await once({ key: "lost", act: "true" }), await once({ key: "lost" })]).toEqual([2, 5]);
    expect([await once({ key: "refused", act: "exit 77" }), await once({ key: "refused" })]).toEqual([3, 0]);
    expect(host.lines("sent")).toHaveLength(2);
  });

  test("does nothing when the check cannot tell, the notepad disagrees, or there is no notepad", async () => {
    const { host, args, once } = await setUp();
    expect([await once({ check: "exit 1" }), await once({ check: " " })]).toEqual([4, 1]);
    expect((await host.run(args(), { RESUMEGATE_TOKEN: "wrong" })).code).toBe(1);
    expect(host.lines("sent")).toEqual([]);
    await once();
    rmSync(`${host.folder}/sent`);
    expect([await once(), host.lines("sent")]).toEqual([6, []]);
  });

  test("in a stage it needs no token, and a resume sends only the item that is missing", async () => {
    const { job, host } = await setUp();
    const once = (key: string, act: string) =>
      `"${process.execPath}" "${RESUMEGATE_BIN}" once ${key} --per-period --check '${CHECK}' -- sh -c '${act}'`;
    const run = `${once("a", SEND)} && ${once("b", `[ -e repaired ] && ${SEND}`)}`;
    host.configure({ [job]: { stages: [{ name: "notify", kind: "external", run }] } });
    const person = onCall(server.api, job, "May");

    expect((await host.run(["run", job, "--period", "May"])).output).toContain('"b@May" may have been done');
    const { items, runs } = await person.decision();
    expect(items).toMatchObject([{ source: "once", done: 1, inDoubt: 1 }]);
    expect(runs[0].reason).toMatch(/^An item may have been done/);
    host.write("repaired");
    const order = await person.resume({ "item:notify:b@May": "no" });
    expect(await host.run(["resume", order])).toMatchObject({ code: 0 });
    expect(host.lines("sent")).toHaveLength(2);
    expect(await person.verdict()).toMatch(/^ok/);
  });
});

import { existsSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { KILL_ALL, OFFLINE, ids, mailingHost } from "../support/mailing-host";
import { proxyTo } from "../support/meddling-proxy";
import { BIN } from "../support/server";
import { useSharedServer } from "../support/shared-server";

const server = useSharedServer();
const ROOT = path.resolve(import.meta.dirname, "../..");
const mailer = (list?: string[]) => mailingHost(server, list);
const item = (number: number) => `item:run:c${number}@example.com`;

describe("resumegate each", () => {
  test("a killed batch leaves one item in doubt, and continues with the rest of a changed list", async () => {
    const host = await mailer();
    host.at("after", 12, KILL_ALL);
    await host.start();
    await host.cli("flush");
    await host.endDeadRun();
    expect(await host.counts()).toMatchObject({ stage: "run", total: 40, done: 11, inDoubt: 1, notTried: 28 });
    expect(await host.asked()).toEqual(["not_running", item(12), "rest_safe"]);

    host.write(
      "list",
      [
        ...ids(41)
          .toReversed()
          .filter((id) => id !== "c30@example.com"),
        "c40@example.com",
      ].join("\n"),
    );
    await host.resume();
    expect(host.lines("sent").sort()).toEqual(ids(41).toSpliced(29, 1).sort());
    expect(await host.counts()).toMatchObject({ total: 41, done: 40, notTried: 1, vanished: 1 });
    expect((await host.person.post("/closures", { as: "done", reason: "x" })).status).toBe(409);
    expect((await host.person.answer()).gate.action).toBe("close");
    expect(await host.counts()).toMatchObject({ done: 40, notTried: 0, leftOut: 1 });
  });

  test("it runs with the server out of reach, four at a time, and a resume tries only what was not done", async () => {
    const host = await mailer();
    host.at("before", 3, "exit 77");
    host.at("before", 9, "exit 1");
    const { code, stderr } = await host.start("./resumegate each --jobs 4 -- ./send {} < list", OFFLINE);
    expect([code, host.lines("sent").length]).toEqual([2, 38]);
    expect(stderr).toContain("1 item in doubt and 1 item refused");
    await host.cli("flush");
    expect(await host.counts()).toMatchObject({ done: 38, inDoubt: 1, refused: 1, notTried: 0 });
    expect(await host.resume({ [item(9)]: "no" })).toMatchObject({ code: 0 });
    expect([host.lines("sent").sort(), await host.person.verdict()]).toEqual([ids(40).sort(), "ok/reported"]);

    // The journal holds the IDs, so it goes once the period is settled.
    const journals = () =>
      readdirSync(host.stateDirectory, { recursive: true }).filter((name) => /items\/./.test(`${name}`));
    expect(journals()).not.toEqual([]);
    await host.cli("run", "--job", host.job, "--period", "June", "--", "true");
    expect(journals()).toEqual([]);
  });

  test("without its journal the doubt is the block, and all the rest if the run went on alone", async () => {
    const [near, far] = [await mailer(ids(200)), await mailer(ids(200))];
    near.at("after", 3, KILL_ALL);
    far.at("after", 150, KILL_ALL);
    let reservations = 0;
    const cutOff = await proxyTo(server.url, async (_, forward, body) =>
      (reservations += Number(body.includes('"reserved"'))) > 1 ? "drop" : forward(),
    );
    await Promise.all([near.start(), far.start(undefined, { ...cutOff, RESUMEGATE_RETRY_SECONDS: "0" })]);

    for (const [host, sent] of [
      [near, 3],
      [far, 150],
    ] as const) {
      rmSync(host.stateDirectory, { recursive: true });
      await host.endDeadRun();
      expect((await host.counts()).inDoubt).toBeLessThanOrEqual(20);
      while ((await host.counts()).inDoubt > 0) {
        const { items } = await server.ok("GET", "/items", {
          query: { job: host.job, period: "May", state: "in_doubt", limit: 1000 },
        });
        for (const ruling of ["yes", "no"]) {
          const named = items
            .map(({ id }: any) => id)
            .filter((id: string) => host.lines("sent").includes(id) === (ruling === "yes"));
          if (named.length > 0) await host.person.post("/items/rulings", { stage: "run", ruling, ids: named });
        }
      }
      expect(await host.counts()).toMatchObject({ done: sent, notTried: 200 - sent, restInDoubt: host === far });
      await host.person.resume();
      expect(await host.start()).toMatchObject({ code: 0 });
      expect(host.lines("sent")).toEqual(ids(200));
    }
  });

  test.each([
    [
      "partly in quotes",
      [...ids(3).map((id) => `"${id.toUpperCase()}",`), ...ids(6).slice(3)],
      { done: 6, inDoubt: 3 },
    ],
    ["as numbers", ["1", "2", "3", "4", "5", "6"], { done: 3, inDoubt: 6, vanished: 3 }],
  ])("a list that comes back with its IDs %s sends none of them twice", async (_, list, counts) => {
    const host = await mailer(ids(6));
    host.at("before", 4, 'kill -9 "$PPID"; exit 1');
    await host.run(
      ["sh", "-c", `./resumegate run --job ${host.job} --period May -- ./resumegate each -- ./send {} < list`],
      host.env,
    );
    host.write("list", list.join("\n"));
    await host.resume({ [item(4)]: "no" });
    expect(host.lines("sent")).toEqual(ids(counts.done));
    expect(await host.counts()).toMatchObject(counts);
  });

  test("a journal that cannot be written stops nothing, and vouches for nothing", async () => {
    const host = await mailer();
    host.at("after", 3, KILL_ALL);
    await host.start('touch "$RESUMEGATE_WORK_DIR/../../items"; ./resumegate each -- ./send {} < list');
    await host.cli("flush");
    await host.endDeadRun();
    const { done, inDoubt } = await host.counts();
    expect([host.lines("sent").length, done + inDoubt >= 10]).toEqual([3, true]);
  });

  test("it stops after five in a row, but not for old refusals that lie apart", async () => {
    const host = await mailer(ids(30));
    const refuse = (numbers: number[]) => numbers.forEach((number) => host.at("before", number, "exit 77"));
    refuse([1, 3, 5, 7, 9, 20, 21, 22, 23, 24]);
    expect((await host.start()).stderr).toContain("5 items in a row were not done");
    expect(await host.counts()).toMatchObject({ done: 14, refused: 10, notTried: 6 });
    refuse([1, 3, 5, 7, 9]);
    await host.resume();
    expect(await host.counts()).toMatchObject({ done: 25, refused: 5, notTried: 0 });
  });

  test("a check looks up only what is in doubt: at once, from the agent, and before it is sent again", async () => {
    const host = await mailer(ids(6));
    host.at("after", 2, "exit 1");
    host.at("before", 4, "exit 1");
    host.at("before", 6, KILL_ALL);
    await host.start(`./resumegate each --check 'echo {} >> checked; grep -xF {} sent || exit 3' -- ./send {} < list`);
    await host.cli("flush");
    await host.endDeadRun();
    const findings = async () =>
      (await server.ok("GET", "/items", { query: { job: host.job, period: "May", state: "asked" } })).items.map(
        ({ finding }: any) => finding?.result,
      );
    expect(await findings()).toEqual(["found", "absent", undefined]);
    void host.cli("agent");
    await expect.poll(findings).toEqual(["found", "absent", "absent"]);

    const { gate } = await host.person.answer({ [item(2)]: "no", [item(4)]: "no", [item(6)]: "no" });
    expect(gate).toMatchObject({ action: "locked", blockers: [{ code: "probe_disagrees" }] });
    await host.person.post("/answers", { item: item(2), answer: "yes" });
    host.write("sent", `${[...host.lines("sent"), "c4@example.com"].join("\n")}\n`);
    expect(await host.resume()).toMatchObject({ code: 0 });
    expect(host.lines("sent").sort()).toEqual(ids(6));
    expect([...new Set(host.lines("checked"))].sort()).toEqual([2, 4, 6].map((number) => `c${number}@example.com`));
  });

  test("in a stage of resumegate.yaml, the next stage waits for every item, whatever the script's exit code", async () => {
    const host = await mailer(ids(4));
    const stages = [
      { name: "mail", kind: "external", run: "./resumegate each -- ./send {} < list || true" },
      { name: "archive", kind: "save", run: "echo >> archived x" },
    ];
    host.write("resumegate.yaml", JSON.stringify({ jobs: { [host.job]: { stages } } }));
    host.at("after", 2, "exit 1");
    expect((await host.cli("run", host.job, "--period", "May")).stderr).toContain('Stage "mail" left 1 item in doubt');
    expect(host.lines("archived")).toEqual([]);
    expect((await host.person.answer({ "done:archive": "no" })).gate.fromStage).toBe("archive");
    await host.resume();
    expect([host.lines("sent"), host.lines("archived"), await host.person.verdict()]).toEqual([
      ids(4),
      ["x"],
      "ok/reported",
    ]);
  });

  test("an ID reaches the command as plain text, with a key of its own, also outside a run", async () => {
    const odd = ["$(touch x)", "`touch x`", "a 'b' \"c\"; touch x", "back\\nslash\\", "-n", "{} $& *", "請求　一"];
    const host = await mailer();
    host.write("list", `\uFEFF${odd.join("\r\n")}\r\n\r\n  ${odd[0]} `);
    const line = `printf '%s\\n' {} "{}" '{}' "$RESUMEGATE_ITEM" "$1" >> sent; echo $RESUMEGATE_IDEMPOTENCY_KEY >> keys`;
    host.write(
      "job",
      `#!/bin/bash\nsay() { :; }; export -f say\n"${process.execPath}" "${BIN}" each -- bash -ec 'say; '"$LINE" _ {} < list`,
    );
    expect(await host.start("./job", { LINE: line })).toMatchObject({ code: 0 });
    expect(new Set(host.lines("keys")).size).toBe(odd.length);
    expect(await host.run(["./job"], { LINE: line })).toMatchObject({ code: 0 });
    const once = odd.flatMap((id) => Array(5).fill(id));
    expect([host.lines("sent"), existsSync(path.join(host.home, "x"))]).toEqual([[...once, ...once], false]);
  });

  test.each([
    ["an empty list", ": |", "The list of items is empty"],
    ["a long ID", "(cat list; echo; printf %0201d 0) |", "Line 41 of the list has 201 characters"],
    ["too many", "seq 1000001 |", "more than the limit of 1,000,000"],
    ["UTF-16", "iconv -t UTF-16 list |", "not UTF-8"],
    ["the same IDs again", "./resumegate each -- true < list; cat list |", "some of the same IDs"],
  ])("%s sends nothing, and is a stop even if the script goes on", async (_, source, words) => {
    const host = await mailer();
    expect((await host.start(`${source} ./resumegate each -- ./send {}; true`)).stderr).toContain(words);
    const { state, runs } = await host.person.decision();
    expect([host.lines("sent"), runs[0].reason]).toEqual([[], expect.stringContaining(words)]);
    expect(["unknown", "stopped_at_input"]).toContain(state);
  });

  test.each([
    ": | ./resumegate each --allow-empty -- false",
    "./resumegate input --empty-confirmed; : | ./resumegate each -- false",
  ])("an empty list is no stop where the job confirms it: %s", async (line) => {
    const host = await mailer();
    expect(await host.start(line)).toMatchObject({ code: 0 });
    expect(await host.person.verdict()).toMatch(/^ok/);
  });
});

const PROGRAMS = {
  "job.mjs": `import { appendFileSync, existsSync, readFileSync } from "node:fs";
    import { each } from "${ROOT}/dist/client.js";
    const customers = readFileSync("list", "utf8").split("\\n").filter(Boolean).map((address) => ({ address }));
    const batch = each(customers, { key: (customer) => customer.address });
    for await (const { address } of batch) {
      if (existsSync("broken") && address.startsWith("c2@")) { batch.refuse(); continue; }
      if (existsSync("broken") && address.startsWith("c5@")) throw new Error("The connection broke.");
      appendFileSync("sent", address + "\\n");
    }`,
  "job.py": `import os, resumegate
batch = resumegate.each([{"address": line} for line in open("list").read().split()], key=lambda c: c["address"])
for customer in batch:
    if os.path.exists("broken") and customer["address"].startswith("c2@"):
        batch.refuse()
        continue
    if os.path.exists("broken") and customer["address"].startswith("c5@"):
        break
    with open("sent", "a") as sent:
        print(customer["address"], file=sent)`,
};

describe.each([
  ["job.mjs", `"${process.execPath}" job.mjs`],
  ["job.py", "python3 job.py"],
] as const)("the iterator in %s", (file, line) => {
  async function withProgram(list: string[]) {
    const host = await mailer(list);
    host.write(file, PROGRAMS[file]);
    host.write("resumegate.py", await (await fetch(`${server.url}/api/v1/resumegate.py`)).text());
    return host;
  }

  test("leaves in doubt the item whose body did not end, and is continued", async () => {
    const host = await withProgram([...ids(8), ...ids(2)]);
    host.write("broken", "");
    await host.start(line, OFFLINE);
    await host.cli("flush");
    expect(await host.counts()).toMatchObject({ total: 8, done: 3, refused: 1, inDoubt: 1, notTried: 3 });
    rmSync(path.join(host.home, "broken"));
    expect(await host.resume({ [item(5)]: "no" })).toMatchObject({ code: 0 });
    expect([host.lines("sent").sort(), await host.person.verdict()]).toEqual([ids(8), "ok/reported"]);

    await host.run(["sh", "-c", line]);
    expect(host.lines("sent").slice(8)).toEqual(ids(8));
  });

  test("begins nothing of a bad list, or in a resume that has lost its runner", async () => {
    const host = await withProgram([...ids(2), "x".repeat(201)]);
    expect((await host.start(line)).stderr).toContain("Item 3 of the list has 201 characters");
    host.write("list", "a");
    expect((await host.run(["sh", "-c", line], { RESUMEGATE_ORDER_ID: "1" })).stderr).toContain(
      "cannot reach its runner",
    );
    expect(host.lines("sent")).toEqual([]);
  });
});

test.each(["list(items)", "list(ThreadPoolExecutor().map(print, items))", "Pool(2).map(print, items)"])(
  "Python's iterator marks nothing as done for %s",
  async (use) => {
    const host = await mailer();
    const imports =
      "from concurrent.futures import ThreadPoolExecutor; from multiprocessing import Pool; import resumegate";
    host.write("job.py", `${imports}\nitems = resumegate.each(["a", "b"])\n${use}`);
    const { stderr } = await host.start("python3 -B job.py", { PYTHONPATH: path.join(ROOT, "dist") });
    expect([stderr, await host.counts()]).toEqual([expect.stringContaining("Use a plain for loop"), undefined]);
  },
);

import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { pagesIn, ROOT } from "@/scripts/manual/pages";
import { SHIFTED_CLOCK, testClock } from "../support/clock";
import { onCall } from "../support/example-on-call";
import { blocksOf, followPage } from "../support/follow-page";
import { startServer } from "../support/server";

// The pages' commands run as they are written. Only the programs of the reader's own, such as pg_dump, are stand-ins.

/** A server on a clock of its own, and a host that is set up by the install page's commands. */
async function hostFor(page: string) {
  const clock = testClock(Date.parse("2026-09-20T00:00:00Z"));
  const server = await startServer({ clock });
  const reader = followPage(page);
  onTestFinished(() => reader.leave().then(server.stop));
  Object.assign(reader.places, { "https://gate.example.com": server.url, "a-job-token": await server.jobToken() });
  const node = `TEST_CLOCK=${clock.file} exec "${process.execPath}" --require "${SHIFTED_CLOCK}" "$@"`;
  reader.write("/usr/local/bin/node", `#!/bin/sh\n${node}\n`);

  const install = blocksOf("docs/operations/install.md");
  const variables = reader.fill(install.find(({ language }) => language === "crontab")!.text);
  const env = {
    TZ: "UTC",
    ...Object.fromEntries(
      variables
        .trim()
        .split("\n")
        .map((line) => line.split("=")),
    ),
  };
  const terminal = reader.terminal(env);
  const download = install.find(({ text }) => text.includes("resumegate.mjs"))!.text;
  expect(await terminal.type(`mkdir /usr/local/lib\n${download}`)).not.toContain("[exit");

  let crontab = "";
  /** Starts each line as cron does, at its time of that day or at the given time. Gives their exit codes. */
  async function cron(when: string): Promise<number[]> {
    const codes: number[] = [];
    for (const [, minute, hour, command] of crontab.matchAll(/^(\S+) +(\S+)(?: +\S+){3} +(.+)$/gm)) {
      const time = when.includes("T") ? when : `${when}T${hour!.padStart(2, "0")}:${minute!.padStart(2, "0")}`;
      await clock.set(Date.parse(`${time}Z`));
      expect(command, "cron ends a command at a bare %").not.toMatch(/(?<!\\)%/);
      reader.write("/srv/.cron-line", command!.replaceAll("\\%", "%"));
      const printed = await terminal.type("(cd && sh /srv/.cron-line)");
      console.log(`${time} ${command}\n${printed}`);
      codes.push(Number(/\[exit (\d+)]/.exec(printed)?.[1] ?? 0));
    }
    return codes;
  }

  return {
    ...reader,
    server,
    clock,
    terminal,
    cron,
    /** Installs the page's next crontab, and lets cron run it. */
    nextCrontab: (when: string) => ((crontab = reader.next("crontab")), cron(when)),
    script: (file: string, lines: string) => reader.write(file, `#!/bin/sh\n${lines}\n`),
    startAgent: () => reader.terminal(env).type("resumegate agent &"),
    ownTerminal: async () => reader.terminal({ ...env, RESUMEGATE_TOKEN: (await server.person("responder")).token }),
    period: (job: string, period: string) => onCall(server.api, job, period),
  };
}

type Host = Awaited<ReturnType<typeof hostFor>>;

async function backup(host: Host) {
  const { server, period } = host;
  const twentyMinutes = `echo $(($(cat ${host.clock.file}) + 1200000)) > /srv/shift; mv /srv/shift ${host.clock.file}`;
  const dump = (lines: string) => host.script("/usr/local/bin/pg_dump", lines);
  const goodDump = () => dump(`${twentyMinutes}; sleep 0.1; seq 1000`);
  const saved = (day: string) => String(gunzipSync(readFileSync(host.fill(`/srv/backup/shop-${day}.sql.gz`))));
  host.write("/srv/backup/.keep", "");

  dump("exit 1");
  expect(await host.nextCrontab("2026-09-21")).toEqual([0]);
  await host.nextCrontab("2026-09-22");
  expect(await period("backup", "2026-09-22").verdict()).toBe("unknown/partial_write");
  await server.ok("POST", "/jobs/backup/confirm");

  goodDump();
  host.write("/srv/backup.sh", host.next("sh"));
  expect(await host.nextCrontab("2026-09-23")).toEqual([0]);
  expect(await period("backup", "2026-09-23").verdict()).toBe("ok/verified");

  dump("exit 1");
  expect(await host.nextCrontab("2026-09-24")).toEqual([1]);
  await acceptChange(host, "backup");
  await host.startAgent();
  dump("seq 1000");
  await period("backup", "2026-09-24").resume({ "done:run": "no" });
  await expect.poll(period("backup", "2026-09-24").verdict).toBe("ok/verified");
  expect(saved("2026-09-24")).toContain("1000\n");

  goodDump();
  for (const day of [25, 26, 27, 28]) await host.cron(`2026-09-${day}`);
  const { suggestions } = await server.ok("GET", "/jobs/backup/expected-ranges");
  expect(Object.keys(suggestions)).toEqual(["durationSeconds", "artifactBytes"]);
  const ranges = Object.entries<any>(suggestions).map(([measure, { min, max }]) => [measure, { min, max }]);
  await server.ok("PUT", "/jobs/backup/expected-ranges", { body: Object.fromEntries(ranges) });
  dump("true");
  expect(await host.cron("2026-09-29")).toEqual([0]);
  const tooQuick = period("backup", "2026-09-29");
  expect(await tooQuick.verdict()).toBe("unknown/out_of_range");

  await tooQuick.post("/disputes", { reason: "The dump is empty." });
  await host.terminal.type("rm /srv/backup/shop-2026-09-29.sql.gz");
  await tooQuick.post("/probe-requests", {});
  await expect.poll(tooQuick.findings).toContain("artifact run absent");
  goodDump();
  await tooQuick.resume({ "done:run": "no" });
  await expect.poll(tooQuick.verdict).toBe("ok/verified");
  expect(saved("2026-09-29")).toContain("1000\n");
}

async function acceptChange({ server }: Host, job: string) {
  const { id } = (await server.ok("GET", `/jobs/${job}`)).pendingChange;
  await server.ok("POST", `/jobs/${job}/pending-change`, { body: { id, accept: true } });
}

async function poller(host: Host) {
  const { server } = host;
  const at = (minute: number) => `2026-09-21T00:${String(minute).padStart(2, "0")}`;
  const verdict = (minute: number) => host.period("poller", `${at(minute)}+00:00`).verdict();
  const alerts = async () => (await server.ok("GET", "/alerts", { query: { open: "true" } })).items;
  host.script("/srv/poll-orders.sh", "test ! -e /srv/down");
  expect(await host.nextCrontab(at(0))).toEqual([0]);
  expect(await host.nextCrontab(at(5))).toEqual([0]);

  await server.ok("PUT", "/jobs/poller/safe-to-run-again", { body: { ground: "same_result" } });
  await server.ok("PUT", "/jobs/poller", { body: { ...(await server.ok("GET", "/jobs/poller")), alertAfter: 3 } });
  host.write("/srv/down", "");
  for (const minute of [10, 15]) await host.cron(at(minute));
  expect([await verdict(15), await alerts()]).toEqual(["stopped_at_input/failed", []]);
  await host.cron(at(20));
  expect(await alerts()).toHaveLength(1);

  await host.terminal.type("rm /srv/down");
  expect(await host.nextCrontab(at(25))).toEqual([0]);
  expect(await verdict(20)).toBe("closed/superseded");
}

async function batch(host: Host) {
  const CUSTOMERS = ["ann", "bob", "cho", "dee"];
  const sent = () => host.read("/srv/billing/sent").trim().split("\n");
  host.write("/srv/billing/customers.txt", `${CUSTOMERS.join("\n")}\n`);
  host.script("/srv/billing/send-invoice.sh", 'echo "$1" >> sent; [ "$1" != bob ] || [ ! -e crash ] || kill -9 $PPID');
  const loop = 'while read -r customer; do ./send-invoice.sh "$customer"; done < customers.txt';
  host.script("/srv/billing/send-invoices.sh", loop);
  expect([await host.nextCrontab("2026-10-01"), sent()]).toEqual([[0], CUSTOMERS]);
  host.patch("/srv/billing/send-invoices.sh");

  host.write(
    "/srv/billing/send.mjs",
    `const customers = [{ email: "ann" }, { email: "bob" }], sendInvoice = () => {};
for (const customer of customers) {\n  await sendInvoice(customer);\n}\n`,
  );
  host.patch("/srv/billing/send.mjs");
  host.write("/srv/billing/node_modules/.keep", "");
  symlinkSync(ROOT, host.fill("/srv/billing/node_modules/resumegate"));
  expect(await host.terminal.type(`cd /srv/billing\n${host.next("sh")}`)).toBe("");
  host.write(
    "/srv/billing/send.py",
    `from types import SimpleNamespace
customers, send_invoice = [SimpleNamespace(email=name) for name in ("ann", "bob")], id
for customer in customers:\n    send_invoice(customer)\n`,
  );
  host.patch("/srv/billing/send.py");
  for (const [job, command] of Object.entries({ node: "node send.mjs", python: "python3 send.py" })) {
    expect(await host.terminal.type(`resumegate run --job ${job} --period 2026-09 -- ${command}`)).toBe("");
    expect((await host.period(job, "2026-09").decision()).items).toMatchObject([{ total: 2, done: 2 }]);
  }

  await host.terminal.type("rm sent; touch crash");
  await host.nextCrontab("2026-11-01");
  const october = host.period("invoices", "2026-10");
  expect((await october.decision()).items).toMatchObject([{ done: 1, inDoubt: 1, notTried: 2 }]);
  await host.startAgent();
  await october.resume();
  await expect.poll(october.verdict).toMatch(/^ok/);
  expect(sent()).toEqual(CUSTOMERS);
}

/** What a person types to confirm every question of a plan. */
async function confirmPlan({ server }: Host, query: Record<string, string>) {
  const { checklist } = await server.ok("GET", "/plans/preview", { query });
  return `${"y\n".repeat(checklist.length)}start\nThe cause is fixed.\n`;
}

async function chain(host: Host) {
  const JOBS = ["extract", "load", "report"];
  const ran = () => host.read("/srv/ran").match(/\w+(?= 2026-10-02)/g);
  for (const job of JOBS)
    host.script(`/srv/${job}.sh`, `[ ! -e /srv/${job}.down ] && echo ${job} $RESUMEGATE_PERIOD >> /srv/ran`);
  expect(await host.nextCrontab("2026-10-01")).toEqual([0, 0, 0]);
  expect(await host.nextCrontab("2026-10-02")).toEqual([0, 0, 0]);
  host.write("/srv/extract.down", "");
  expect([await host.nextCrontab("2026-10-03"), ran()]).toEqual([[1, 75, 75], null]);
  expect((await host.server.ok("GET", "/alerts")).items).toHaveLength(1);

  await host.terminal.type("rm /srv/extract.down");
  await host.startAgent();
  const terminal = await host.ownTerminal();
  const [decide, plan] = host.next("sh").split(/(?<=\n)(?=resumegate plan)/);
  expect(await terminal.type(decide!, "y\nn\n\n")).toContain("[exit 2]");
  const keys = await confirmPlan(host, { job: "extract", from: "2026-10-02", to: "2026-10-02", downstream: "true" });
  expect(await terminal.type(plan!, keys)).not.toContain("[exit");
  expect(ran()).toEqual(JOBS);
}

async function backfill(host: Host) {
  host.script("/srv/export.sh", 'echo "$1" >> /srv/exported');
  expect(await host.nextCrontab("2026-09-27")).toEqual([0]);
  host.write("/srv/exported", "");
  expect(await host.nextCrontab("2026-09-28")).toEqual([0]);
  await host.clock.set(Date.parse("2026-10-03T09:00Z"));
  await expect.poll(host.period("usage", "2026-10-02").verdict).toBe("not_started/no_start");

  await host.startAgent();
  const keys = await confirmPlan(host, { job: "usage", from: "2026-09-28", to: "2026-10-02" });
  expect(await (await host.ownTerminal()).type(host.next("sh"), keys)).not.toContain("[exit");
  expect(host.read("/srv/exported").match(/\d\d$/gm)).toEqual(["27", "28", "29", "30", "01", "02"]);
}

async function aiAgent(host: Host) {
  const verdict = (day: number) => host.period("digest", `2026-09-${day}`).verdict();
  const result = (more: object) =>
    `echo '${JSON.stringify({ type: "result", subtype: "success", is_error: false, num_turns: 2, ...more })}'`;
  const claude = (lines: string) => host.script("/usr/local/bin/claude", lines);
  const published = () => readdirSync(host.fill("/srv/digest/")).filter((name) => name.startsWith("out-"));
  host.script("/srv/digest/publish.sh", 'cp "$1" "out-$RESUMEGATE_PERIOD"');
  host.write("/srv/digest/draft.md", "Yesterday's news");

  claude(result({ permission_denials: [{ tool_name: "Write" }] }));
  expect(await host.nextCrontab("2026-09-21")).toEqual([0]);
  expect([await host.nextCrontab("2026-09-22"), await verdict(22)]).toEqual([[2], "unknown/partial_write"]);

  host.write("/srv/digest/resumegate.yaml", host.next("yaml"));
  expect([await host.nextCrontab("2026-09-23"), await verdict(23)]).toEqual([[2], "stopped_at_input/compute_failed"]);
  claude(result({}));
  expect([await host.cron("2026-09-24"), await verdict(24)]).toEqual([[2], "stopped_at_input/compute_failed"]);

  host.patch("/srv/digest/resumegate.yaml");
  claude(`[ -e tried ] || { touch tried; exit 1; }; echo News > draft.md; ${result({ total_cost_usd: 0.4 })}`);
  expect([await host.cron("2026-09-25"), await verdict(25)]).toEqual([[0], "ok/reported"]);
  expect(published()).toEqual(["out-", "out-2026-09-22", "out-2026-09-25"]);
}

const WALKS: Record<string, (host: Host) => Promise<void>> = {
  "docs/how-to/ai-agent.md": aiAgent,
  "docs/how-to/backfill.md": backfill,
  "docs/how-to/backup.md": backup,
  "docs/how-to/batch.md": batch,
  "docs/how-to/chain.md": chain,
  "docs/how-to/poller.md": poller,
};

/** Its scripts go by the host's own clock, so without-node.test.ts follows it. */
const WITHOUT_NODE = "docs/how-to/without-node.md";
const PAGES = pagesIn("docs/how-to").filter((page) => page !== WITHOUT_NODE);

test.each(PAGES)("every command of %s does what the page says", async (page) => {
  expect(WALKS).toHaveProperty([page]);
  const host = await hostFor(page);
  await WALKS[page]!(host);
  expect(host.skipped()).toEqual([]);
});

import { randomUUID } from "node:crypto";
import { readFileSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { shellHost } from "../support/shell-host";
import { useServer } from "../support/stops";
import { packedText } from "../support/packed-text";

const server = useServer({ env: { RESUMEGATE_TRUSTED_PROXIES: "127.0.0.1" } });
const send = (crontab: string, more = {}, token?: string) =>
  server.api("POST", "/crontabs", { body: { crontab, timeZone: "UTC", ...more }, token });
const job = (name: string) => server.api("GET", `/jobs/${encodeURIComponent(name)}`);
const namesIn = ({ json }) => json.jobs.map(({ name, status }) => `${name} ${status}`);

/** Starts a user crontab's last line as Debian's cron does. */
function asCron(host: ReturnType<typeof shellHost>, crontab: string) {
  const lines = crontab.trimEnd().split("\n");
  const settings = lines.flatMap((line) => [...line.matchAll(/^(\w+)="?(.*?)"?$/g)].map(([, ...pair]) => pair));
  const env = { SHELL: "/bin/sh", ...Object.fromEntries(settings) };
  const [, command, input = ""] = /^(?:@\w+|(?:\S+ ){4}\S+) ((?:\\.?|[^%\\])*)%?(.*)$/.exec(lines.at(-1)!)!;
  const typed = input.replace(/\\%|%/g, (found) => (found === "%" ? "\n" : "%"));
  return host.run([env.SHELL, "-c", command!.replace(/\\([%\\])/g, "$1")], env, typed && `${typed}\n`);
}

async function wrapped(host: ReturnType<typeof shellHost>, crontab: string, ...flags: string[]) {
  const env = { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: await server.jobToken() };
  const ended = await host.run([host.resumegate, "crontab", "--prefix", randomUUID(), ...flags], env, crontab);
  expect(ended.code, ended.stderr).toBe(0);
  return ended.stdout;
}

test.each([
  [
    "pipes and redirections",
    `@daily cd / && pwd | tr / x > ~/out 2>&1; cat ~/out; echo "it's" 'so' >&2 # isn't it`,
    "x\n",
  ],
  ["input and escapes", String.raw`@daily printf '\%s\n' 5\% a\\\\b; cat%one 'two'%3\%`, "5%\na\\b\none 'two'\n3%\n"],
  ["its shell", `SHELL=/bin/bash\nA=" a b "\n@reboot [[ -n $A ]] && echo "$0|$A|$#" && exit 7`, "/bin/bash| a b |0\n"],
  ["the background", "@hourly (sleep 0.1; echo late) & echo early", "early\nlate\n"],
  ["its environment", "PATH=/bin:/usr/bin\nB=$HOME\n@daily env | grep -v ^RESUMEGATE_ | sort", "B=$HOME\n"],
])("a wrapped line keeps %s", async (_, crontab, printed) => {
  const host = shellHost();
  const before = await asCron(host, crontab);
  expect(before.stdout).toContain(printed);
  const after = await asCron(host, await wrapped(host, crontab));
  expect({ ...after, stderr: before.code ? after.stderr.replace(/^resumegate: .*\n/gm, "") : after.stderr }).toEqual(
    before,
  );
});

test("a line reports to the job that was made for it, under any name", async () => {
  const host = shellHost();
  const name = String.raw`日報 it's 5% \% $(x) \\`;
  expect(await asCron(host, await wrapped(host, "@daily echo hi", "--name", `1=${name}`))).toEqual({
    code: 0,
    stdout: "hi\n",
    stderr: "",
  });
  expect((await server.ok("GET", "/periods", { query: { job: name } })).items).toMatchObject([{ state: "ok" }]);
});

test("a start is granted while the last minute's run goes on, and after a failure", async () => {
  await send("* * * * * /srv/poll.sh");
  const minute = Math.floor(Date.now() / 60_000) * 60_000;
  const start = (ago: number) =>
    server.ok("POST", "/leases", {
      body: { job: "poll", runId: `run-${ago}`, startedAt: new Date(minute - ago * 60_000 + 2000).toISOString() },
    });
  const first = await start(3);
  expect([first.granted, (await start(2)).granted]).toEqual([true, true]);
  await server.ok("POST", "/records", {
    body: { job: "poll", runId: "run-3", period: first.period, status: "failed" },
  });
  expect((await start(1)).granted).toBe(true);
});

test("importing again adds nothing, and an unrelated job of the same name is left alone", async () => {
  await server.ok("PUT", "/jobs/backup", { body: { description: "Another team's" } });
  const stranger = (await job("backup")).json;
  const text = "CRON_TZ=Asia/Tokyo\n0 3 * * * /srv/backup.sh\n0 4 * * * /srv/sweep.sh\n";
  expect(namesIn(await send(text, { dryRun: true }))).toEqual(["backup-2 new", "sweep new"]);
  expect((await send(text, { names: { 3: "backup" } })).json.errors).toMatchObject([{ path: "names.3" }]);
  expect((await job("backup-2")).status).toBe(404);

  const first = await send(text, { names: { 3: "掃除" } });
  expect((await job("掃除")).json).toMatchObject({
    confirmed: true,
    schedule: { cron: "0 4 * * *", timeZone: "Asia/Tokyo" },
  });
  await server.ok("PUT", "/jobs/backup-2", { body: { description: "Changes since the hand-off" } });
  const [again, twice] = [await send(text), await send(first.json.crontab)];
  expect(namesIn(again)).toEqual(["backup-2 known", "掃除 known"]);
  expect(namesIn(twice)).toEqual(["backup-2 wrapped", "掃除 wrapped"]);
  expect([again.json.crontab, twice.json.crontab]).toEqual([first.json.crontab, first.json.crontab]);
  expect((await job("backup")).json).toEqual(stranger);
  expect(namesIn(await send(text, { prefix: "web2" }))).toEqual(["web2-backup new", "web2-sweep new"]);
});

test("the same line on two hosts makes two jobs, unless a person says that they are one", async () => {
  const env = { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: await server.jobToken() };
  const [one, two, three] = [shellHost(), shellHost(), shellHost()];
  const jobOn = async (host: typeof one, ...flags: string[]) =>
    /--job (\S+)/.exec((await host.run([host.resumegate, "crontab", ...flags], env, "@daily /srv/rotate")).stdout)?.[1];
  expect([await jobOn(one), await jobOn(two), await jobOn(one)]).toEqual(["rotate", "rotate-2", "rotate"]);
  expect(await jobOn(three, "--same-jobs")).toBe("rotate");
  const pasted = await send("@daily /srv/rotate", { sameJobs: false });
  expect([namesIn(pasted), pasted.json.notes]).toMatchObject([["rotate-3 new"], [{ code: "otherHost" }]]);
});

test("calls that name no host are told apart by their address", async () => {
  const body = { crontab: "@daily /srv/vacuum", timeZone: "UTC" };
  const from = async (address: string) =>
    namesIn(await server.api("POST", "/crontabs", { body, headers: { "x-forwarded-for": address } }))[0];
  const found = [await from("192.0.2.1"), await from("192.0.2.2"), await from("192.0.2.1")];
  expect(found).toEqual(["vacuum new", "vacuum-2 new", "vacuum known"]);
});

test("a person marks new jobs as safe to run again while importing them", async () => {
  const host = shellHost();
  const token = await server.jobToken();
  const env = { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: server.adminToken, RESUMEGATE_JOB_TOKEN: token };
  const text = "@hourly /srv/inbox\n@daily /srv/bill\n@hourly /srv/mirror\n";
  const pipe = (safe: string, more = {}) =>
    host.run([host.resumegate, "crontab", "--safe", safe], { ...env, ...more }, text);
  for (const [ended, cause] of [
    [await pipe("1=harmless"), "The grounds are"],
    [await pipe("9=same_result"), "Line 9 makes no new job"],
    [await pipe("1=same_result", { RESUMEGATE_TOKEN: token }), "Only a person"],
  ] as const)
    expect(ended).toMatchObject({ code: 1, stdout: text, stderr: expect.stringContaining(cause) });

  expect((await pipe("1,3=same_result")).code).toBe(0);
  const marks = await Promise.all(["inbox", "bill", "mirror"].map(job));
  expect(marks.map(({ json }) => [json.catchUp, json.stages[0].repeatSafe])).toEqual([
    ["latest", "same_result"],
    ["each", undefined],
    ["latest", "same_result"],
  ]);
});

test.each([
  ["/bin/false | gzip > dump.gz", 0, "unknown/partial_write"],
  ["yes | head -n 1 | grep z", 1, "ok/reported"],
  [String.raw`[ "$(date -d tomorrow +\%d)" -eq 32 ] && /bin/echo month-end`, 1, "ok/nothing_to_do"],
  ["[ -d / ] && /bin/false", 1, "unknown/partial_write"],
  ["flock -n held /bin/echo polled", 1, "ok/nothing_to_do"],
  ["flock -n free /bin/false", 1, "unknown/partial_write"],
])("the imported line `%s` still exits with %i, and is %s", async (line, code, verdict) => {
  const host = shellHost();
  const crontab = await wrapped(host, `@daily ${line}`);
  const holding = { ...host, run: (words: string[], env = {}) => host.run(["flock", "-o", "held", ...words], env) };
  expect(await asCron(holding, crontab)).toMatchObject({ code, stdout: "" });
  const { items } = await server.ok("GET", "/periods", { query: { job: /--job (\S+)/.exec(crontab)![1]! } });
  expect(items.map(({ state, reason }) => `${state}/${reason}`)).toEqual([verdict]);
});

test("a job token makes only its own jobs, unconfirmed", async () => {
  const token = await server.jobToken(["mine"]);
  expect((await send("@daily /mine\n@daily /theirs", {}, token)).status).toBe(403);
  expect((await send("@daily /mine", {}, token)).status).toBe(200);
  expect((await job("mine")).json).toMatchObject({ confirmed: false, overlap: "allow" });
});

test("no secret is stored or logged, by the import or by a failed run", async () => {
  const host = shellHost();
  const ended = await asCron(
    host,
    await wrapped(host, "DB=zebra1\n@daily /bin/false zebra2 -pzebra3%zebra4", "--name", "2=secretive"),
  );
  expect(ended.code).toBe(1);
  await send("@daily /srv/login zebra5\nzebra6 is no line");
  const files = readdirSync(server.dataDir, { recursive: true, encoding: "utf8" }).map((name) =>
    path.join(server.dataDir, name),
  );
  const stored = files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, "latin1"));
  const shown = [await server.ok("GET", "/audit"), await server.ok("GET", "/periods", { query: { job: "secretive" } })];
  const all = [...stored, await packedText(server), JSON.stringify(shown), server.output()].join();
  expect(all).toContain("secretive");
  expect(all).not.toContain("zebra");
});

test("the command never gives back less than it got, nor a person's token", async () => {
  const host = shellHost();
  const env = { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: (await server.person("responder")).token };
  const pipe = (text: string | Buffer, more = {}) => host.run([host.resumegate, "crontab"], { ...env, ...more }, text);
  const text = "@daily /srv/piped.sh\n99 * * * * /srv/bad.sh\n";
  expect(await pipe(text)).toMatchObject({
    code: 1,
    stdout: text,
    stderr: expect.stringContaining("needs a job token"),
  });
  expect((await job("piped")).status).toBe(404);
  expect((await pipe(Buffer.from([0x23, 0x0a, 0x23, 0x93, 0xfa]))).stderr).toContain("Line 2 is not UTF-8");

  const token = await server.jobToken();
  const ended = await pipe(text, { RESUMEGATE_JOB_TOKEN: token });
  expect(ended).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Line 2 was left unchanged: .*99 is outside 0 to 59/),
  });
  expect(ended.stdout).toMatch(new RegExp(`RESUMEGATE_TOKEN=${token}\n@daily .* run --job piped .*\n99 .*bad.sh\n$`));
});

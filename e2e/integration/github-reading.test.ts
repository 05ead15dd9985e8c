import { expect, test } from "vitest";
import { refusal } from "../support/github/endpoints";
import { CHECKS_SCHEMAS, schemaFaults } from "../support/github/schemas";
import { resume, useGithub } from "../support/github/source";
import { APP, privateKey } from "../support/github/stand-in";
import { DIAMOND, scheduledAt, workflowWith } from "../support/github/workflows";
import { periodOf, periodsOf } from "../support/stops";

const { server, clock, goTo, standIn, add, watch } = useGithub();

const ONE_JOB = { work: "" };
const BY_HAND = { event: "workflow_dispatch" };
const isRunList = (request: string) => request.includes("/runs?");

test("settings are tried before they are saved, and each mistake is named", async () => {
  const { github, repository, settings } = await standIn();
  github.push(repository, "nightly.yml", DIAMOND);
  const app = { ...APP, auth: "app", privateKey: privateKey() };
  const mistakes: [object, string][] = [
    [{ token: "wrong" }, "GitHub refused the token"],
    [{ token: undefined }, "token"],
    [{ repositories: "acme/../user" }, "OWNER/NAME"],
    [{ repositories: `${repository}, acme/other` }, "acme/other could not be read. It does not exist, or"],
    [{ repositories: "nobody/*" }, "sees no such repository"],
    [{ ...app, privateKey: "ghp_x" }, "This is not an App's private key"],
    [{ ...app, appId: "7" }, "GitHub refused the App"],
    [{ ...app, installationId: "7" }, "no such installation"],
  ];
  for (const [mistake, cause] of mistakes) {
    const { status, json } = await server.api("POST", "/github", { body: { name: "x", ...settings, ...mistake } });
    expect([status, json.detail]).toEqual([400, expect.stringContaining(cause)]);
  }
});

test("an App reads all that it is installed on, and renews its token", async () => {
  const { github, repository } = await standIn();
  const workflow = github.push(repository, "nightly.yml", DIAMOND);
  github.push(repository, "ci.yml", workflowWith(ONE_JOB, "on: [push]"));
  github.repository("acme/no-workflows");
  const { sync, read } = await add({ url: github.url, auth: "app", ...APP, privateKey: privateKey() });
  const { jobs, settings } = await read();
  expect(jobs).toMatchObject([{ name: expect.stringContaining("Nightly close") }]);
  expect(settings).toEqual({ url: github.url, auth: "app", ...APP });
  expect(github.installationTokens.size).toBe(1);

  await goTo("03:40");
  github.broken.set("report", "failure");
  github.start(workflow);
  github.broken.clear();
  expect(await sync()).toMatchObject({ status: "ok" });
  expect(github.installationTokens.size).toBe(2);
  expect(github.exchanges.filter(({ answer }) => answer.status === 401)).toEqual([]);

  // It is revoked before it expires.
  github.installationTokens.clear();
  const stop = periodOf(server, jobs[0].name, (await periodsOf(server, jobs[0].name))[0].period);
  await resume(stop, ["extract", "ledger", "invoices"]);
  await expect.poll(stop.verdict).toBe("ok/reported");
});

test("late runs fill their own scheduled times, and a dropped one is missed", async () => {
  const { github, workflow, sync, periods } = await watch(
    workflowWith(ONE_JOB, scheduledAt("0 3 * * *", "30 3 * * *", "0 12 * * *")),
  );
  // The first comes after the second's time, and the third long after its grace.
  for (const time of ["03:40", "04:10", "21:00"]) {
    await goTo(time);
    github.start(workflow);
    await sync();
  }
  expect(await periods()).toEqual(["03:00 ok/reported", "03:30 ok/reported", "12:00 ok/reported"]);

  const hourly = await watch(workflowWith(ONE_JOB, scheduledAt("0 1-6 * * *")));
  for (const time of ["01:10", "03:10", "04:10", "06:05", "06:20", "10:30"]) {
    await goTo(time);
    if (time !== "10:30") hourly.github.start(hourly.workflow);
    await hourly.sync();
  }
  expect((await hourly.periods()).filter((each) => !each.includes("ok/"))).toEqual(["02:00 not_started/no_start"]);
});

test("a time that has just been added to the schedule takes no run from before it was there", async () => {
  const { github, repository, workflow, sync, periods } = await watch(workflowWith(ONE_JOB, scheduledAt("0 11 * * *")));
  await goTo("10:00");
  github.push(repository, "nightly.yml", workflowWith(ONE_JOB, scheduledAt("0 9 * * *", "0 11 * * *")));
  await sync();
  await goTo("11:10");
  github.start(workflow);
  await sync();
  expect(await periods()).toEqual(["11:00 ok/reported"]);
});

test("the first reading takes a workflow's last three runs, also from behind other events, and alerts nobody", async () => {
  const { job, periods } = await watch(DIAMOND, ({ start, broken, workflows: [workflow] }) => {
    const midnight = new Date(clock.now()).setUTCHours(0, 0, 0, 0);
    for (let days = 9; days > 0; days--) {
      if (days === 1) broken.set("report", "failure");
      start(workflow!, { createdAt: midnight - days * 86_400_000 + 4 * 3_600_000 });
    }
    for (let pushes = 0; pushes < 50; pushes++) start(workflow!, { event: "push" });
  });
  expect(await periods()).toEqual(["03:17 ok/reported", "03:17 ok/reported", "03:17 unknown/partial_write"]);
  const { items } = await server.ok("GET", "/alerts", { query: { job } });
  expect(items.filter(({ raisedAt }: any) => raisedAt)).toEqual([]);
});

test("a run by hand makes up for a stop only where it cannot have done other work", async () => {
  const { github, workflow, night, sync, today, periods } = await watch(workflowWith(ONE_JOB));
  const byHand = async (more = {}) => (await clock.skip(10), github.start(workflow, { ...BY_HAND, ...more }), sync());
  await night();
  await byHand();
  github.start(workflow, { event: "push" });
  await sync();
  expect(await periods()).toEqual(["03:17 ok/reported", "#2 ok/reported"]);

  const failed = await night({ work: "failure" });
  await byHand();
  expect(await failed.verdict()).toBe("unknown/possible_duplicate");

  await goTo("03:00");
  await goTo("08:00");
  await byHand();
  expect(await today().verdict()).toBe("ok/reported");

  await goTo("08:00");
  await byHand({ branch: "fix" });
  expect(await today().verdict()).toBe("unknown/reported_unknown");
});

test("a rerun of a run that is more than 1,000 runs back is found", async () => {
  const { github, workflow, sync, night } = await watch(workflowWith(ONE_JOB), (github) => {
    for (let minutes = 1100; minutes > 0; minutes--)
      github.start(github.workflows[0]!, {
        ...BY_HAND,
        createdAt: Math.floor(clock.now() / 60_000 - minutes) * 60_000,
      });
  });
  const stop = await night();
  for (let pushes = 0; pushes < 90; pushes++) github.start(workflow, { event: "push" });
  await sync();
  github.attempt(stop.run, "maintainer");
  github.attempt(github.runs[0]!, "maintainer");
  for (let readings = 0; readings < 8; readings++) await clock.skip(200).then(sync);
  expect(await stop.verdict()).toBe("unknown/duplicate");
  expect(await periodOf(server, stop.key.job, "#1").verdict()).toBe("unknown/duplicate");
});

test("a refused, empty or damaged reply never shows that nothing ran", async () => {
  const { github, repository, workflow, night, sync, today } = await watch(DIAMOND);
  await night();
  await goTo("03:40");
  github.start(workflow);
  const troubles: [Parameters<typeof github.meddle>[0], string][] = [
    [() => refusal(401, "Bad credentials"), "refused the token"],
    [() => refusal(404, "Not Found"), "no access"],
    [(request) => (isRunList(request) ? refusal(500, "Server Error") : undefined), "HTTP 500"],
    [(request) => (isRunList(request) ? { raw: '{"total_count":2,"workflow_runs":[' } : undefined), "not whole JSON"],
    [(request) => (isRunList(request) ? { raw: '{"total_count":2}' } : undefined), "not understood"],
    [(request) => (isRunList(request) ? { raw: '{"total_count":0,"workflow_runs":[]}' } : undefined), "not complete"],
    [
      (request) => (request.includes("workflows?") ? { raw: '{"total_count":0,"workflows":[]}' } : undefined),
      "does not list",
    ],
    [(request) => (request.includes("/contents/") ? refusal(404, "Not Found") : undefined), "no access"],
    [
      (request, usual) =>
        isRunList(request) ? { ...usual(), headers: { link: '<http://127.0.0.1:1/api/v3/x>; rel="next"' } } : undefined,
      "another address",
    ],
  ];
  github.meddle(troubles[0]![0]);
  await goTo("08:00");
  for (const [meddler, fault] of troubles) {
    github.meddle(meddler);
    expect(await sync()).toMatchObject({ trouble: "failed", fault: expect.stringContaining(fault) });
    expect(await today().verdict(), `${repository}: ${fault}`).toBe("unknown/source_silent");
  }
  github.meddle();
  await sync();
  expect(await today().verdict()).toBe("ok/reported");
});

test("a repository that can no longer be read holds up no other", async () => {
  const { github, repository, settings } = await standIn();
  const names = [repository, `${repository}-lost`];
  const workflows = names.map((each) => github.push(each, "nightly.yml", workflowWith(ONE_JOB)));
  const { sync, read } = await add({ ...settings, repositories: names.join() });
  github.hidden.add(names[1]!);
  await goTo("08:00");
  for (const workflow of workflows) github.start(workflow);
  expect(await sync()).toMatchObject({ fault: expect.stringContaining(`${names[1]} could not be read`) });
  const [kept, lost] = (await read()).jobs.toSorted((a: any, b: any) => Number(a.unlisted) - Number(b.unlisted));
  expect(await periodsOf(server, kept.name)).toMatchObject([{ reason: "reported" }]);
  await expect.poll(() => periodsOf(server, lost.name)).toMatchObject([{ reason: "source_silent" }]);
});

test("GitHub is left alone for as long as its rate limits say", async () => {
  const { github, id, workflow, sync, read } = await watch(DIAMOND);
  const secondary = "You have exceeded a secondary rate limit";
  async function expectWait(seconds: number, lift: () => unknown = () => {}) {
    expect((await sync()).fault).toContain("rate limit");
    const sent = github.requests.length;
    await clock.skip(seconds - 45);
    expect((await server.api("POST", `/github/${id}/sync`)).status).toBe(409);
    expect(github.requests.length).toBe(sent);
    lift();
    await clock.skip(50);
  }
  github.meddle(() => refusal(429, secondary, { "retry-after": "200" }));
  await expectWait(200, () => github.meddle());
  await sync();

  // With no time given, it waits a minute, and then twice as long.
  github.meddle(() => refusal(403, secondary));
  await sync();
  const sent = github.requests.length;
  await clock.skip(61);
  await expect.poll(() => github.requests.length).toBe(sent + 1);
  await clock.skip(70);
  await expect.poll(async () => (await server.api("POST", `/github/${id}/sync`)).status).toBe(409);
  expect(github.requests.length).toBe(sent + 1);
  github.meddle();
  await clock.skip(60);
  await sync();

  Object.assign(github.hourly, { used: 5000, resetAt: clock.now() + 900_000 });
  github.start(workflow, BY_HAND);
  await expectWait(900);
  await expect.poll(async () => (await read()).status).toBe("ok");
});

test("a hundred workflows cost a small part of the hour's 5,000 requests, and none while nothing changes", async () => {
  const { github, settings } = await standIn();
  for (let at = 0; at < 150; at++) github.repository(`big/plain-${at}`);
  const workflows = Array.from({ length: 100 }, (_, at) =>
    github.push(`big/repo-${at % 20}`, `${at}.yml`, DIAMOND.replace("Nightly close", `Close ${at}`)),
  );
  const { sync, read } = await add({ ...settings, repositories: "big/*" });
  expect((await read()).jobs).toHaveLength(100);
  async function costOfReading() {
    const [sent, used] = [github.requests.length, github.hourly.used];
    await sync();
    return { requests: github.requests.length - sent, counted: github.hourly.used - used };
  }
  expect(github.hourly.used).toBeLessThan(450);
  // One for each workflow, two for each of their repositories, and the two pages of the list of repositories.
  expect(await costOfReading()).toEqual({ requests: 142, counted: 0 });

  const { used } = github.hourly;
  for (const workflow of workflows) github.start(workflow, BY_HAND);
  await clock.skip(60);
  await sync();
  expect(github.hourly.used - used).toBe(300);
});

test("a workflow that GitHub disables is a missed start, and one that a person disables asks for a pause", async () => {
  const { github, repository, workflow, jobPath, sync, read, today } = await watch(DIAMOND);
  const reasonAfter = async (change: () => unknown) => (
    change(),
    await sync(),
    (await read()).jobs[0].notStarting?.text
  );
  await goTo("08:00");
  expect(await reasonAfter(() => (workflow.state = "disabled_inactivity"))).toContain("no activity for 60 days");
  expect(await today().verdict()).toBe("not_started/no_start");
  expect((await server.ok("GET", jobPath)).pendingChange).toBeNull();

  expect(await reasonAfter(() => (workflow.state = "disabled_manually"))).toContain("Someone has disabled");
  expect(JSON.stringify((await server.ok("GET", jobPath)).pendingChange)).toContain('"paused":true');
  expect(await reasonAfter(() => (workflow.state = "active"))).toBeUndefined();
  expect(await reasonAfter(() => github.push(repository, "nightly.yml", "jobs: ["))).toContain("cannot be read");
  expect(await server.ok("GET", jobPath)).toMatchObject({ schedule: { cron: "17 3 * * *" } });
  expect(await reasonAfter(() => github.push(repository, "nightly.yml", null))).toContain("no longer on the default");
});

test("a run that is deleted while it runs is unknown", async () => {
  const { github, night, sync } = await watch(DIAMOND);
  github.hold();
  const stop = await night();
  expect(await stop.verdict()).toBe("running/running");
  github.runs.pop();
  await sync();
  expect(await stop.verdict()).toBe("unknown/reported_unknown");
});

test("the last lines end at the error, and the host that has the log never gets the token", async () => {
  const { github, night } = await watch(DIAMOND);
  const { key } = await night({ "Send invoices": "failure" });
  expect(github.logs.headers).toEqual([]);
  const lastLines = async () => (await server.ok("POST", "/source-output", { body: key })).parts;
  expect(await lastLines()).toEqual([{ name: "Send invoices", text: null }]);

  const lines = ["550 mailbox is full", "##[error]Process completed with exit code 1.", "Cleaning up"];
  for (const before of [1, 60_000]) {
    github.logs.text = [...Array(before).fill("sending"), ...lines]
      .map((line) => `2026-10-02T03:40:01.1234567Z ${line}\n`)
      .join("");
    expect((await lastLines())[0].text).toMatch(/^(sending\n){1,98}550 mailbox is full\n##\[error].*code 1\.$/);
  }
  expect(github.logs.headers.map(({ authorization }) => authorization)).toEqual(Array(4).fill(undefined));
});

test.runIf(CHECKS_SCHEMAS)("the check against GitHub's schemas finds what is wrong", async () => {
  const { github, night } = await watch(DIAMOND);
  await night();
  const good = github.exchanges.findLast(({ path }) => path.includes("/jobs?"))!;
  const withJob = (change: object) => {
    const json = { total_count: 1, jobs: [{ ...(good.answer.json as any).jobs[0], ...change }] };
    return { ...good, answer: { status: 200, json } };
  };
  const rerun = {
    method: "POST",
    path: "/repos/a/b/actions/runs/1/rerun",
    body: {},
    answer: { status: 201, json: {} },
  };
  expect(await schemaFaults([withJob({}), rerun])).toEqual([]);
  const wrong = {
    "must have required property 'head_sha'": withJob({ head_sha: undefined }),
    "must be equal to one of the allowed values": withJob({ conclusion: "failed" }),
    'must match format "date-time"': withJob({ started_at: "yesterday" }),
    "no parameter limit": { ...good, path: `${good.path}&limit=1` },
    "no such operation": { ...rerun, path: `${rerun.path}-failed` },
    "no field jobs": { ...rerun, body: { jobs: [] } },
    "no status 200": { ...rerun, answer: { status: 200 } },
  };
  for (const [fault, exchange] of Object.entries(wrong)) expect((await schemaFaults([exchange]))[0]).toContain(fault);
});

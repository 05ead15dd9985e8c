import { randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import { beforeAll, expect, test } from "vitest";
import { listedCheck, readOnly } from "../support/pings";
import { periodOf, periodsOf, useServer } from "../support/stops";

const { HealthChecksPingClient } = createRequire(import.meta.url)("healthchecks-io-client");

const server = useServer();
const KEY = "our-own-project-key-22";
beforeAll(async () => void (await server.ok("POST", "/ping-key", { body: { key: KEY } })));

const importChecks = (checks: object[], query = {}) =>
  server.ok("POST", "/imports/healthchecks", { body: { checks }, query });
const path = (job: string) => `/jobs/${encodeURIComponent(job)}`;
const verdicts = async (job: string) => (await periodsOf(server, job)).map(({ state, reason }) => `${state}/${reason}`);
const firstPeriod = async (job: string) => periodOf(server, job, (await periodsOf(server, job))[0].period);
const call = (address: string, init?: RequestInit) =>
  fetch(`${server.url}/ping/${address}`, { ...init, headers: { connection: "close", ...init?.headers } });

async function ping(address: string, init?: RequestInit) {
  const response = await call(address, init);
  return `${response.status} ${await response.text()}`;
}

async function newCheck(fields = {}) {
  const check = listedCheck(fields);
  await importChecks([check]);
  return check;
}

test("a real Healthchecks client reports with only its URL changed", async () => {
  const { name, uuid } = await newCheck();
  const client = new HealthChecksPingClient({ uuid, baseUrl: `${server.url}/ping`, returnResponse: true });
  expect(await client.start()).toBe("OK");
  expect(await verdicts(name)).toEqual(["running/running"]);
  await client.success("3 files saved");
  await client.start();
  await client.fail("copying\ndisk full");
  expect(await verdicts(name)).toEqual(["ok/reported", "unknown/partial_write"]);
  expect((await periodsOf(server, name))[1].stopReason).toBe("The job reported a failure: disk full");
  expect((await (await firstPeriod(name)).records())[0].report).toEqual({ status: "succeeded", log: "3 files saved" });
});

test("every form of address gets Healthchecks' answer", async () => {
  const { uuid, slug } = await newCheck();
  for (const base of [uuid, `${KEY}/${slug}`]) {
    for (const end of ["", "/", "/start", "/start/", "/log", "/fail", "/0", "/255", `/?rid=${randomUUID()}`])
      expect(await ping(base + end), end).toBe("200 OK");
    expect(await ping(`${base}/256`)).toBe("400 invalid url format");
    expect(await ping(`${base}?rid=7`)).toBe("400 invalid uuid format");
    expect(await ping(`${base}?stage=a%00b`)).toBe("400 invalid stage");
    expect(await ping(`${base}/finish`)).toBe("404 not found");
  }
  expect(await ping(`${KEY}/Upper`)).toBe("400 invalid url format");
  for (const unknown of [randomUUID(), "nothing", `${KEY}/nobody`, `wrong-key/${slug}`, "wrong-key/new?create=1"])
    expect(await ping(unknown)).toBe("404 not found");
  for (const method of ["HEAD", "GET", "POST", "PUT"]) {
    const { status, headers } = await call(uuid, { method, headers: { origin: "https://other.example" } });
    expect([status, headers.get("ping-body-limit"), headers.get("access-control-allow-origin")]).toEqual([
      200,
      "65536",
      "*",
    ]);
  }
});

test("a body with no content type is the log: its end, masked, without the address", async () => {
  const { name, uuid } = await newCheck();
  const text = `${"x".repeat(6_000_000)}\n+ curl https://hc-ping.com/${KEY}/other\nUUID=${uuid}\npassword=hunter2\n`;
  expect(
    await ping(`${uuid}/3`, { method: "POST", body: Buffer.concat([Buffer.from(text), Buffer.from([0, 0xff])]) }),
  ).toBe("200 OK");
  const [{ report }] = await (await firstPeriod(name)).records();
  expect(report).toEqual({
    status: "failed",
    exitCode: 3,
    reason: expect.stringMatching(/^Exit status 3/),
    reasonStatement: expect.objectContaining({ code: "hostSays.source.withLastLine" }),
    log: expect.any(String),
  });
  expect(report.log.slice(-120)).toContain("hc-ping.com/[masked]/other\nUUID=[masked]\npassword=[masked]\n");
});

test("create=1 makes one job, however many ask at once, and the list then gives it its UUID and schedule", async () => {
  await server.ok("PUT", path("nightly"), { body: {} });
  const answers = await Promise.all([1, 2, 3, 4].map(() => ping(`${KEY}/nightly?create=1`)));
  expect(answers.sort()).toEqual(["200 OK", "200 OK", "200 OK", "201 Created"]);
  expect(await verdicts("nightly")).toEqual([]);
  expect(await verdicts("nightly (2)")).toEqual(["ok/reported"]);
  expect(await server.ok("GET", path("nightly (2)"))).toMatchObject({
    confirmed: false,
    schedule: { everySeconds: 86_400 },
  });

  const check = listedCheck({ slug: "nightly", timeout: 600 });
  expect(await importChecks([check])).toMatchObject({ added: 0, linked: 1 });
  expect(await server.ok("GET", path("nightly (2)"))).toMatchObject({
    confirmed: true,
    schedule: { everySeconds: 600 },
  });
  expect(await ping(check.uuid)).toBe("200 OK");
});

test("forty runs at once each get one end, and what was answered outlives a kill", async () => {
  const [named, unnamed] = [await newCheck(), await newCheck()];
  await Promise.all(
    Array.from({ length: 20 }, async (_, at) => {
      const rid = randomUUID();
      await Promise.all([ping(`${named.uuid}/start?rid=${rid}`), ping(`${unnamed.uuid}/start`)]);
      await Promise.all([ping(`${named.uuid}/${at % 2}?rid=${rid}`), ping(unnamed.uuid)]);
    }),
  );
  await server.kill();
  await server.restart();
  expect(await verdicts(unnamed.name)).toEqual(Array(20).fill("ok/reported"));
  expect((await verdicts(named.name)).sort()).toEqual([
    ...Array(10).fill("ok/reported"),
    ...Array(10).fill("unknown/partial_write"),
  ]);
});

test("the next run carries out a resume that a person ordered", async () => {
  const { name, uuid } = await newCheck();
  await ping(`${uuid}/fail`);
  const stop = await firstPeriod(name);
  await stop.answer({ not_running: "yes", "done:run": "no" });
  const { orderId } = (await stop.post("/resumes", { fromStage: "run" })).json;
  expect(await server.ok("GET", `/orders/${orderId}`)).toMatchObject({ via: "by_hand" });
  await ping(`${uuid}/start`);
  await ping(uuid);
  expect(await verdicts(name)).toEqual(["ok/reported"]);
});

test("the list is previewed, says what is lost, expects nothing of the past, and adds nothing twice", async () => {
  const checks = [
    listedCheck({
      name: "日次 集計",
      schedule: "15 5 * * *",
      tz: "Asia/Tokyo",
      grace: 900,
      tags: "prod db",
      status: "down",
    }),
    listedCheck({ name: "日次 集計", status: "paused", methods: "POST" }),
    listedCheck({ name: "", slug: "", schedule: "Mon *-*-* 04:00", filter_http_body: true }),
    listedCheck({ slug: "twin", schedule: "0 1 * * *", tz: "Mars/Olympus" }),
    listedCheck({ slug: "twin" }),
  ] as const;
  const preview = await importChecks([...checks], { dryRun: "true" });
  expect(preview.checks.map(({ notes }) => notes.map(({ code }) => code))).toEqual([
    ["down"],
    ["paused", "renamed"],
    ["on_calendar", "keywords"],
    ["unreadable_schedule", "shared_slug"],
    ["shared_slug"],
  ]);
  expect(await ping(checks[0].uuid)).toBe("404 not found");

  expect(await importChecks([...checks])).toEqual(preview);
  expect(await server.ok("GET", path("日次 集計"))).toMatchObject({
    schedule: { cron: "15 5 * * *", timeZone: "Asia/Tokyo" },
    graceSeconds: 900,
    silenceSeconds: 900,
    tags: ["prod", "db"],
    confirmed: true,
  });
  expect(await verdicts("日次 集計")).toEqual([]);
  expect(await server.ok("GET", path("日次 集計 (2)"))).toMatchObject({ paused: true });
  expect(await ping(`${KEY}/twin`)).toBe("409 ambiguous slug");
  expect(await ping(checks[1].uuid)).toMatch(/^405 not recorded/);
  expect(await verdicts("日次 集計 (2)")).toEqual([]);
  await ping(checks[1].uuid, { method: "POST" });
  expect(await verdicts("日次 集計 (2)")).toEqual(["ok/reported"]);
  expect(await importChecks([...checks, ...checks.map(readOnly)])).toMatchObject({ added: 0, linked: 0, known: 10 });
});

test("a read-only key's list works by slug, and a full one adds the UUID later", async () => {
  const check = listedCheck();
  expect((await importChecks([readOnly(check)])).checks[0].notes).toMatchObject([{ code: "no_uuid" }]);
  expect([await ping(check.uuid), await ping(`${KEY}/${check.slug}`)]).toEqual(["404 not found", "200 OK"]);
  expect(await importChecks([check])).toMatchObject({ added: 0, linked: 1 });
  expect(await ping(check.uuid)).toBe("200 OK");
});

test.each([
  [{ error: "wrong api key" }, /list named checks/],
  [{ checks: [listedCheck({ grace: "1h" })] }, /checks\.0\.grace/],
  [{ checks: [{ name: "a", grace: 60, timeout: 60 }] }, /no uuid/],
])("what is no list of checks is refused with the cause: %#", async (body, cause) => {
  const { status, json } = await server.api("POST", "/imports/healthchecks", { body });
  expect([status, json.detail]).toEqual([400, expect.stringMatching(cause)]);
});

test("any job can get an address, and its silence limit follows its grace", async () => {
  await server.ok("PUT", path("by form"), { body: { graceSeconds: 120 } });
  const { byUuid, bySlug } = await server.ok("POST", `${path("by form")}/ping-addresses`, {
    body: { slug: "by-form" },
  });
  expect(bySlug).toBe(`${server.url}/ping/${KEY}/by-form`);
  await fetch(byUuid);
  expect(await verdicts("by form")).toEqual(["ok/reported"]);
  expect(await server.ok("GET", path("by form"))).toMatchObject({ silenceSeconds: 120, resume: { via: "by_hand" } });
  const longer = await server.ok("PUT", path("by form"), { body: { graceSeconds: 600, silenceSeconds: 120 } });
  expect(longer.silenceSeconds).toBe(600);
  expect((await server.api("POST", `${path("nightly")}/ping-addresses`, { body: { slug: "by-form" } })).status).toBe(
    409,
  );
});

test("a rotated address is dead, stays dead after an import, and was never in a log", async () => {
  const uuid = randomUUID();
  const check = await newCheck({ uuid, desc: `Call https://pings.example/${uuid}` });
  await ping(`${uuid}/fail`);
  const { byUuid } = await server.ok("POST", `${path(check.name)}/ping-addresses`, { body: { rotate: true } });
  const { key } = await server.ok("POST", "/ping-key");
  await importChecks([check]);
  expect([await ping(uuid), await ping(`${KEY}/${check.slug}`)]).toEqual(["404 not found", "404 not found"]);
  expect([await ping(byUuid.slice(-36)), await ping(`${key}/${check.slug}`)]).toEqual(["200 OK", "200 OK"]);

  const audit = await server.ok("GET", "/audit", { query: { limit: 200 } });
  expect(audit.items.map(({ action }) => action)).toEqual(
    expect.arrayContaining(["ping.key_set", "ping.uuid_rotated"]),
  );
  const shown = JSON.stringify([audit, await server.ok("GET", path(check.name)), server.output()]);
  for (const secret of [uuid, byUuid.slice(-36), key, KEY]) expect(shown).not.toContain(secret);
  expect((await server.api("POST", "/ping-key", { body: { key: "short" } })).status).toBe(400);
});

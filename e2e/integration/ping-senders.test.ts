import http from "node:http";
import { expect, test } from "vitest";
import { listedCheck } from "../support/pings";
import { periodsOf, useServer } from "../support/stops";

const server = useServer();
const importCheck = (check: object) => server.ok("POST", "/imports/healthchecks", { body: { checks: [check] } });

/** Not `fetch`, which adds headers of its own. */
async function ping({ end = "", method = "GET", headers = {}, body = "", check = listedCheck() }) {
  await importCheck(check);
  const status = await new Promise((resolve, reject) => {
    const address = `${server.url}/ping/${check.uuid}${end}`;
    const request = http.request(address, { method, headers, agent: false }, (reply) =>
      resolve(reply.resume().statusCode),
    );
    request.on("error", reject).end(body);
  });
  const periods = await periodsOf(server, check.name);
  return { status, states: periods.map(({ state }) => state), reason: periods[0]?.stopReason };
}

const as = (agent: string, more = {}) => ({ "user-agent": agent, ...more });
const CHROME = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0";

test.each([
  as("Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)"),
  as("Mozilla/5.0 (compatible; Discordbot/2.0; +https://discordapp.com)"),
  as("Mozilla/5.0 (Windows NT 6.1; WOW64) SkypeUriPreview Preview/0.5"),
  as("TelegramBot (like TwitterBot)"),
  as("facebookexternalhit/1.1;line-poker/1.0"),
  as("WhatsApp/2.23.20.0"),
  as("Chatwork LinkPreview v1"),
  as("Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"),
  as("Mozilla/5.0 (compatible; UnheardOfBot/1.0)"),
  as("Microsoft Office Word 2014"),
  as("Go-http-client/1.1", { accept: "image/*, text/html;q=0.8" }),
  as(CHROME),
  as(CHROME, { "sec-fetch-dest": "document" }),
  as(CHROME, { "sec-fetch-dest": "empty", "sec-purpose": "prefetch" }),
  { purpose: "prefetch" },
  { "x-moz": "prefetch" },
])("a visit records nothing, and is told so: %j", async (headers) => {
  for (const sent of [{}, { method: "HEAD" }, { end: "/fail" }])
    expect(await ping({ ...sent, headers })).toMatchObject({ status: 403, states: [] });
});

test.each([
  {},
  as("curl/8.5.0", { accept: "*/*" }),
  as("Wget/1.21.3"),
  as("Wget"),
  as("python-requests/2.32.3"),
  as("Python-urllib/3.11"),
  as("Go-http-client/1.1"),
  as("runitor/v1.3.0 (linux-amd64; +https://bdd.fi/x/runitor)"),
  as("Mozilla/5.0 (Windows NT; Windows NT 10.0; ja-JP) WindowsPowerShell/5.1.19041.4648"),
  as("Mozilla/5.0 (Linux; Ubuntu 24.04; en-US) PowerShell/7.6.0-preview.3"),
  as("Mozilla/4.0 (compatible; Win32; WinHttp.WinHttpRequest.5)"),
  as("Mozilla/5.0 (compatible; Google-Apps-Script; beanserver; +https://script.google.com; id: abc)"),
  as("Java/17.0.15", { accept: "text/html, image/gif, image/jpeg, */*; q=0.2" }),
  as("Uptime-Kuma/2.0.0", { accept: "text/html,application/xhtml+xml" }),
  as("backup-bot/1.0"),
  as("borgmatic"),
  as(CHROME, { "sec-fetch-dest": "empty" }),
  as(CHROME, { origin: "http://intranet.example" }),
])("a job's client is recorded: %j", async (headers) => {
  for (const method of ["GET", "HEAD"])
    expect(await ping({ method, headers })).toMatchObject({ status: 200, states: ["ok"] });
});

test("a POST counts whatever its client calls itself, and a job that wants one refuses the rest", async () => {
  expect(await ping({ method: "POST", headers: as(CHROME) })).toMatchObject({ status: 200, states: ["ok"] });
  expect(await ping({ check: listedCheck({ methods: "POST" }) })).toMatchObject({ status: 405, states: [] });
});

test.each([
  ["?status=down&msg=Disk+full&ping=", "The job reported status=down: Disk full"],
  ["/0?status=down", "status=down"],
  ["/log?status=down", "status=down"],
  ["?status=down&status=up", "status=down"],
  ["/fail?status=up", "reported a failure"],
  ["?status=degraded", "status=degraded, which is not known to mean success"],
  ["?state=fail", "state=fail"],
  ["?state=complete&status_code=2", "status_code=2"],
  ["?success=false", "success=false"],
  ["?s=1", "s=1"],
])("%s is a stop", async (end, reason) => {
  expect(await ping({ end })).toEqual({ status: 200, states: ["unknown"], reason: expect.stringContaining(reason) });
});

test.each([
  ["?status=up&msg=OK&ping=", "ok"],
  ["?s=0", "ok"],
  ["?state=run", "running"],
  ["/start?status=up", "running"],
  ["/start?status=starting", "running"],
])("%s is %s", async (end, state) => {
  expect((await ping({ end })).states).toEqual([state]);
});

const KEYWORDS = { filter_http_body: true, failure_kw: "ERROR, FATAL", success_kw: "DONE", start_kw: "BEGIN" };

test.each([
  ["FATAL: no disk\nDONE", "unknown"],
  ["3 files DONE", "ok"],
  ["BEGIN", "running"],
  ["something else", "unknown"],
])("with a check's keywords, the body %j is %s", async (body, state) => {
  expect((await ping({ method: "POST", body, check: listedCheck(KEYWORDS) })).states).toEqual([state]);
});

test("a second import adds the keywords that a job lacks, and does not bring a replaced UUID back", async () => {
  const check = listedCheck();
  await importCheck(check);
  const addresses = `/jobs/${encodeURIComponent(check.name)}/ping-addresses`;
  const { byUuid } = await server.ok("POST", addresses, { body: { rotate: true } });
  await importCheck({ ...check, ...KEYWORDS });
  expect(await server.ok("GET", addresses)).toMatchObject({ byUuid, keywords: { failure: ["ERROR", "FATAL"] } });
});

import { join } from "node:path";
import { expect, test } from "vitest";
import { jobsWithHeldNotepads } from "@/lib/core/notepad/notepad-hold";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";
import { command, newPlace } from "../support/backups";
import type { TestServer } from "../support/server";
import { PASSWORD, acceptLink, cookieFrom, joinedPerson } from "../support/sessions";
import { newJob, newStop, periodOf } from "../support/stops";

type Place = Awaited<ReturnType<typeof newPlace>>;

async function backUp(place: Place) {
  const file = join(place.dataDir, "earlier.backup");
  expect(await command(place.env, "backup", file)).toMatchObject({ code: 0 });
  return file;
}

async function restoreOver(server: TestServer, place: Place, file: string) {
  await server.kill("SIGTERM");
  const { code, output } = await command(place.env, "restore", file, "--replace");
  expect(code, output).toBe(0);
  await server.restart();
}

const byToken = async (server: TestServer, token: string) => (await server.api("GET", "/me", { token })).status;
const byCookie = async (server: TestServer, cookie: string) =>
  (await server.api("GET", "/me", { token: null, headers: { cookie } })).status;
const byPassword = async (server: TestServer, email: string) =>
  (await server.api("POST", "/session", { token: null, body: { email, password: PASSWORD } })).status;
const everyWay = (server: TestServer, { token, cookie, email }: Awaited<ReturnType<typeof joinedPerson>>) =>
  Promise.all([byToken(server, token), byCookie(server, cookie), byPassword(server, email)]);

test("with --replace, whatever lost its access after the backup stays without, and the rest keep theirs", async () => {
  const place = await newPlace();
  const server = await place.serve();
  const [stays, leaves] = [await joinedPerson(server, "lead"), await joinedPerson(server, "responder")];
  const invited = await server.person("viewer");
  const old = await server.ok("POST", "/tokens", { body: { name: "old", kind: "job" } });
  const addresses = `${(await newJob(server)).jobPath}/ping-addresses`;
  const leaked = await server.ok("POST", addresses, { body: {} });
  const file = await backUp(place);

  await server.ok("DELETE", `/users/${leaves.id}`);
  await server.ok("DELETE", `/tokens/${old.id}`);
  await server.ok("PATCH", `/users/${stays.id}`, { body: { role: "viewer" } });
  await acceptLink(server, invited.inviteUrl);
  const [newToken, rotated] = [await server.jobToken(), await server.ok("POST", addresses, { body: { rotate: true } })];
  await restoreOver(server, place, file);

  expect(await everyWay(server, leaves)).toEqual([401, 401, 401]);
  expect(await everyWay(server, stays)).toEqual([200, 200, 200]);
  expect(await server.ok("GET", "/me", { token: stays.token })).toMatchObject({ role: "viewer" });
  expect([await byToken(server, old.token), await byToken(server, newToken)]).toEqual([401, 200]);
  expect((await acceptLink(server, invited.inviteUrl)).status).toBe(404);
  expect([(await fetch(leaked.byUuid)).status, (await fetch(rotated.byUuid)).status]).toEqual([404, 200]);
});

test.each(["an empty database", "another install"])("over %s, access waits for an admin's review", async (target) => {
  const origin = await newPlace();
  const first = await origin.serve();
  const [admin, stays, leaves] = [
    await joinedPerson(first, "admin"),
    await joinedPerson(first, "lead"),
    await joinedPerson(first, "admin"),
  ];
  const [invited, jobToken] = [await first.person("viewer"), await first.jobToken()];
  const file = await backUp(origin);

  const place = await newPlace();
  if (target === "another install") {
    const other = await place.serve();
    await other.person("admin");
    await other.kill("SIGTERM");
  }
  const { output } = await command(place.env, "restore", file, "--replace");
  const server = await place.serve();
  for (const person of [admin, stays, leaves]) expect(await everyWay(server, person)).toEqual([401, 401, 403]);
  expect((await server.api("GET", "/me", { token: jobToken })).json.detail).toContain("until an admin has reviewed");
  expect((await acceptLink(server, invited.inviteUrl)).status).toBe(404);
  for (const words of ["resumegate invite", admin.email]) expect(output).toContain(words);

  const link = (await command({ ...place.env, RESUMEGATE_URL: server.url }, "invite", admin.email)).output.trim();
  const asAdmin = { token: null, headers: { cookie: cookieFrom(await acceptLink(server, link)), origin: server.url } };
  await server.ok("DELETE", `/users/${leaves.id}`, asAdmin);
  expect(await server.ok("POST", "/access-review", asAdmin)).toEqual({ people: 2, tokens: 4 });

  expect(await everyWay(server, stays)).toEqual([200, 401, 200]);
  expect(await everyWay(server, leaves)).toEqual([401, 401, 401]);
  expect(await byToken(server, jobToken)).toBe(200);
});

test("a job with a notepad holds until a person has confirmed the restored values", async () => {
  const place = await newPlace();
  const server = await place.serve();
  const token = await server.jobToken();
  const [stop, begunLater, plain] = [await newStop(server), await newJob(server), await newJob(server)];
  const note = ({ jobPath }: { jobPath: string }, value: string, by = token) =>
    server.api("POST", `${jobPath}/notepad`, { token: by, body: { key: "cursor", value } });
  const lease = ({ key: { job } }: { key: { job: string } }, period: string) =>
    server.ok("POST", "/leases", { token, body: { job, period, runId: period } });
  await note(stop, "10");
  const file = await backUp(place);
  await note(stop, "20");
  await note(begunLater, "5");
  await restoreOver(server, place, file);

  await openDatabase(place);
  expect((await jobsWithHeldNotepads().finally(closeDatabase)).sort()).toEqual(
    [stop.key.job, begunLater.key.job].sort(),
  );
  expect(await lease(begunLater, "held")).toMatchObject({ granted: false, refusal: { cause: "notepad_restored" } });
  expect(await lease(plain, "free")).toMatchObject({ granted: true });
  expect((await server.api("GET", `${stop.jobPath}/notepad`, { token })).status).toBe(409);
  expect((await note(stop, "11")).status).toBe(409);
  const period = periodOf(server, stop.key.job, stop.key.period);
  await period.answer();
  expect((await period.answer({ notepad_agrees: "yes" })).gate).toMatchObject({
    action: "locked",
    blockers: [{ code: "notepad_restored" }],
  });
  expect((await server.api("POST", `${stop.jobPath}/notepad/confirm`, { token })).status).toBe(403);

  await note(stop, "20", server.adminToken);
  for (const { jobPath } of [stop, begunLater]) await server.ok("POST", `${jobPath}/notepad/confirm`);
  expect((await period.decision()).gate.action).toBe("resume");
  expect((await server.ok("GET", `${stop.jobPath}/notepad`, { token })).items).toMatchObject([{ value: "20" }]);
  expect(await lease(begunLater, "next")).toMatchObject({ granted: true });
});

import { expect, test } from "vitest";
import { newJob, newStop, timedOut, useServer } from "../support/stops";
import { addJobs, wallToken } from "../support/wall";

const server = useServer();
const swap = (token: string) => server.api("POST", "/wall/session", { token: null, body: { token } });
const tileOf = async (job: string) =>
  (await server.ok("GET", "/wall")).tiles.find(([name]: string[]) => name === job)?.[1];

async function follow(token: string) {
  const { body } = await fetch(`${server.url}/api/v1/wall/events`, { headers: { authorization: `Bearer ${token}` } });
  const stream = { text: "", ended: Promise.resolve() };
  stream.ended = (async () => {
    for await (const part of body!.pipeThrough(new TextDecoderStream())) stream.text += part;
  })();
  return stream;
}

test("it names a stop's job, state, age and owner, and carries no text of a record or a note", async () => {
  const stop = await newJob(server, { description: "PRIVATE description" });
  const record = {
    ...timedOut(),
    reason: "PRIVATE reason",
    log: "PRIVATE log",
    nextOwner: "PRIVATE owner",
    host: "PRIVATE",
  };
  await stop.record(record);
  await stop.record({ ...record, period: "2026-10-03", runId: "b", lastSeenAt: new Date().toISOString() });
  await server.ok("POST", "/notes", { body: { ...stop.key, text: "PRIVATE note" } });
  const { token } = await wallToken(server);
  const wall = await server.ok("GET", "/wall", { token });
  expect(wall.stops).toEqual([
    { ...stop.key, state: "saved_not_notified", since: (await stop.decision()).since, owner: null, stops: 2 },
  ]);
  expect(wall.counts).toEqual({ not_started: 0, stopped_at_input: 0, saved_not_notified: 2, unknown: 0 });
  expect(JSON.stringify(wall)).not.toContain("PRIVATE");

  await server.ok("POST", "/stops/take", {
    body: stop.key,
    token: (await server.person("responder", "On call")).token,
  });
  expect((await server.ok("GET", "/wall", { token })).stops[0].owner).toBe("On call");
});

test("a tile follows its job, and is green only for a confirmed job that is done and not paused", async () => {
  const job = await newJob(server);
  expect(await tileOf(job.key.job)).toBe("no_runs");
  await job.record({ status: "running" });
  expect(await tileOf(job.key.job)).toBe("running");
  await job.record({ status: "succeeded" });
  expect(await tileOf(job.key.job)).toBe("reported");
  await server.ok("POST", `${job.jobPath}/pause`, { body: { reason: "Moving house" } });
  expect(await tileOf(job.key.job)).toBe("paused");
  await server.ok("POST", "/records", { body: { job: "stranger", runId: "a", status: "succeeded" } });
  expect(await tileOf("stranger")).toBe("unconfirmed");
});

test("only a wall token becomes the cookie, which reads the wall and nothing else until it is revoked", async () => {
  for (const other of [server.adminToken, await server.jobToken(), "rg_wrong"])
    expect((await swap(other)).status).toBe(401);
  const { id, token } = await wallToken(server);
  const [given] = (await swap(token)).headers.getSetCookie();
  expect(given).toContain("HttpOnly");
  const statusOf = async (path: string, cookie = given!.split(";")[0]!) =>
    (await server.api("GET", path, { token: null, headers: { cookie } })).status;

  expect([await statusOf("/wall"), await statusOf("/periods"), await statusOf("/health")]).toEqual([200, 401, 401]);
  expect(await statusOf("/wall", `resumegate-wall=${server.adminToken}`)).toBe(401);
  await server.ok("DELETE", `/tokens/${id}`);
  expect(await statusOf("/wall")).toBe(401);
});

test("100 walls get one and the same reading of a new stop, and all end when their token is revoked", async () => {
  const { id, token } = await wallToken(server);
  const walls = await Promise.all(Array.from({ length: 100 }, () => follow(token)));
  const { key } = await newStop(server);
  const firstWithStop = () =>
    walls.map(({ text }) =>
      text
        .split("\n\n")
        .slice(0, -1)
        .find((event) => event.includes(`"job":"${key.job}"`)),
    );
  await expect.poll(() => firstWithStop().every(Boolean), { timeout: 20_000 }).toBe(true);
  expect(new Set(firstWithStop()).size).toBe(1);

  await server.ok("DELETE", `/tokens/${id}`);
  await Promise.all(walls.map(({ ended }) => ended));
  expect(walls.filter(({ text }) => !text.endsWith("event: refused\ndata: {}\n\n"))).toEqual([]);
});

test("with more jobs than can be drawn, it still counts them all", async () => {
  const total = async () => Object.values<number>((await server.ok("GET", "/wall")).jobs).reduce((a, b) => a + b);
  const before = await total();
  for (const from of [0, 500]) await addJobs(server, from, from + 500);
  expect(await total()).toBe(before + 1000);
  const { tiles, stops, stoppedJobs } = await server.ok("GET", "/wall");
  expect([tiles, stops.length, stoppedJobs]).toEqual([null, 6, 203]);
});

import { describe, expect, test } from "vitest";
import { newJob, newStop, periodOf, useServer } from "../support/stops";

const server = useServer();
const put = (path: string, body: object, token?: string) => server.api("PUT", path, { body, token });
const TWO_STAGES = [
  { name: "fetch", kind: "input" },
  { name: "save", kind: "save" },
];
const daily = { cron: "0 9 * * *", timeZone: "Asia/Tokyo" };

test("a job has the documented defaults, and what is read can be sent back", async () => {
  const { jobPath } = await newJob(server);
  const job = await server.ok("GET", jobPath);
  expect(job).toMatchObject({
    schedule: null,
    period: { unit: "slot", offset: 0 },
    graceSeconds: 300,
    silenceSeconds: 3600,
    maxDurationSeconds: 86_400,
    answerTtlSeconds: 7200,
    caps: { resumes: 3, durationSeconds: null, costUsd: null },
    catchUp: "each",
    needsApproval: false,
    paused: false,
    resume: { via: "manual" },
    confirmed: true,
  });
  expect((await put(jobPath, job)).json).toEqual({ ...job, warnings: [] });
});

test.each([
  [{ schedule: { ...daily, cron: "61 9 * * *" } }, "schedule.cron"],
  [{ schedule: { ...daily, cron: "0 0 30 2 *" } }, "schedule.cron"],
  [{ schedule: { ...daily, timeZone: "Asia/Tokio" } }, "schedule.timeZone"],
  [{ schedule: { cron: daily.cron } }, "schedule.timeZone"],
  [{ schedule: { ...daily, cron: "0 9,18 * * *" }, period: { unit: "day" } }, "period"],
  [{ schedule: { ...daily, cron: "* * * * *" }, since: "2020-01-01T00:00:00Z" }, "since"],
  [{ since: "2026-10-01" }, "since"],
  [
    {
      stages: [
        { name: "save", kind: "save" },
        { name: "保存", kind: "save" },
      ],
    },
    "stages",
  ],
  [{ stages: [{ name: "save", kind: "save", repeatSafe: true }] }, "stages.0.repeatSafe"],
  [{ needsAproval: true }, "needsAproval"],
])("%j is refused at %s, and stores nothing", async (body, path) => {
  const { status, json } = await put("/jobs/refused", body);
  expect([status, json.errors[0].path]).toEqual([400, path]);
  expect((await server.api("GET", "/jobs/refused")).status).toBe(404);
});

test("the preview warns of a line that runs sixty times a day", async () => {
  const query = { ...daily, cron: "* 9 * * *", after: "2026-10-02T00:00:00Z", count: 2 };
  expect(await server.ok("GET", "/schedule", { query })).toMatchObject({
    mostRunsPerDay: 60,
    slots: ["2026-10-02T00:01:00.000Z", "2026-10-02T00:02:00.000Z"],
  });
});

test("a new stage leaves an open stop's answers, and finished periods, as they were", async () => {
  const stop = await newStop(server);
  const done = periodOf(server, stop.key.job, "2026-10-01");
  await done.record({ status: "succeeded", lastStage: "notify" });
  await stop.answer();
  const { stages } = await server.ok("GET", stop.jobPath);
  await put(stop.jobPath, { stages: [...stages, { name: "archive", kind: "save" }] });
  expect((await stop.decision()).gate).toMatchObject({ action: "resume", fromStage: "notify" });
  expect(await done.verdict()).toBe("ok/reported");
  await done.post("/disputes");
  expect((await done.decision()).checklist.map(({ item }: any) => item)).toEqual([
    "not_running",
    "done:save",
    "done:notify",
    "resend_allowed",
  ]);
});

test("a responder cannot lift by the job's settings what only a lead can lift", async () => {
  const [{ jobPath }, { token }] = [await newJob(server, { needsApproval: true }), await server.person("responder")];
  const status = async (body: object) => (await put(jobPath, body, token)).status;
  expect([await status({}), await status({ needsApproval: true, caps: { resumes: null } })]).toEqual([403, 403]);
  expect(await status({ needsApproval: true, caps: { resumes: 1 }, graceSeconds: 10 })).toBe(200);
});

describe("a job token", () => {
  test("makes an unconfirmed job, and changes it freely until a person confirms it", async () => {
    const token = await server.jobToken(["own"]);
    expect((await put("/jobs/own", { schedule: daily }, token)).json.confirmed).toBe(false);
    expect((await put("/jobs/own", { stages: TWO_STAGES }, token)).json).toMatchObject({
      stages: TWO_STAGES,
      schedule: daily,
    });
    expect((await server.ok("POST", "/jobs/own/confirm")).confirmed).toBe(true);
    expect((await put("/jobs/other", {}, token)).status).toBe(403);
    expect(
      (
        await server.api("POST", "/records", {
          token,
          body: [
            { job: "own", runId: "a" },
            { job: "other", runId: "a" },
          ],
        })
      ).status,
    ).toBe(403);
  });

  test.each([
    { stages: TWO_STAGES },
    { period: { unit: "day", offset: -1 } },
    { caps: { resumes: 99, durationSeconds: null, costUsd: null } },
    { catchUp: "latest" },
    { needsApproval: false },
    { paused: true },
    { answerTtlSeconds: 99_999 },
    { resume: { via: "agent" } },
  ])("waits for a person with %j", async (change) => {
    const [{ jobPath }, token] = [await newJob(server, { needsApproval: true }), await server.jobToken()];
    const before = await server.ok("GET", jobPath);
    const { json } = await put(jobPath, { ...change, graceSeconds: 7 }, token);
    expect(json).toMatchObject({
      ...before,
      graceSeconds: 7,
      pendingChange: { change },
      warnings: [expect.stringContaining("waits")],
    });

    const decide = (id: string) => server.api("POST", `${jobPath}/pending-change`, { body: { id, accept: true } });
    expect((await decide("another change")).status).toBe(409);
    expect((await decide(json.pendingChange.id)).json).toMatchObject({ ...change, pendingChange: null });
  });

  test("cannot mark a stage repeatSafe, and does not undo a person's mark", async () => {
    const marked = [TWO_STAGES[0], { ...TWO_STAGES[1], repeatSafe: "same_result" }];
    const [{ jobPath }, token] = [await newJob(server, { stages: TWO_STAGES }), await server.jobToken()];
    expect((await put(jobPath, { stages: marked }, token)).status).toBe(403);
    await put(jobPath, { stages: marked });
    expect((await put(jobPath, { stages: TWO_STAGES }, token)).json).toMatchObject({
      stages: marked,
      pendingChange: null,
    });
  });
});

test("sending the definition again never lifts a person's pause", async () => {
  const [{ jobPath }, token] = [await newJob(server), await server.jobToken()];
  await server.ok("POST", `${jobPath}/pause`, { body: { reason: "stocktaking" } });
  for (const sender of [token, undefined]) {
    for (const body of [{}, { paused: false }]) {
      expect((await put(jobPath, body, sender)).json).toMatchObject({
        paused: true,
        pause: { reason: "stocktaking" },
        pendingChange: null,
      });
    }
  }
  expect((await server.ok("POST", `${jobPath}/unpause`)).paused).toBe(false);
});

test.each([
  ["/jobs/twice", (at: number) => ({ graceSeconds: 100 + at }), "graceSeconds"],
  ["/calendars/twice", (at: number) => ({ weekdaysOff: [at] }), "weekdaysOff"],
])("of those who create %s at once, one does and the others are told", async (path, bodyOf, field) => {
  const create = (at: number) => server.api("PUT", path, { query: { create: "true" }, body: bodyOf(at) });
  const answers = await Promise.all([1, 2, 3, 4].map(create));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
  const { items } = await server.ok("GET", path.replace("/twice", ""));
  const winner = answers.find(({ status }) => status === 200)!.json;
  expect(items.find(({ name }: any) => name === "twice")[field]).toEqual(winner[field]);
});

test("imports of a crontab at the same moment make one job", async () => {
  const body = { crontab: "@daily /srv/race.sh", timeZone: "UTC" };
  const answers = await Promise.all([1, 2, 3, 4].map(() => server.api("POST", "/crontabs", { body })));
  const made = answers
    .filter(({ status }) => status !== 409)
    .flatMap(({ json }) => json.jobs.map(({ name, status }) => `${name} ${status}`));
  expect(made.filter((each) => each !== "race known")).toEqual(["race new"]);
  expect((await server.api("GET", "/jobs/race-2")).status).toBe(404);
});

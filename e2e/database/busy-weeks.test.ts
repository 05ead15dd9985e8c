import { beforeAll, expect, test } from "vitest";
import { chunks } from "@/lib/base/collections";
import { hourOf, weekOf, weekStart } from "@/lib/features/figures/weeks";
import { read } from "@/lib/platform/database/database";
import type { Person } from "@/lib/protocol/access";
import { DAY, HOUR } from "@/lib/rules/schedule/wall-clock";
import { readJobHistory } from "@/lib/views/jobs/read-job-history";
import { untilAddedUp } from "../support/figures";
import { besideServer } from "../support/retention";
import { useServer } from "../support/stops";

const server = useServer();
const job = "meter";
const MINUTE = 60_000;
const iso = (time: number) => new Date(time).toISOString();
/** A Saturday, so that the runs go on into a second week. */
const FIRST = weekStart(weekOf(Date.now()) - 2) - 2 * DAY;

/** What the figures have to add up to. */
const runs = Array.from({ length: 2600 }, (_, at) => ({
  period: `p${at}`,
  at: FIRST + at * (at < 2200 ? MINUTE : 2 * MINUTE),
  ok: at % 40 !== 0,
}));

const recordOf = ({ period, at, ok }: (typeof runs)[number], runId = period) => ({
  ...{ job, period, runId, startedAt: iso(at), lastSeenAt: iso(at + 1000) },
  ...(ok ? { status: "succeeded" } : { status: "failed", failedStage: "fetch" }),
});

beforeAll(async () => {
  for (const some of chunks(runs, 500)) await server.ok("POST", "/records", { body: some.map((run) => recordOf(run)) });
}, 120_000);

async function expectExact(): Promise<void> {
  for (const [from, days, timeZone] of [
    [FIRST - DAY, 10, "UTC"],
    // Its days begin in the middle of an hour.
    [FIRST + 90 * MINUTE + 1, 4, "Asia/Kolkata"],
    [FIRST + 5 * HOUR, 1, "Asia/Kolkata"],
    [FIRST + 7 * HOUR, 60, "Asia/Tokyo"],
  ] as const) {
    const query = { job, from: iso(from), to: iso(from + days * DAY), timeZone };
    const { series, total } = await server.ok("GET", "/stats", { query });
    for (const step of [...series.steps, { ...total, ...query }]) {
      const own = runs.filter(({ at }) => Date.parse(step.from) <= at && at < Date.parse(step.to));
      expect(step).toMatchObject({ periods: own.length, ok: own.filter(({ ok }) => ok).length });
    }
  }
}

test("a busy week's figures are exact by its hours, at once after a change, and when added up again", async () => {
  await untilAddedUp(server);
  const hours = new Set(runs.map(({ at }) => hourOf(at)));
  expect(await besideServer(server, () => read().figureHour.count())).toBe(hours.size);
  await expectExact();

  const late = { period: "late", at: FIRST + 10 * HOUR + 30_000, ok: false };
  runs.push(late);
  await server.ok("POST", "/records", { body: recordOf(late) });
  await expectExact();
  await untilAddedUp(server);
  await expectExact();

  // An earlier run takes the period to another hour, of the same week and then of the one before.
  for (const [place, at] of [
    [2001, FIRST + 3 * HOUR + 20_000],
    [2501, FIRST + 26 * HOUR + 20_000],
  ] as const) {
    const moved = Object.assign(runs[place]!, { at });
    await server.ok("POST", "/records", { body: recordOf({ ...moved, ok: false }, `earlier ${place}`) });
    await expectExact();
    await untilAddedUp(server);
    await expectExact();
  }
});

test("the pages of a job's history follow each other across the days", async () => {
  const reader: Person = { kind: "person", id: "reader", name: "Reader", role: "viewer" };
  const range = { from: iso(FIRST + 30 * HOUR), to: iso(FIRST + 5 * DAY) };
  const inRange = runs.filter(({ at }) => at >= FIRST + 30 * HOUR).sort((a, b) => b.at - a.at);
  await besideServer(server, async () => {
    for (const stopped of [false, true]) {
      const wanted = inRange.filter(({ ok }) => !stopped || !ok).map(({ period }) => period);
      const listed: string[] = [];
      for (let page = 1; listed.length < wanted.length; page += 1) {
        const history = await readJobHistory(reader, job, { ...range, page, stopped }, "Asia/Kolkata", new Date());
        expect(history).toMatchObject({ page, total: wanted.length });
        listed.push(...history.periods.map(({ period }) => period));
      }
      expect(listed).toEqual(wanted);
    }
  });
});

test("the week that has not ended gets tallies of the hours that have", async () => {
  const now = Date.now();
  const start = weekStart(weekOf(now - HOUR));
  const body = Array.from({ length: 250 }, (_, at) => ({
    ...recordOf({ period: `p${at}`, at: start + at * 1000, ok: true }),
    job: "gauge",
  }));
  await server.ok("POST", "/records", { body });
  const tallied = () => read().figureHour.count({ where: { hour: hourOf(start) } });
  await besideServer(server, () => expect.poll(tallied, { timeout: 30_000 }).toBe(1));
  const query = { job: "gauge", from: iso(start), to: iso(start + 3 * DAY) };
  expect((await server.ok("GET", "/stats", { query })).total).toMatchObject({ periods: 250, ok: 250 });
}, 60_000);

// A month is played on a real server. What the figures should be is then counted here, from the stored records and the
// audit log alone, with none of the product's code.
import { expect, test } from "vitest";
import { testClock } from "../support/clock";
import { untilAddedUp } from "../support/figures";
import { besideServer, sweepUpTo } from "../support/retention";
import { UNSENT, periodOf, useServer } from "../support/stops";

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
// Berlin's clocks go back from 03:00 to 02:00 on the 25th.
const ZONE = "Europe/Berlin";
const [START, END] = [Date.parse("2026-10-01T00:00:00+02:00"), Date.parse("2026-11-01T00:00:00+01:00")];
const DAYS = Array.from({ length: 31 }, (_, at) => `2026-10-${String(at + 1).padStart(2, "0")}`);
const GRACE = 15 * MINUTE;

const iso = (time: number) => new Date(time).toISOString();
const wallClock = new Intl.DateTimeFormat("sv-SE", { timeZone: ZONE, dateStyle: "short", timeStyle: "short" });
const HOURS = Array.from({ length: (END - START) / HOUR }, (_, at) => START + at * HOUR);
const firstShowing = (wall: string) => HOURS.find((hour) => wallClock.format(hour) === wall)!;

const REPORT = "nightly report";
const TAGS: Record<string, string[]> = { [REPORT]: ["Finance"], poller: ["data"], summariser: ["finance", "data"] };
const reportDue = (day: string) => firstShowing(`${day} 02:00`) + 30 * MINUTE;
const PAUSED_DAYS = ["2026-10-13", "2026-10-14"];

const clock = testClock(START - MINUTE);
const server = useServer({ clock });

const DONE = { status: "succeeded", lastStage: "notify", external: "confirmed" };
const NO_INPUT = { status: "failed", failedStage: "fetch" };
const NOT_SENT = { status: "failed", lastStage: "save", external: "unknown" };
const run = (runId: string, start: number, minutes: number, fields: object) => ({
  runId,
  startedAt: iso(start),
  lastSeenAt: iso(start + minutes * MINUTE),
  ...fields,
});

/** Each night goes one of these ways. It is a little after the scheduled time when one begins. */
async function playReport(day: string, at: number) {
  const period = periodOf(server, REPORT, day);
  const due = reportDue(day);
  const later = (minutes: number) => clock.skip(minutes * 60);
  const must = async (path: string, body = {}) => expect((await period.post(path, body)).status).toBeLessThan(300);
  const take = () => server.ok("POST", "/stops/take", { body: period.key });
  async function resume(runId: string, fields: object) {
    await period.answer(UNSENT);
    const { orderId } = (await period.post("/resumes", { fromStage: "notify" })).json;
    const { claim } = await server.ok("POST", `/orders/${orderId}/claim`, { body: { agent: "host" } });
    await server.ok("POST", `/orders/${orderId}/start`, { body: { claim, runId } });
    const began = clock.now();
    await later(2);
    await period.record(run(runId, began, 2, { orderId, ...fields }));
  }
  const stop = async (fields: object) => (await period.record(run("a", due, 5, fields)), later(10 + at));

  await clock.set(due + 12 * MINUTE);
  if (PAUSED_DAYS.includes(day)) return;
  if (at % 6 === 0) {
    await stop(NOT_SENT);
    await take();
    await later(7);
    if (at === 12 + 6) await resume("b", { status: "failed", external: "unknown" });
    await resume("c", DONE);
  } else if (at === 3 || at === 20) {
    await stop(NO_INPUT);
    await must("/closures", { as: at === 3 ? "skipped" : "by_hand" });
  } else if (at === 8) {
    await later(45);
    await expect.poll(period.verdict).toBe("not_started/no_start");
    await must("/closures", { as: "skipped" });
  } else if (at === 15) {
    await stop(NOT_SENT);
    await must("/closures", { as: "by_hand" });
    await later(30);
    await must("/reopenings");
  } else if (at === 27) await stop({ status: "unknown" });
  else await period.record(run("a", due, 3 + (at % 8), DONE));
}

/** The poller's records come late and together, so many of its starts look missed at first. */
function pollerRecords(from: number, to: number) {
  return HOURS.filter((hour) => hour >= from && hour < to).flatMap((hour) => {
    const at = HOURS.indexOf(hour);
    const first = run(`first ${at}`, hour, 1 + (at % 4), at % 37 === 0 ? NO_INPUT : DONE);
    const again = at % 37 === 0 && at % 2 === 0 ? [run(`again ${at}`, hour + 9 * MINUTE, 30, DONE)] : [];
    const offset = hour < Date.parse("2026-10-25T01:00:00Z") ? "+02:00" : "+01:00";
    const period = wallClock.format(hour).replace(" ", "T") + offset;
    return [...again, first].map((record) => ({ job: "poller", period, ...record }));
  });
}

async function playMonth() {
  const define = (job: string, body: object) =>
    server.ok("PUT", `/jobs/${encodeURIComponent(job)}`, { body: { tags: TAGS[job], ...body } });
  const every = (cron: string, unit: string) => ({
    schedule: { cron, timeZone: ZONE },
    period: { unit, offset: 0 },
    graceSeconds: GRACE / 1000,
  });
  await define(REPORT, every("30 2 * * *", "day"));
  await define("poller", every("0 * * * *", "hour"));
  await define("summariser", {});

  let sentUpTo = START;
  for (const [at, day] of DAYS.entries()) {
    await playReport(day, at);
    const noon = firstShowing(`${day} 12:00`);
    await clock.set(noon);
    await server.ok("POST", "/records", { body: pollerRecords(sentUpTo, (sentUpTo = noon)) });
    const summary = periodOf(server, "summariser", `request ${at}`);
    await summary.record(run("a", noon - 2 * HOUR, 20, { costUsd: 0.07 * at, ...(at % 9 === 4 ? NO_INPUT : DONE) }));
    if (at === 4 || at === 5) {
      const [{ id }] = await summary.records();
      await server.ok("POST", `/records/${id}/void`, { body: { reason: "sent by mistake" } });
    }
    if (DAYS[at + 1] === PAUSED_DAYS[0]) await server.ok("POST", `/jobs/${encodeURIComponent(REPORT)}/pause`);
    if (day === PAUSED_DAYS.at(-1)) await server.ok("POST", `/jobs/${encodeURIComponent(REPORT)}/unpause`);
  }
  await clock.set(END + 10 * MINUTE);
  await server.ok("POST", "/records", { body: pollerRecords(sentUpTo, END) });
}

interface Counted {
  job: string;
  at: number;
  result: "ok" | "stopped" | "closed" | "paused";
  runs: { seconds: number; cost: number; resumes: boolean }[];
  stop?: { at: number; state: string; stage: string | null; acknowledgedAt?: number; recoveredAt?: number };
}

async function listAll(path: string, query: object): Promise<any[]> {
  const { items, nextCursor } = await server.ok("GET", path, { query: { ...query, limit: 200 } });
  return [...items, ...(nextCursor ? await listAll(path, { ...query, cursor: nextCursor }) : [])];
}

const stopOf = ({ status, failedStage }: any) =>
  status === "unknown"
    ? { state: "unknown", stage: "fetch" }
    : failedStage
      ? { state: "stopped_at_input", stage: failedStage }
      : { state: "saved_not_notified", stage: "notify" };

async function countByHand(): Promise<Counted[]> {
  const entries = (await listAll("/audit", {})).filter(({ actor }) => actor.kind === "person").reverse();
  const places = [
    ...DAYS.map((period) => ({ job: REPORT, period, due: reportDue(period) })),
    ...DAYS.map((_, at) => ({ job: "summariser", period: `request ${at}`, due: undefined })),
    ...[...new Set(pollerRecords(START, END).map(({ period }) => period))].map((period) => ({
      job: "poller",
      period,
      due: Date.parse(period),
    })),
  ];
  const counted: Counted[] = [];
  for (const { job, period, due } of places) {
    const reports = new Map<string, any>();
    for (const { runId, report, voided } of await listAll("/records", { job, period }))
      if (!voided) reports.set(runId, { ...report, ...reports.get(runId) });
    const records = [...reports.values()]
      .map((report) => ({ ...report, start: Date.parse(report.startedAt), end: Date.parse(report.lastSeenAt) }))
      .sort((a, b) => a.start - b.start);
    const at = due ?? records[0]?.start;
    if (at === undefined) continue;
    const acts = entries.filter((entry) => entry.job === job && entry.period === period);
    const turn = acts.findLast(({ action }) => action === "period.closed" || action === "period.reopened");
    const closure = turn?.action === "period.closed" ? turn : undefined;
    const success = records.find(({ status }) => status === "succeeded");
    const failure = records.find(({ status }) => status !== "succeeded");
    const paused = job === REPORT && PAUSED_DAYS.includes(period);
    const first = failure
      ? { at: failure.end, ...stopOf(failure) }
      : !success && !paused && { at: at + GRACE, state: "not_started", stage: null };
    counted.push({
      job,
      at,
      result: paused ? "paused" : closure ? "closed" : success ? "ok" : "stopped",
      runs: records.map(({ start, end, costUsd = 0, orderId }) => ({
        seconds: (end - start) / 1000,
        cost: costUsd,
        resumes: !!orderId,
      })),
      stop: first
        ? {
            ...first,
            acknowledgedAt: acts[0] && Date.parse(acts[0].at),
            recoveredAt: closure?.detail.as === "by_hand" ? Date.parse(closure.at) : success?.end,
          }
        : undefined,
    });
  }
  return counted;
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const near = (value: number) => expect.closeTo(value, 2);

function timesOf(seconds: number[]) {
  const count = seconds.length;
  if (count === 0) return { count, meanSeconds: null, longestSeconds: null };
  return { count, meanSeconds: near(sum(seconds) / count), longestSeconds: near(Math.max(...seconds)) };
}

/** A night has the date on which it began. */
function nightOf(time: number): string[] {
  const [date, hour] = [wallClock.format(time).slice(0, 10), Number(wallClock.format(time).slice(11, 13))];
  return hour >= 18 ? [date] : hour < 9 ? [iso(Date.parse(date) - DAY).slice(0, 10)] : [];
}

function figuresOf(periods: Counted[]) {
  const count = (result: string) => periods.filter((period) => period.result === result).length;
  const stops = periods.flatMap(({ stop }) => stop ?? []);
  const runs = periods.flatMap((period) => period.runs);
  const rated = periods.length - count("paused");
  const firstTime = periods.filter(({ result, stop }) => result === "ok" && !stop).length;
  function until(field: "acknowledgedAt" | "recoveredAt") {
    const seconds = stops.flatMap((stop) => (stop[field] ? (stop[field] - stop.at) / 1000 : [])).sort((a, b) => a - b);
    const middle = seconds.slice(Math.ceil(seconds.length / 2) - 1, Math.floor(seconds.length / 2) + 1);
    return { ...timesOf(seconds), medianSeconds: middle.length > 0 ? near(sum(middle) / middle.length) : null };
  }
  return {
    periods: periods.length,
    ok: count("ok"),
    stopped: count("stopped"),
    closed: count("closed"),
    paused: count("paused"),
    everStopped: stops.length,
    firstTime,
    recovered: count("ok") - firstTime,
    successRate: rated > 0 ? count("ok") / rated : null,
    firstTimeRate: rated > 0 ? firstTime / rated : null,
    stopsByState: Object.fromEntries(
      ["not_started", "stopped_at_input", "saved_not_notified", "unknown"].map((state) => [
        state,
        stops.filter((stop) => stop.state === state).length,
      ]),
    ),
    nights: new Set(stops.flatMap(({ at }) => nightOf(at))).size,
    acknowledge: until("acknowledgedAt"),
    recover: until("recoveredAt"),
    resumes: runs.filter(({ resumes }) => resumes).length,
    runs: runs.length,
    duration: timesOf(runs.map(({ seconds }) => seconds)),
    costUsd: near(sum(runs.map(({ cost }) => cost))),
  };
}

const RANGES: [from: string, to: string, begins: number, ends: number][] = [
  ["2026-10-01", "2026-10-31", START, END],
  // By the week, so that the weeks in its middle come from their tallies.
  ["2026-08-01", iso(END), Date.parse("2026-08-01T00:00:00+02:00"), END],
  ["2026-08-01T00:00:00Z", "2026-10-21T13:00:00.001+09:00", 0, Date.parse("2026-10-21T04:00:00.001Z")],
  ["2026-10-25", "2026-10-25", Date.parse("2026-10-24T22:00:00Z"), Date.parse("2026-10-25T23:00:00Z")],
  [iso(HOURS[111]!), iso(HOURS[592]!), HOURS[111]!, HOURS[592]!],
];

const statsOf = (from: string, to: string, more = {}) =>
  server.ok("GET", "/stats", { query: { from, to, timeZone: ZONE, ...more } });

async function expectFigures(counted: Counted[]) {
  for (const [from, to, begins, ends] of RANGES) {
    const between = (start: number, end: number) => counted.filter(({ at }) => at >= start && at < end);
    const periods = between(begins, ends);
    const tagged = (tag: string) => periods.filter(({ job }) => TAGS[job]!.some((each) => each.toLowerCase() === tag));
    const stats = await statsOf(from, to);
    expect(stats, `${from} to ${to}`).toMatchObject({
      items: Object.keys(TAGS).map((job) => ({ job, ...figuresOf(periods.filter((period) => period.job === job)) })),
      total: figuresOf(periods),
      tags: [
        { tag: "data", jobs: 2, ...figuresOf(tagged("data")) },
        { tag: "Finance", jobs: 2, ...figuresOf(tagged("finance")) },
      ],
    });
    expect((await statsOf(from, to, { tag: "FINANCE" })).total).toMatchObject(figuresOf(tagged("finance")));

    const stages = periods.flatMap(({ stop }) => (stop ? [stop.stage] : []));
    expect(new Map(stats.stages.map(({ stage, stops }: any) => [stage, stops]))).toEqual(
      new Map(stages.map((stage) => [stage, stages.filter((each) => each === stage).length])),
    );
    expect(sum(stats.series.steps.map((step: any) => step.periods))).toBe(periods.length);
    for (const step of stats.series.steps)
      expect(step, step.from).toMatchObject(figuresOf(between(Date.parse(step.from), Date.parse(step.to))));
  }
}

test("a month's figures equal a count of its records, before and after retention removes them", async () => {
  await playMonth();
  const counted = await countByHand();
  // So that the comparison cannot pass for want of cases.
  expect(figuresOf(counted)).toMatchObject({ periods: 31 + 745 + 29, closed: 3, paused: 2, resumes: 6 });
  expect(Object.values(figuresOf(counted).stopsByState)).not.toContain(0);
  await expectFigures(counted);

  const { series } = await statsOf("2026-10-01", "2026-10-31", { job: "poller" });
  expect(series.steps.map(({ periods }: any) => periods)).toEqual(DAYS.map((day) => (day.endsWith("25") ? 25 : 24)));

  await untilAddedUp(server, clock.now());
  await expectFigures(counted);

  await besideServer(server, () => sweepUpTo(clock.now() + 1));
  for (const day of ["2026-10-01", "2026-10-02", "2026-10-04", "2026-10-25"])
    expect(await periodOf(server, REPORT, day).records()).toEqual([]);
  await server.restart();
  await expectFigures(counted);

  // A note has its period judged again, now with no records behind it.
  for (const day of ["2026-10-01", "2026-10-04", "2026-10-09"])
    expect((await periodOf(server, REPORT, day).post("/notes", { text: "Reviewed." })).status).toBeLessThan(300);
  await expectFigures(counted);
}, 300_000);

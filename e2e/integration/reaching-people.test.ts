import { expect, onTestFinished, test, vi } from "vitest";
import { startReceiver } from "../support/receiver";
import type { TestServer } from "../support/server";
import { PATIENTLY, shiftedServer } from "../support/shifted-server";
import { periodOf } from "../support/stops";
import { startPagerDuty } from "../support/strict-services";

vi.setConfig({ testTimeout: 120_000 });

const at = (time: string) => `2027-03-02T${time}:00.000Z`;
const FAILED = { status: "failed", failedStage: "fetch" };

async function webhook(server: TestServer, rules = {}) {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  const { id } = await server.ok("POST", "/channels", { body: receiver.channel("ops", rules) });
  const history = async (): Promise<any[]> => (await server.ok("GET", `/channels/${id}/deliveries`)).items.reverse();
  return { receiver, history };
}

test("PagerDuty pages again when a taken stop is given back, sits for a day, or another period fails", async () => {
  const { server, stepTo } = await shiftedServer(at("10:00"));
  const { incidents, settings, stop } = await startPagerDuty();
  onTestFinished(stop);
  await server.ok("POST", "/channels", {
    body: { name: "pd", kind: "pagerduty", settings, rules: { summaryAt: null } },
  });
  const [first, second] = [periodOf(server, "report", "a"), periodOf(server, "report", "b")];
  const becomes = (...statuses: string[]) =>
    expect.poll(() => incidents.map(({ status }) => status), PATIENTLY).toEqual(statuses);
  const take = () => server.ok("POST", "/stops/take", { body: first.key });

  await first.record(FAILED);
  await take();
  await becomes("acknowledged");
  await server.ok("POST", "/stops/release", { body: first.key });
  await becomes("resolved", "triggered");
  await take();
  await becomes("resolved", "acknowledged");
  await second.record(FAILED);
  await becomes("resolved", "resolved", "triggered");

  // A reminder leaves the incident, and its escalation inside PagerDuty, alone.
  await stepTo(at("10:20"));
  await server.ok("POST", "/stops/take", { body: second.key });
  await becomes("resolved", "resolved", "acknowledged");
  await stepTo("2027-03-03T11:00:00.000Z");
  await becomes("resolved", "resolved", "resolved", "triggered");
  for (const period of [first, second]) await period.post("/closures", { as: "skipped" });
  await becomes("resolved", "resolved", "resolved", "resolved");
});

test.each([
  ["its text", (data: any) => data.lines.length > 0, { title: expect.stringContaining("report"), path: "/decision" }],
  [
    "the job's name",
    (data: any) => data.title.includes("report"),
    { title: expect.stringContaining("this channel rejected"), path: "/" },
  ],
])("a message that is refused three times for %s goes as a title and a link", async (_, refuses, arrived) => {
  const { server, stepTo } = await shiftedServer(at("10:00"));
  const { receiver, history } = await webhook(server);
  receiver.answer = ({ json }) => ({ status: refuses(json.data) ? 400 : 200 });
  await periodOf(server, "report", "a").record(FAILED);
  for (const [tried, time] of ["10:06", "10:12"].entries()) {
    await expect.poll(history, PATIENTLY).toMatchObject([{ status: "retrying", attempts: tried + 1 }]);
    await expect
      .poll(async () => Date.parse((await history())[0].nextAttemptAt), PATIENTLY)
      .toBeGreaterThan(Date.parse(at(time)) - 120_000);
    expect(receiver.messages()).toEqual([]);
    await stepTo(at(time));
  }
  await expect.poll(history, PATIENTLY).toMatchObject([{ status: "sent", cause: "HTTP 400" }]);
  const sent = receiver
    .messages()
    .map(({ title, lines, link }) => ({ title, lines, path: new URL(link.url).pathname }));
  expect(sent).toEqual([{ ...arrived, lines: [] }]);
});

test("reminders that quiet hours held are dropped once the stop has closed, and kept while it is open", async () => {
  const { server, stepTo } = await shiftedServer(at("01:00"));
  const { receiver, history } = await webhook(server, { quietHours: { from: "00:00", to: "07:00" } });
  const [closed, open] = [periodOf(server, "closed", "a"), periodOf(server, "open", "a")];
  for (const period of [closed, open]) await period.record(FAILED);
  for (const time of ["01:20", "02:10"]) await stepTo(at(time));
  await closed.post("/closures", { as: "skipped" });
  await stepTo(at("07:01"));

  const ended = async () => (await history()).every(({ status }) => status === "sent" || status === "cancelled");
  await expect.poll(ended, PATIENTLY).toBe(true);
  const events = (job: string) => receiver.messages().flatMap(({ about, event }) => (about.job === job ? [event] : []));
  expect(events("closed")).toEqual(["opened", "recovered"]);
  expect(events("open")).toEqual(["opened", "reminder", "escalated"]);
});

test("the shift report has each stop in the window in which it became one, or paged", async () => {
  const { server, stepTo } = await shiftedServer(at("10:00"));
  const definitions = {
    overdue: { maxDurationSeconds: 10 * 3600, silenceSeconds: 86_400 },
    silent: { maxDurationSeconds: 86_400, silenceSeconds: 10 * 3600 },
    missed: { schedule: { cron: "0 17 * * *", timeZone: "UTC" }, graceSeconds: 2 * 3600 },
  };
  for (const [job, body] of Object.entries(definitions)) await server.ok("PUT", `/jobs/${job}`, { body });
  for (const job of ["overdue", "silent"]) await periodOf(server, job, "a").record({ status: "running" });
  await stepTo(at("21:00"));
  const late = periodOf(server, "late", "a");
  await late.record({ ...FAILED, lastSeenAt: at("09:00") });
  for (const period of [periodOf(server, "overdue", "a"), late]) await period.post("/closures", { as: "skipped" });
  await stepTo(at("23:00"));

  async function report(from: string, to: string) {
    const { stops, open } = await server.ok("GET", "/shift", { query: { from: at(from), to: at(to) } });
    return {
      stops: stops.items.map((stop: any) => `${stop.at.slice(11, 16)} ${stop.job}`).sort(),
      open: open.items.map(({ job }: any) => job).sort(),
    };
  }
  expect(await report("18:00", "22:00")).toEqual({
    stops: ["19:00 missed", "20:00 overdue", "20:00 silent", "21:00 late"],
    open: ["missed", "silent"],
  });
  expect(await report("09:30", "18:00")).toEqual({ stops: [], open: [] });
});

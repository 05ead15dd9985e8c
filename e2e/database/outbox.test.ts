import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { SMTPServer } from "smtp-server";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { removeChannel, changeChannel, channelChange } from "@/lib/features/channels/save-channel";
import { enqueue } from "@/lib/features/outbox/enqueue";
import { outboxHealth } from "@/lib/features/outbox/health";
import { leaseNext } from "@/lib/features/outbox/lease";
import { listDeliveries, listNotices } from "@/lib/features/outbox/list-deliveries";
import { sendNext } from "@/lib/features/outbox/send-next";
import { write } from "@/lib/platform/database/database";
import { ADMIN } from "../support/in-process";
import { useOutbox } from "../support/outbox";

const NOON = "2076-01-15T12:00+09:00";
const outbox = useOutbox(NOON);
const { channel, after } = outbox;
let round = 0;
beforeEach(async () => {
  round++;
  outbox.now = new Date(NOON);
  await write((tx) => tx.notice.deleteMany());
});

const keyOf = (job: string) => `${round}/${job}`;
function tell(event: string, jobs: string | string[], fields = {}) {
  const notices = [jobs].flat().map((job): any => ({
    key: keyOf(job),
    event,
    audience: "on_call",
    urgent: false,
    tags: [],
    about: { job, period: "p", state: null, reason: null },
    words: (locale: string, zone: string) => ({
      title: `${job} ${event}`,
      lines: [`${locale} ${zone}`],
      link: { path: "/decision", label: "Decide" },
    }),
    ...fields,
  }));
  return write((tx) => enqueue(tx, notices, outbox.now));
}
const messages = (name: string) => outbox.receiver.messages(name);
const titles = (name: string) => messages(name).map(({ title }) => title);
const history = async ({ id }: { id: string }) => (await listDeliveries(ADMIN, { channelId: id }, outbox.now)).items;
const part = async (name: string | null) =>
  (await outboxHealth(outbox.now)).find((each) => each.kind === "channel" && each.name === name);
const many = (count: number) => Array.from({ length: count }, (_, at) => `job ${at}`);
const slack = (name: string) =>
  channel(name, {}, { kind: "slack", settings: { url: `${outbox.receiver.url}/${name}` } });
const pagerDuty = (rules = {}) =>
  channel("pd", rules, { kind: "pagerduty", settings: { routingKey: "a".repeat(32), baseUrl: outbox.receiver.url } });
const pagerEvents = () => outbox.receiver.requests.map(({ json }) => [json.event_action, json.dedup_key]);

describe("routing", () => {
  test("goes by job, tag and audience, in each channel's language", async () => {
    await channel("all", { locale: "ja", timeZone: "Asia/Tokyo" });
    await channel("by-job", { jobs: ["ａ"] });
    await channel("by-tag", { tags: ["Billing"] });
    await channel("lead", { audience: "lead", jobs: ["a"] });
    await tell("opened", "a");
    await tell("opened", "b", { tags: ["billing"] });
    await tell("escalated", "a", { audience: "lead" });
    await tell("escalated", "b", { audience: "lead", tags: ["billing"] });
    await after(2);
    expect(["all", "by-job", "by-tag", "lead"].map(titles)).toEqual([
      ["a opened", "b opened", "b escalated"],
      ["a opened"],
      ["b opened", "b escalated"],
      ["a escalated"],
    ]);
    expect(messages("all")[0]).toMatchObject({
      lines: ["ja Asia/Tokyo"],
      link: { url: "https://resumegate.example.com/decision" },
    });
  });

  test("a recovery goes where the alert went, whatever the rules say by then", async () => {
    const { id } = await channel("ops");
    await channel("lead", { audience: "lead" });
    await tell("opened", ["a", "b"]);
    await tell("escalated", "a", { audience: "lead" });
    await changeChannel(ADMIN, id, channelChange.parse({ rules: { jobs: ["other"] } }), outbox.now);
    await channel("new");
    await tell("recovered", ["a", "b"]);
    await after(2);
    expect(["ops", "lead", "new"].map(titles)).toEqual([
      ["a opened", "b opened", "a recovered", "b recovered"],
      ["a escalated", "a recovered"],
      [],
    ]);
  });

  test("an alert that no channel hears of is kept and shown, until one hears or it ends", async () => {
    await tell("opened", ["a", "b"]);
    expect(await part(null)).toMatchObject({ status: "unknown", cause: "No alert channel covers these jobs: a, b" });
    await channel("ops", { jobs: ["a"] });
    await tell("reminder", ["a", "b"]);
    expect(await part(null)).toMatchObject({ status: "error", cause: "No alert channel covers these jobs: b" });
    const { items } = await listNotices(ADMIN, { unheard: true, limit: 10 });
    expect(items.map(({ job, channels }) => `${job} ${channels}`)).toEqual(["b 0", "b 0"]);
    await tell("recovered", "b");
    expect(await part(null)).toBeUndefined();
  });

  test("nothing is stored when the caller's transaction fails", async () => {
    const ops = await channel("ops");
    await expect(write(() => tell("opened", "a").then(() => Promise.reject(new Error("undone"))))).rejects.toThrow();
    expect([await history(ops), (await listNotices(ADMIN, { limit: 10 })).items]).toEqual([[], []]);
  });

  test("a hand-off's recipient gets an e-mail of their own, in quiet hours and for any job", async () => {
    const recipients: string[][] = [];
    const smtp = new SMTPServer({
      authOptional: true,
      disableReverseLookup: true,
      disabledCommands: ["STARTTLS"],
      onData(stream, { envelope }, done) {
        recipients.push(envelope.rcptTo.map(({ address }) => address));
        stream.on("end", done).resume();
      },
    });
    const listening = smtp.listen(0, "127.0.0.1");
    await once(listening, "listening");
    onTestFinished(() => new Promise<void>((resolve) => smtp.close(resolve)));
    const { port } = listening.address() as AddressInfo;
    const settings = { host: "127.0.0.1", port, security: "none", from: "rg@example.com", to: ["list@example.com"] };
    const quietHours = { from: "00:00", to: "23:00" };
    await channel("mail", { jobs: ["other"], quietHours }, { kind: "email", settings });
    await channel("ops");
    await tell("handoff", "a", { person: "next@example.com" });
    await after(0);
    expect([recipients, titles("ops")]).toEqual([[["next@example.com"]], ["a handoff"]]);
  });
});

describe("quiet hours", () => {
  const rules = { timeZone: "Asia/Tokyo", quietHours: { from: "22:00", to: "07:00" } };

  test("hold a message until they end, and let an urgent job's through", async () => {
    const ops = await channel("ops", rules);
    await after(11 * 3600);
    await tell("opened", "calm");
    await tell("recovered", "calm");
    await tell("opened", "urgent", { urgent: true });
    await after(8 * 3600 - 1);
    expect(titles("ops")).toEqual(["urgent opened"]);
    expect((await history(ops))[1]).toMatchObject({ status: "held", nextAttemptAt: "2076-01-15T22:00:00.000Z" });
    expect((await part("ops"))?.status).toBe("ok");
    await after(1);
    expect(titles("ops")).toEqual(["urgent opened", "calm opened", "calm recovered"]);
  });

  test("do not keep PagerDuty paging for what is over", async () => {
    await pagerDuty(rules);
    await tell("opened", "a");
    await after(2);
    await after(11 * 3600);
    await tell("opened", "b");
    await tell("recovered", ["a", "b"]);
    for (let pass = 0; pass < 3; pass += 1) await after(2);
    expect(pagerEvents()).toEqual([
      ["trigger", keyOf("a")],
      ["resolve", keyOf("a")],
    ]);
  });
});

describe("failures", () => {
  test("are retried ever more slowly, with one ID, and show as a fault until a message arrives", async () => {
    const ops = await channel("ops");
    expect(await part("ops")).toMatchObject({ status: "unknown", at: null });
    outbox.receiver.answer = () => ({ status: 503 });
    await tell("opened", "a");
    await tell("recovered", "a");
    const attemptedAt = [];
    for (let second = 1; second <= 20; second++) {
      await after(1);
      if (outbox.receiver.requests.length > attemptedAt.length) attemptedAt.push(second);
    }
    expect(attemptedAt).toEqual([2, 3, 5, 9, 17]);
    expect(await part("ops")).toMatchObject({ status: "error", cause: "HTTP 503" });
    expect((await history(ops))[1]).toMatchObject({ status: "retrying", attempts: 5, cause: "HTTP 503" });

    outbox.receiver.answer = () => ({ status: 200 });
    await after(60);
    expect(titles("ops")).toEqual(["a opened", "a recovered"]);
    expect(new Set(outbox.receiver.requests.map(({ json }) => json.data.id)).size).toBe(2);
    expect(await part("ops")).toMatchObject({ status: "ok", at: outbox.now.toISOString() });
  });

  test("Retry-After and the service's own rate are kept", async () => {
    await slack("chat");
    outbox.receiver.answer = () => ({ status: 429, headers: { "retry-after": "30" } });
    await tell("opened", ["a", "b"]);
    await after(2);
    expect((await part("chat"))?.status).not.toBe("error");
    outbox.receiver.answer = () => ({ status: 200, body: "ok" });
    const counts = [];
    for (const seconds of [29, 1, 0.5, 1])
      counts.push(await after(seconds).then(() => outbox.receiver.requests.length));
    expect(counts).toEqual([1, 2, 2, 3]);
  });

  test("a message that is refused holds up no other, and is given up only on a channel that works", async () => {
    const ops = await channel("ops");
    outbox.receiver.answer = ({ json }) => ({ status: json.data.about.job === "bad" ? 400 : 200 });
    await tell("opened", "bad");
    for (let pass = 0; pass < 5; pass += 1) await after(300);
    expect(await history(ops)).toMatchObject([{ status: "retrying", attempts: 5 }]);
    await tell("opened", "good");
    await after(60);
    await after(300);
    expect(await history(ops)).toMatchObject([{ status: "sent" }, { status: "failed", cause: "HTTP 400" }]);
  });

  test("a leased channel is left alone until the lease runs out", async () => {
    const ops = await channel("ops");
    await tell("handoff", "a");
    const lease = await leaseNext(ops, outbox.now);
    await after(9);
    expect(messages("ops")).toEqual([]);
    await after(1);
    expect(messages("ops")).toMatchObject([{ id: lease!.message.id }]);
  });

  test("senders that race send each message once, in order", async () => {
    const ops = await channel("ops");
    for (const event of ["opened", "reminder", "taken", "recovered"]) await tell(event, "a");
    const clock = () => new Date(outbox.now.getTime() + 2000);
    const sender = async () => {
      while ((await sendNext(ops, clock)).attempted);
    };
    await Promise.all(many(4).map(sender));
    expect(titles("ops")).toEqual(["a opened", "a reminder", "a taken", "a recovered"]);
  });

  test("the sender and a channel that nothing moves turn to error, and a removed channel keeps its history", async () => {
    const ops = await channel("ops");
    const senderAt = async (seconds: number) => (await outboxHealth(new Date(Date.parse(NOON) + seconds * 1000)))[0];
    expect(await senderAt(0)).toMatchObject({ kind: "sender", status: "unknown" });
    await write((tx) => tx.senderPass.create({ data: { id: 1, at: outbox.now } }));
    expect([(await senderAt(19))?.status, (await senderAt(20))?.status]).toEqual(["ok", "error"]);

    await tell("opened", "a");
    outbox.now = new Date(Date.parse(NOON) + 301_000);
    expect(await part("ops")).toMatchObject({ status: "error", cause: "A message is overdue." });
    await removeChannel(ADMIN, ops.id, outbox.now);
    expect(await history(ops)).toMatchObject([{ title: "a opened", status: "cancelled" }]);
  });
});

describe("bursts", () => {
  test("a hundred stops within seconds make one message, as do their reminders and recoveries", async () => {
    const ops = await channel("ops");
    for (let at = 0; at < 100; at += 10) {
      await tell("opened", many(100).slice(at, at + 10), { urgent: at === 90 });
      await after(1);
    }
    await after(5);
    for (const event of ["reminder", "recovered"]) await tell(event, many(100)).then(() => after(5));
    const [burst] = messages("ops");
    expect(messages("ops").map(({ event, key, title }) => [event, key, title])).toEqual([
      ["burst", burst.key, "100 jobs have stopped"],
      ["reminder", burst.key, "100 jobs are still stopped"],
      ["recovered", burst.key, "100 jobs no longer need a decision"],
    ]);
    expect(burst.urgent).toBe(true);
    expect([burst.lines[1], burst.lines.at(-1)]).toEqual(["• job 90 opened", "…and 90 more"]);
    expect((await history(ops))[1]).toMatchObject({ status: "sent", folded: true });
  });

  test("recoveries that trickle in are gathered in a chat, and the last resolves PagerDuty's incident", async () => {
    await slack("chat");
    await pagerDuty();
    await tell("opened", many(20));
    await after(5);
    for (const job of many(20)) await tell("recovered", job).then(() => after(50));
    const sentTo = (path: string) => outbox.receiver.requests.filter((request) => request.path === path);
    expect(sentTo("/chat").map(({ text }) => text)).toEqual([
      expect.stringContaining("20 jobs have stopped"),
      expect.stringMatching(/12 jobs no longer need[^]*8 of the jobs that stopped together are still open/),
      expect.stringContaining("8 jobs no longer need"),
    ]);
    const [trigger, ...rest] = sentTo("/v2/enqueue").map(({ json }) => json);
    expect(rest).toMatchObject([{ event_action: "resolve", dedup_key: trigger.dedup_key }]);
  });

  test("incidents that were opened one by one are each resolved", async () => {
    await pagerDuty();
    for (const job of many(6)) await tell("opened", job).then(() => after(3));
    await tell("recovered", many(6));
    for (let pass = 0; pass < 8; pass += 1) await after(1);
    expect(pagerEvents()).toEqual(
      ["trigger", "resolve"].flatMap((action) => many(6).map((job) => [action, keyOf(job)])),
    );
  });

  test("a burst that an outage holds up still comes before its recovery", async () => {
    await channel("ops");
    outbox.receiver.answer = () => ({ status: 503 });
    await tell("opened", many(1200));
    await after(5);
    await tell("recovered", many(1200));
    await after(5);
    outbox.receiver.answer = () => ({ status: 200 });
    await after(60);
    expect(titles("ops")).toEqual(["1,200 jobs have stopped", "1,200 jobs no longer need a decision"]);
  });
});

import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CHANNEL_KINDS } from "@/lib/features/channels/registry";
import { MESSAGE_EVENTS, type Message } from "@/lib/protocol/channels";
import { HOSTILE, LINK, MESSAGE, sendThrough } from "../support/channel-messages";
import { startReceiver, type Answer, type Receiver } from "../support/receiver";
import { SECRET, SERVICES } from "../support/strict-services";

type Kind = keyof typeof SERVICES;
const KINDS = Object.keys(SERVICES) as Kind[];
const SENT = { outcome: "sent" };

let receiver: Receiver;
beforeAll(async () => void (receiver = await startReceiver()));
afterAll(() => receiver.stop());

async function send(kind: Kind, message: Partial<Message> = {}, answer?: Answer) {
  receiver.requests = [];
  receiver.answer = answer ? () => answer : SERVICES[kind].answer;
  const outcome = await sendThrough(kind, SERVICES[kind].settings(receiver.url), message);
  expect(receiver.requests).toHaveLength(1);
  const request = receiver.requests[0]!;
  const strings = (value: any): string[] =>
    typeof value === "object" ? Object.values(value ?? {}).flatMap(strings) : [`${value}`];
  const words = request.json ? strings(request.json).join("\n") : new URLSearchParams(request.text).get("body")!;
  return { outcome, words, ...request };
}

test("every kind but e-mail has a stand-in", () => {
  expect([...KINDS, "email"].sort()).toEqual([...CHANNEL_KINDS].sort());
});

describe.each(KINDS)("%s", (kind) => {
  test("carries the words and the link, in Japanese too", async () => {
    const { outcome, words } = await send(kind);
    expect(outcome).toEqual(SENT);
    for (const part of [MESSAGE.title, ...MESSAGE.lines, LINK]) expect(words.replaceAll("&amp;", "&")).toContain(part);
  });

  test.each(MESSAGE_EVENTS)("takes a bare %s", async (event) => {
    expect((await send(kind, { event, lines: [], link: null, about: null })).outcome).toEqual(SENT);
  });

  test.each(["a", "あ", "😀", "&", '"', "*", "[", "@"])("stays within the limits with a flood of %s", async (sign) => {
    const first = "Do not rerun the whole job: the result is already saved";
    const flood = {
      title: sign.repeat(2000),
      key: sign.repeat(300),
      lines: [first, ...Array(60).fill(sign.repeat(1200))],
    };
    for (const length of [900, 1900, 2400, 9000]) {
      const link = { url: `${LINK}&x=${"x".repeat(length)}`, label: sign.repeat(100) };
      const { outcome, words } = await send(kind, { ...flood, link });
      expect(outcome).toEqual(SENT);
      expect(words).toContain(first);
      expect(words).toContain("http://127.0.0.1:3000/");
      expect(words).not.toMatch(/\p{Surrogate}/u);
    }
  });

  test("takes any text, in any number of lines", async () => {
    const words = fc.string({ unit: "binary", maxLength: 80 });
    const property = fc.asyncProperty(words, fc.array(words, { maxLength: 300, size: "max" }), async (title, lines) => {
      expect((await send(kind, { title: `Stopped: ${title}`, lines })).outcome).toEqual(SENT);
    });
    await fc.assert(property, { seed: 4, numRuns: 15 });
  });

  test.each([
    [503, "failed"],
    [408, "failed"],
    [404, "refused"],
    [302, "refused"],
  ])("HTTP %i is %s, is not repeated or followed, and gives nothing away", async (status, outcome) => {
    const answer = { status, headers: { location: `${receiver.url}/other` }, body: `No ${SECRET} at ${receiver.url}` };
    expect((await send(kind, {}, answer)).outcome).toEqual({ outcome, cause: `HTTP ${status}` });
  });
});

describe("a job's text", () => {
  const hostile = { title: HOSTILE, lines: [HOSTILE] };

  test.each(KINDS.filter((kind) => kind !== "webhook"))("makes no link, mention or new line on %s", async (kind) => {
    const { outcome, words } = await send(kind, hostile);
    expect(outcome).toEqual(SENT);
    expect(words.replaceAll("\u200B", "")).toContain("@everyone");
    expect(words).not.toMatch(/@[\w&]|evil\.\w|www\.\w|https:\/\/|mailto:\w|\r|\u2028|^(Bcc|# Heading)/m);
  });

  test("is plain on Slack, where only our link is markup", async () => {
    const { json, words } = await send("slack", hostile);
    expect(words.match(/<[^>]*>?/g)).toEqual([`<${LINK.replace("&", "&amp;")}|Decide>`]);
    expect(json.blocks.map(({ text }: any) => text.type)).toEqual(["plain_text", "plain_text", "mrkdwn"]);
  });

  test("is escaped on Discord, where no mention is allowed", async () => {
    const { json, path } = await send("discord", { ...hostile, link: { url: `${LINK})[x](y`, label: "Decide" } });
    expect(json.allowed_mentions).toEqual({ parse: [] });
    expect(
      json.content
        .replace(/\\./g, "")
        .match(/[\\*_~`|<>#[\]]/g)
        .join(""),
    ).toBe("****[]");
    expect(json.content).toContain(`[Decide](${LINK}%29%5Bx%5D%28y)`);
    expect(path).toMatch(/\?thread_id=7&wait=true$/);
  });

  test("is in runs on Teams, which hold no Markdown", async () => {
    const { json, words } = await send("teams", hostile);
    const types = json.attachments[0].content.body.flatMap(({ inlines }: any) => inlines.map(({ type }: any) => type));
    expect(types).toEqual(["TextRun", "TextRun"]);
    expect(words).not.toMatch(/<at>|\{\{/);
  });

  test("makes no tag on Chatwork", async () => {
    const { words } = await send("chatwork", hostile);
    expect(words.match(/\[[^\]]*\]?/g)).toEqual(["[info]", "[title]", "[/title]", "[/info]"]);
  });

  test("reaches a webhook as it is, under the message's id and the attempt's time", async () => {
    const { outcome, json, headers } = await send("webhook", { ...hostile, to: "person@example.com" });
    const { id, key, event, urgent, link, about } = MESSAGE;
    expect(outcome).toEqual(SENT);
    expect(headers["webhook-id"]).toBe(id);
    expect(json).toEqual({
      type: "alert.opened",
      timestamp: MESSAGE.at.toISOString(),
      data: { id, key, event, urgent, link, about, ...hostile },
    });
  });
});

const inSeconds = (seconds: number) => Math.ceil(Date.now() / 1000) + seconds;

test.each<[Kind, () => Answer, number | undefined, number?]>([
  ["slack", () => ({ status: 429, headers: { "retry-after": "30" } }), 30],
  ["slack", () => ({ status: 429, headers: { "retry-after": "99999999" } }), 3600],
  ["slack", () => ({ status: 429, headers: { "retry-after": "soon" } }), undefined],
  ["discord", () => ({ status: 429, body: { message: "You are being rate limited.", retry_after: 4.2 } }), 5],
  [
    "teams",
    () => ({ status: 200, body: "Microsoft Teams endpoint returned HTTP error 429 with ContextId" }),
    undefined,
  ],
  ["chatwork", () => ({ status: 429, headers: { "x-ratelimit-reset": `${inSeconds(200)}` } }), 200, 20],
  ["chatwork", () => ({ status: 429, body: { errors: ["Rate limit for message posting per room exceeded."] } }), 10],
  ["ntfy", () => ({ status: 429, body: { code: 42901, http: 429 } }), undefined],
  ["pagerduty", () => ({ status: 429 }), 30],
  [
    "webhook",
    () => ({ status: 429, headers: { "retry-after": new Date(inSeconds(90) * 1000).toUTCString() } }),
    90,
    20,
  ],
])("%s's 429 is tried again when it says (%#)", async (kind, answer, seconds, slack = 0) => {
  const { outcome, cause, retryAfterSeconds } = (await send(kind, {}, answer())).outcome as any;
  expect([outcome, cause.slice(0, 8)]).toEqual(["failed", "HTTP 429"]);
  if (seconds === undefined) expect(retryAfterSeconds).toBeUndefined();
  else expect(Math.abs(retryAfterSeconds - seconds)).toBeLessThanOrEqual(slack);
});

test("a service's own error code is kept", async () => {
  expect((await send("slack", {}, { status: 410, body: "channel_is_archived" })).outcome).toEqual({
    outcome: "refused",
    cause: "HTTP 410 (channel_is_archived)",
  });
});

test("PagerDuty opens, acknowledges and resolves one incident, even under a key that is too long", async () => {
  const sent = [];
  for (const event of ["opened", "reminder", "escalated", "taken", "recovered"] as const) {
    sent.push((await send("pagerduty", { event, key: "k".repeat(300), id: event })).json);
  }
  expect(sent.map((each) => each.event_action)).toEqual(["trigger", "trigger", "trigger", "acknowledge", "resolve"]);
  expect(new Set(sent.map((each) => each.dedup_key)).size).toBe(1);
  expect((await send("pagerduty", { key: `${"k".repeat(299)}2` })).json.dedup_key).not.toBe(sent[0].dedup_key);
});

test.each(["summary", "test", "handoff"] as const)("a %s opens no incident on PagerDuty", async (event) => {
  const { outcome, path, json } = await send("pagerduty", { event, urgent: true });
  expect([outcome, path, json.event_action]).toEqual([SENT, "/v2/change/enqueue", undefined]);
});

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startMailServer } from "../support/mail-server";
import { type Receiver, startReceiver } from "../support/receiver";
import { useServer } from "../support/stops";
import { SECRET, SERVICES, SIGNING_SECRET } from "../support/strict-services";

const server = useServer();
let receiver: Receiver;
beforeAll(async () => void (receiver = await startReceiver()));
afterAll(() => receiver.stop());

let count = 0;
const add = (kind: string, settings: object, rules = {}) =>
  server.ok("POST", "/channels", {
    body: { name: `Channel ${++count}`, kind, settings, rules: { summaryAt: null, ...rules } },
  });
const change = (id: string, body: object) => server.api("PATCH", `/channels/${id}`, { body });
const tryOut = (id: string) => server.ok("POST", `/channels/${id}/test`);
const history = async (id: string) => (await server.ok("GET", `/channels/${id}/deliveries`)).items;
const listed = async (id: string) => (await server.ok("GET", "/channels")).items.find((each: any) => each.id === id);

test("each kind is added and tested, and no secret is seen again anywhere", async () => {
  const mail = await startMailServer({ onAuth: (_, __, done) => done(null, { user: 1 }) });
  onTestFinished(mail.stop);
  const kinds = [
    ...Object.entries(SERVICES).map(([kind, { settings, answer }]) => [kind, settings(receiver.url), answer] as const),
    ["email", { ...mail.settings, user: "me", password: SECRET }, receiver.answer] as const,
  ];
  const seen = [];
  for (const [kind, settings, answer] of kinds) {
    const channel = await add(kind, settings);
    receiver.answer = answer;
    expect(await tryOut(channel.id), kind).toEqual({ outcome: "sent" });
    receiver.answer = ({ path, headers, text }) => ({ status: 400, body: { path, headers, text } });
    seen.push(channel, await tryOut(channel.id), await change(channel.id, { settings }), await history(channel.id));
    seen.push(await change(channel.id, { settings: { ...settings, misspelt: SECRET } }));
  }
  expect(mail.mails[0]!.subject).toBe("Test from Resumegate");

  const audit = await server.ok("GET", "/audit");
  const actions = new Set(audit.items.map(({ action }: any) => action));
  for (const action of ["created", "changed", "tested"]) expect(actions).toContain(`channel.${action}`);
  expect(JSON.stringify(audit)).not.toContain("127.0.0.1");
  const files = readdirSync(server.dataDir, { withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ name }) => readFileSync(join(server.dataDir, name), "latin1"));
  const everything = JSON.stringify([seen, audit, await server.ok("GET", "/channels"), server.output(), stored]);
  expect([SECRET, SIGNING_SECRET].filter((secret) => everything.includes(secret))).toEqual([]);
});

test("a test speaks the channel's language, and its outcome is in the history", async () => {
  const { id } = await add("webhook", { url: receiver.url }, { locale: "ja" });
  receiver.answer = () => ({ status: 503 });
  expect(await tryOut(id)).toEqual({ outcome: "failed", cause: "HTTP 503" });
  receiver.answer = () => ({ status: 200 });
  await tryOut(id);
  expect(await history(id)).toMatchObject([
    { event: "test", status: "sent", title: "Resumegateからのテスト通知" },
    { event: "test", status: "failed", cause: "HTTP 503" },
  ]);
});

test("a signing secret that the server makes is given once, and can be made anew", async () => {
  const { id, secret } = await add("webhook", { url: receiver.url });
  const verify = async (key: string) => {
    await tryOut(id);
    const { text, headers } = receiver.requests.at(-1)!;
    return new Webhook(key).verify(text, headers as any);
  };
  expect((await change(id, { name: "Renamed", settings: {} })).json.secret).toBeUndefined();
  await expect(verify(secret)).resolves.toMatchObject({ type: "alert.test" });
  const renewed = (await change(id, { settings: { secret: null } })).json.secret;
  await expect(verify(renewed)).resolves.toBeDefined();
  await expect(verify(secret)).rejects.toThrow();
});

test("a stored secret stays through other changes, and never follows a change of host", async () => {
  const other = await startReceiver();
  onTestFinished(other.stop);
  receiver.answer = SERVICES.ntfy.answer;
  const { id } = await add("ntfy", SERVICES.ntfy.settings(receiver.url));
  await change(id, { settings: { baseUrl: `${receiver.url}/` }, rules: { tags: ["sales"], summaryAt: null } });

  const moved = await change(id, { settings: { baseUrl: other.url } });
  expect(moved.json.errors.map(({ path }: any) => path)).toEqual(["settings.topic", "settings.token"]);
  expect(await tryOut(id)).toEqual({ outcome: "sent" });
  expect(await listed(id)).toMatchObject({
    host: receiver.url,
    secrets: ["topic", "token"],
    rules: { tags: ["sales"] },
  });

  await change(id, { settings: { baseUrl: other.url, topic: "new", token: null } });
  await tryOut(id);
  expect(other.requests).toHaveLength(1);
  expect(JSON.stringify(other.requests)).not.toContain(SECRET);
});

test("a mail password is asked for again on any change of where or how it is sent", async () => {
  const mail = await startMailServer();
  onTestFinished(mail.stop);
  const { id } = await add("email", { ...mail.settings, security: "starttls", user: "me", password: SECRET });
  for (const settings of [{ host: "localhost" }, { port: Number(new URL(receiver.url).port) }, { security: "none" }]) {
    expect((await change(id, { settings })).json.errors).toMatchObject([{ path: "settings.password" }]);
  }
  expect((await change(id, { settings: { to: ["lead@example.com"] } })).json.secrets).toEqual(["password"]);
});

test("bad input names its field, and adds nothing", async () => {
  const { url } = receiver;
  const mail = { host: "127.0.0.1", port: Number(new URL(url).port), from: "a@example.com", to: ["b@example.com"] };
  const { name: taken } = await add("slack", { url });
  const before = await server.ok("GET", "/channels");
  for (const [path, body] of [
    ["kind", { kind: "constructor" }],
    ["name", { name: taken }],
    ["settings.url", { settings: {} }],
    ["settings.url", { settings: { url: "file:///report.csv" } }],
    ["settings.url", { settings: { url: "no address" } }],
    ["settings.channel", { settings: { url, channel: "#ops" } }],
    ["settings.secret", { kind: "webhook", settings: { url, secret: "short" } }],
    ["settings.roomId", { kind: "chatwork", settings: { baseUrl: url, token: "t", roomId: "../me" } }],
    ["settings.token", { kind: "chatwork", settings: { baseUrl: url, token: "t\r\nx: y", roomId: "1" } }],
    ["settings.baseUrl", { kind: "ntfy", settings: { baseUrl: url.replace("//", "//me:pw@"), topic: "t" } }],
    ["settings.routingKey", { kind: "pagerduty", settings: { baseUrl: url, routingKey: "short" } }],
    ["settings.to.0", { kind: "email", settings: { ...mail, to: ["b@example.com, c@example.com"] } }],
    ["settings.password", { kind: "email", settings: { ...mail, user: "me" } }],
    ["rules.timeZone", { rules: { timeZone: "JST" } }],
    ["rules.quietHours", { rules: { quietHours: { from: "22:00", to: "22:00" } } }],
  ] as const) {
    const { status, json } = await server.api("POST", "/channels", {
      body: { name: "New", kind: "slack", settings: { url }, ...body },
    });
    expect([status, json.errors?.[0].path]).toEqual([400, path]);
  }
  expect(await server.ok("GET", "/channels")).toEqual(before);
});

test("a removed channel takes no test or change, and keeps its history", async () => {
  const { id } = await add("slack", { url: receiver.url });
  await tryOut(id);
  await server.ok("DELETE", `/channels/${id}`);
  expect(await listed(id)).toBeUndefined();
  expect((await server.api("POST", `/channels/${id}/test`)).status).toBe(404);
  expect((await change(id, { name: "Back" })).status).toBe(404);
  expect(await history(id)).toHaveLength(1);
});

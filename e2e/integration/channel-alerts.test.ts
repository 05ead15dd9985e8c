import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { testClock } from "../support/clock";
import { CERTIFICATE, startMailServer } from "../support/mail-server";
import type { Receiver } from "../support/receiver";
import { periodOf, timedOut, useServer } from "../support/stops";
import { SERVICES, startService } from "../support/strict-services";

const folder = mkdtempSync(join(tmpdir(), "resumegate-test-"));
writeFileSync(join(folder, "trusted.pem"), CERTIFICATE.cert);
afterAll(() => rmSync(folder, { recursive: true }));

const GATHER_SECONDS = 2;
const clock = testClock();
const server = useServer({ clock, env: { NODE_EXTRA_CA_CERTS: join(folder, "trusted.pem") } });

test("a real stop and its recovery reach every kind of channel, within each service's limits", async () => {
  const add = (name: string, kind: string, settings: object) =>
    server.ok("POST", "/channels", { body: { name, kind, settings, rules: { locale: "ja", summaryAt: null } } });
  const services: Record<string, Receiver> = {};
  for (const [kind, service] of Object.entries(SERVICES)) {
    const receiver = (services[kind] = await startService(service));
    onTestFinished(receiver.stop);
    await add(kind, kind, service.settings(receiver.url));
  }
  const mailServers = [];
  for (const security of ["starttls", "tls"]) {
    const mail = await startMailServer({
      secure: security === "tls",
      authOptional: false,
      allowInsecureAuth: false,
      onAuth: (_, __, done) => done(null, { user: 1 }),
    });
    onTestFinished(mail.stop);
    await add(security, "email", { ...mail.settings, security, user: "me", password: "right" });
    mailServers.push(mail);
  }
  const inboxes = [
    ...Object.values(services).map(({ requests }) => requests),
    ...mailServers.map(({ mails }) => mails),
  ];
  const allHave = (count: number) =>
    expect.poll(() => inboxes.map(({ length }) => length)).toEqual(inboxes.map(() => count));

  const stop = periodOf(server, "日次 <!channel> @everyone [toall]", "2026-10-02");
  await server.ok("PUT", stop.jobPath, { body: {} });
  await stop.record({ ...timedOut(), startedAt: new Date().toISOString(), lastSeenAt: new Date().toISOString() });
  await clock.skip(GATHER_SECONDS);
  await allHave(1);
  // No skip from here on: the services count the gap between two messages in real time.
  expect((await stop.post("/closures", { as: "skipped" })).status).toBe(201);
  await allHave(2);

  for (const [kind, { requests }] of Object.entries(services)) {
    expect(
      requests.filter(({ status }) => status! >= 300),
      kind,
    ).toEqual([]);
    const text = kind === "chatwork" ? new URLSearchParams(requests[0]!.text).get("body") : requests[0]!.text;
    expect(text, kind).toContain(`${server.url}/decision?`);
    if (kind !== "webhook") expect(text, kind).not.toContain("@everyone");
  }
  const [opened, resolved] = services.pagerduty!.requests.map(({ json }) => json);
  expect([opened.event_action, resolved.event_action]).toEqual(["trigger", "resolve"]);
  expect(resolved.dedup_key).toBe(opened.dedup_key);
  for (const { mails } of mailServers) {
    expect(mails[0]).toMatchObject({ secure: true, subject: expect.stringContaining("日次") });
  }
});

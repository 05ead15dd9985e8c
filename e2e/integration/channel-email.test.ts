import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import type { SMTPServerOptions } from "smtp-server";
import { expect, onTestFinished, test } from "vitest";
import { mailOnce } from "@/lib/platform/outgoing/mail-once";
import { HOSTILE, LINK, MESSAGE, sendThrough } from "../support/channel-messages";
import { startMailServer } from "../support/mail-server";

async function mailServer(options?: SMTPServerOptions) {
  const server = await startMailServer(options);
  onTestFinished(server.stop);
  return server;
}

const refusal = (responseCode: number, message: string) => Object.assign(new Error(message), { responseCode });

test("an alert arrives whole, and its recovery joins its thread", async () => {
  const { settings, mails } = await mailServer();
  const to = ["a@example.com", "b@example.com"];
  expect(await sendThrough("email", { ...settings, to })).toEqual({ outcome: "sent" });
  await sendThrough("email", settings);
  await sendThrough("email", settings, { id: "message-2", event: "recovered", to: "person@example.com" });
  const [first, again, recovery] = mails;
  expect(first).toMatchObject({ subject: MESSAGE.title, recipients: to, html: false, date: MESSAGE.at });
  expect(first!.text).toBe(`${MESSAGE.title}\n\n${MESSAGE.lines.join("\n")}\n\nDecide:\n${LINK}\n`);
  expect(again!.messageId).toBe(first!.messageId);
  expect(recovery!.messageId).not.toBe(first!.messageId);
  expect(recovery!.references).toMatch(/^<.+@example\.com>$/);
  expect(recovery).toMatchObject({ references: first!.references, recipients: ["person@example.com"] });
});

test("a job's text makes no header, recipient or link, and does not end the message", async () => {
  const { settings, mails } = await mailServer();
  const title = `=?utf-8?B?DQpCY2M6?= x\r\nBcc: spy@evil.example ${HOSTILE}`;
  await sendThrough("email", settings, { title, lines: [HOSTILE, ".", "x".repeat(5000), "The end"] });
  const [{ headers, recipients, subject, text }] = mails as [(typeof mails)[0]];
  expect([headers.has("bcc"), recipients]).toEqual([false, ["ops@example.com"]]);
  expect(subject).toContain("DQpCY2M6");
  expect(`${subject}\n${text}`).not.toMatch(/evil\.\w|https:\/\/|@\w|^Bcc/m);
  expect(text).toContain(`\n.\n${"x".repeat(5000)}\nThe end\n`);
});

test("it signs in, and a wrong password is refused without the server's words", async () => {
  const { settings, mails } = await mailServer({
    authOptional: false,
    onAuth: ({ username, password }, _, done) =>
      password === "right" ? done(null, { user: username }) : done(refusal(535, `Not ${password} for ${username}`)),
  });
  expect(await sendThrough("email", { ...settings, user: "me", password: "right" })).toEqual({ outcome: "sent" });
  expect(await sendThrough("email", { ...settings, user: "me", password: "wrong" })).toMatchObject({
    outcome: "refused",
    cause: "SMTP 535 (the user or password was not accepted)",
  });
  expect(mails).toHaveLength(1);
});

test.each<[string, SMTPServerOptions, RegExp]>([
  ["starttls", { disabledCommands: ["STARTTLS"] }, /STARTTLS failed or is not offered/],
  ["starttls", {}, /certificate is not trusted/],
  ["tls", { secure: true }, /certificate is not trusted/],
  ["tls", {}, /does not speak TLS/],
])("with %s, the password never goes where the encryption is in doubt (%#)", async (security, options, cause) => {
  let signIns = 0;
  const { settings, mails } = await mailServer({
    ...options,
    onAuth: (_, __, done) => done(null, { user: ++signIns }),
  });
  const outcome = await sendThrough("email", { ...settings, security, user: "me", password: "right" });
  expect(outcome).toMatchObject({ cause: expect.stringMatching(cause) });
  expect([signIns, mails]).toEqual([0, []]);
});

test.each([
  [["busy@example.com"], { outcome: "failed", cause: "SMTP 451 (the sender or the recipients were not accepted)" }],
  [["gone@example.com"], { outcome: "refused", cause: "SMTP 550 (the sender or the recipients were not accepted)" }],
  [
    ["gone@example.com", "ops@example.com"],
    { outcome: "refused", cause: "The server turned down 1 of 2 recipients", final: true },
  ],
])("recipients %j", async (to, outcome) => {
  const codes: Record<string, number> = { "busy@example.com": 451, "gone@example.com": 550 };
  const { settings } = await mailServer({
    onRcptTo: ({ address }, _, done) => done(codes[address] ? refusal(codes[address], `No ${address}`) : undefined),
  });
  expect(await sendThrough("email", { ...settings, to })).toMatchObject(outcome);
});

test("a server that never finishes is cut off, and one that is gone is named without its address", async () => {
  let closed: Promise<unknown> | undefined;
  const server = createServer((socket) => {
    const dripping = setInterval(() => socket.write("220-wait\r\n"), 20);
    closed = new Promise((resolve) => socket.on("error", () => undefined).on("close", resolve));
    void closed.then(() => clearInterval(dripping));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const place = { host: "127.0.0.1", port: (server.address() as AddressInfo).port, security: "none" as const };
  const mail = { from: "a@example.com", to: "b@example.com", text: "x" };
  expect(await mailOnce(place, mail, 0.3)).toMatchObject({ outcome: "not_accepted", cause: "No answer within 0.3 s" });
  await closed;
  await new Promise((resolve) => server.close(resolve));
  expect(await mailOnce(place, mail, 5)).toEqual({ outcome: "not_accepted", cause: "ECONNREFUSED" });
});

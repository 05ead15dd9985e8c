import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { SMTPServerOptions } from "smtp-server";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { removeFolder } from "../support/clean-up";
import { CERTIFICATE, makeCertificate, startMailServer } from "../support/mail-server";
import { newStop, useServer } from "../support/stops";

const folder = mkdtempSync(join(tmpdir(), "resumegate-test-"));
const FOR_ANOTHER_HOST = makeCertificate("DNS:mail.example.com");
writeFileSync(join(folder, "trusted.pem"), CERTIFICATE.cert + FOR_ANOTHER_HOST.cert);
afterAll(() => removeFolder(folder));

const server = useServer({ env: { NODE_EXTRA_CA_CERTS: join(folder, "trusted.pem") } });
const refusal = (responseCode: number, message: string) => Object.assign(new Error(message), { responseCode });

/** An SMTP server that wants TLS and the password "right", and a channel that sends to it. */
async function mailChannel(security: string, options: SMTPServerOptions = {}, settings = {}) {
  const signIns: { password?: string; secure: boolean }[] = [];
  const mail = await startMailServer({
    secure: security === "tls",
    authOptional: false,
    allowInsecureAuth: false,
    onAuth({ password }, { secure }, done) {
      signIns.push({ password, secure });
      done(
        password === "right"
          ? null
          : refusal(535, "5.7.139 Authentication unsuccessful, the user credentials were incorrect."),
        { user: 1 },
      );
    },
    ...options,
  });
  const body = {
    name: "mail",
    kind: "email",
    settings: { ...mail.settings, security, user: "me", password: "right", ...settings },
    rules: { summaryAt: null },
  };
  const { id } = await server.ok("POST", "/channels", { body });
  onTestFinished(async () => {
    await server.ok("DELETE", `/channels/${id}`);
    await mail.stop();
  });
  return { mails: mail.mails, signIns, sendTest: () => server.ok("POST", `/channels/${id}/test`) };
}

describe.each(["tls", "starttls"])("with %s", (security) => {
  test("an alert and its password both travel encrypted", async () => {
    const { mails, signIns } = await mailChannel(security);
    const { key } = await newStop(server);
    await expect
      .poll(() => mails, { timeout: 20_000 })
      .toMatchObject([{ secure: true, subject: expect.stringContaining(key.job) }]);
    expect(signIns).toEqual([{ password: "right", secure: true }]);
  }, 30_000);

  test("a wrong password is refused", async () => {
    const { sendTest } = await mailChannel(security, {}, { password: "wrong" });
    expect(await sendTest()).toMatchObject({
      outcome: "refused",
      cause: "SMTP 535 (the user or password was not accepted)",
    });
  });

  test.each([
    ["nobody vouches for", makeCertificate()],
    ["is for another host", FOR_ANOTHER_HOST],
  ])("a certificate that %s gets neither the password nor the message", async (_, certificate) => {
    const { mails, signIns, sendTest } = await mailChannel(security, certificate);
    expect((await sendTest()).cause).toBe("The server's certificate is not trusted");
    expect([signIns, mails]).toEqual([[], []]);
  });
});

test.each([
  [550, "5.7.30 Basic authentication is not supported for Client Submission."],
  [535, "5.7.139 Authentication unsuccessful, basic authentication is disabled."],
])("Exchange Online's %i for passwords as such says what to do instead", async (code, words) => {
  const { sendTest } = await mailChannel("starttls", { onAuth: (_, __, done) => done(refusal(code, words)) });
  expect(await sendTest()).toMatchObject({
    outcome: "refused",
    cause: expect.stringContaining("send through a relay"),
  });
});

test("a connector that knows the server by its address takes mail over STARTTLS with no password", async () => {
  const noPassword = { user: undefined, password: undefined };
  const { mails, sendTest } = await mailChannel(
    "starttls",
    { authOptional: true, disabledCommands: ["AUTH"] },
    noPassword,
  );
  expect(await sendTest()).toEqual({ outcome: "sent" });
  expect(mails).toMatchObject([{ secure: true }]);
});

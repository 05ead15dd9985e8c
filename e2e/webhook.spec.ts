import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { button, expect, serverForThisFile, signInAs, test, throughDialog, visit } from "./support/browser";
import { answer, MESSAGE_LOST, resumeFrom, savedNotNotified, verdict } from "./support/browser-decision";

const server = serverForThisFile();
const received: { body: string; headers: any }[] = [];
// It never answers.
const receiver = createServer(async (request) =>
  received.push({ body: await text(request), headers: request.headers }),
);
const address = () => `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/private-part`;

test.beforeAll(() => once(receiver.listen(0, "127.0.0.1"), "listening"));
test.afterAll(() => receiver.close().closeAllConnections());

test("an admin sets up a webhook, its secret signs the resume, and a timeout is unknown", async ({ page }) => {
  await signInAs(page, server, "admin");
  const url = await savedNotNotified(server, "hooked");
  await visit(page, `${server.url}/jobs/hooked?tab=settings`);
  await page.getByLabel("A resume is carried out by").selectOption("webhook");
  await page.getByLabel("Webhook address").fill(address());
  await page.getByLabel("Timeout (seconds)").fill("2");
  await button(page, "Save settings").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  await throughDialog(button(page, "Make a secret…"));
  const secret = await page.getByRole("dialog").locator("pre").innerText();
  await button(page, "I have copied it").click();
  await visit(page, page.url());
  await expect(button(page, "Replace the secret…")).toBeVisible();
  expect(await page.content()).not.toContain(secret);

  await visit(page, url);
  await expect(page.getByText("The resume request is posted to the job's webhook.")).toBeVisible();
  await answer(page, MESSAGE_LOST);
  await resumeFrom(page, "notify");
  await expect(page.getByRole("dialog")).toContainText(/Posted to the webhook.*The work may have started/);
  await expect(verdict(page)).toHaveText("Outcome unknown");
  expect(received.map(({ body, headers }) => new Webhook(secret).verify(body, headers))).toMatchObject([
    { data: { order: { job: "hooked", fromStage: "notify" } } },
  ]);
});

test("a lead is told of a missing secret, and neither sees the address nor loses it by saving", async ({ page }) => {
  await signInAs(page, server, "lead");
  await visit(page, await savedNotNotified(server, "private", { resume: { via: "webhook", url: address() } }));
  await expect(page.getByText("has no signing secret")).toBeVisible();
  await visit(page, `${server.url}/jobs/private?tab=settings`);
  expect(await page.content()).not.toContain("private-part");
  await expect(button(page, "Make a secret…")).toBeHidden();
  await button(page, "Save settings").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  expect((await server.ok("GET", "/jobs/private")).resume.url).toBe(address());
});

import {
  expectAccessible,
  button,
  expect,
  serverForThisFile,
  signInAs,
  test,
  throughDialog,
  visit,
} from "./support/browser";
import { resumeFrom } from "./support/browser-decision";
import { API_KEY, startN8n } from "./support/n8n";
import { periodOf } from "./support/stops";

const server = serverForThisFile();
let n8n: Awaited<ReturnType<typeof startN8n>>;
test.beforeAll(async () => void (n8n = await startN8n()));
test.afterAll(() => n8n.stop());

test("an admin adds an n8n, confirms its nodes, and resumes from the one that failed", async ({ page }) => {
  const job = n8n.publish("日報 <b>");
  n8n.execute(job, { fails: "Notify" });
  n8n.execute(job, { mode: "manual" });
  const { token } = await signInAs(page, server, "admin");
  await visit(page, `${server.url}/settings/sources`);
  await button(page, "Add an n8n…").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Address").fill(n8n.url);
  await dialog.getByLabel("API key").fill("wrong");
  await button(dialog, "Add").click();
  await expect(dialog).toContainText("n8n refused the API key");
  await dialog.getByLabel("API key").fill(API_KEY);
  await button(dialog, "Add").click();
  await page.getByRole("link", { name: "Workflows" }).click();

  await button(page, "Confirm the nodes…").click();
  await dialog.getByLabel("Fetch").selectOption("input");
  await dialog.getByLabel("Notify").selectOption("external");
  await expectAccessible(page);
  await button(dialog, "Confirm").click();
  await expect(page.getByText("Nodes confirmed")).toBeVisible();
  await throughDialog(button(page, "Connection…"), { "n8n's time zone": "Asia/Tokyo" });
  await expectAccessible(page);
  expect(await page.content()).not.toContain(API_KEY);

  const stop = periodOf(server, job, "1");
  await stop.answer({ not_running: "yes", "done:Save": "yes", "done:Notify": "no", resend_allowed: "yes" }, token);
  await visit(page, `${server.url}/decision?${new URLSearchParams(stop.key)}`);
  const evidence = page.getByRole("region", { name: "In n8n" });
  await expect(evidence).toContainText(/editor.*Execution 2.*Execution 1.*Failed.*Notify.*Service unavailable/);
  await expectAccessible(page);
  await resumeFrom(page, "Notify");
  await expect.poll(stop.verdict).toBe("ok/reported");
  expect(n8n.retries).toEqual([1]);
});

import {
  button,
  expect,
  live,
  PASSWORD,
  serverForThisFile,
  signInAs,
  test,
  throughDialog,
  visit,
  visitEntrance,
} from "./support/browser";
import { answer, MESSAGE_LOST, resumeFrom, savedNotNotified, verdict } from "./support/browser-decision";
import { startServer } from "./support/server";

const server = serverForThisFile();

async function signIn(page, email, password) {
  await page.getByLabel("E-mail").fill(email);
  await page.getByLabel("Password").fill(password);
  await button(page, "Sign in").click();
}

test("the set-up link makes the first admin once, who takes the example from the empty page to green", async ({
  page,
}) => {
  const fresh = await startServer({ pages: true, env: { RESUMEGATE_ADMIN_TOKEN: "" } });
  try {
    await expect.poll(fresh.output).toMatch(/\/join\?token=\S+\n/);
    const [link] = /\S+\/join\?token=\S+/.exec(fresh.output())!;
    await visitEntrance(page, link);
    await page.getByLabel("Name").fill("First admin");
    await page.getByLabel("E-mail").fill("admin@example.com");
    await page.getByLabel("Password").fill(PASSWORD);
    await button(page, "Make my account").click();
    await live(page);

    await expect(page.getByRole("main").getByRole("link")).toHaveText(["Import a file", "Connect a job"]);
    await button(page, "Try the example").click();
    await expect(verdict(page)).toHaveText("Saved, not notified", { timeout: 120_000 });
    await answer(page, MESSAGE_LOST);
    await resumeFrom(page, "notify");
    await expect(verdict(page)).toHaveAttribute("data-tone", "tone-green");

    await page.goto(link);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("This link no longer works");
  } finally {
    await page.goto("about:blank");
    await fresh.stop();
  }
});

test("every page sends a stranger to sign in", async ({ request }) => {
  await savedNotNotified(server, "private");
  for (const path of [
    "/?q=p",
    "/decision?job=private&period=2026-10-02",
    "/jobs",
    "/jobs/private",
    "/connect",
    "/import",
    "/settings",
    "/audit?q=p",
  ]) {
    const response = await request.get(server.url + path, { maxRedirects: 0 });
    expect(response.headers().location).toBe(`/sign-in?${new URLSearchParams({ next: path })}`);
    expect(await response.text()).not.toContain("timed out");
  }
});

test("signing in leads back to the link that was opened, and signing out ends that", async ({ page }) => {
  const { email } = await signInAs(page, server, "responder", "Signs out");
  await visit(page, server.url);
  await button(page, /Account and display/).click();
  await button(page, "Sign out").click();
  await expect(page).toHaveURL(/sign-in/);

  const url = await savedNotNotified(server, "linked 100%");
  await visitEntrance(page, url);
  await signIn(page, email, "not the password");
  await expect(page.getByText("The e-mail or the password is wrong.")).toBeVisible();
  await signIn(page, email, PASSWORD);
  await expect(verdict(page)).toHaveText("Saved, not notified");
  await expect(page).toHaveURL(url);
});

test("an invited viewer can read but not act, until their role changes; removal signs them out", async ({
  page,
  browser,
}) => {
  await signInAs(page, server, "admin");
  await visit(page, `${server.url}/settings`);
  await button(page, "Invite a person").click();
  await page.getByLabel("Name").fill("New colleague");
  await page.getByLabel("E-mail").fill("colleague@example.com");
  await page.getByLabel("Role").selectOption("viewer");
  await button(page, "Make the link").click();
  const link = await page.getByRole("dialog").locator("pre").innerText();
  await button(page, "I have copied it").click();

  const theirs = await browser.newPage();
  await visitEntrance(theirs, link);
  await theirs.getByLabel("Password").fill(PASSWORD);
  await button(theirs, "Save and sign in").click();
  await live(theirs);
  await visit(theirs, `${server.url}/settings`);
  await expect(theirs.getByText("You need the Admin role")).toBeVisible();
  expect(await theirs.content()).not.toContain("@example.com");
  await visit(theirs, await savedNotNotified(server, "roles"));
  await expect(theirs.getByText("You need the Responder role")).toBeVisible();
  await expect(button(theirs, /^(Yes|Skip…|Add note)$/)).toHaveCount(0);

  const row = page.getByRole("listitem").filter({ hasText: "New colleague" });
  await button(row, "Change role").click();
  await page.getByLabel("Role", { exact: true }).selectOption("responder");
  await button(page.getByRole("dialog"), "Change role").click();
  await expect(row).toContainText("Responder");
  await theirs.reload();
  await answer(theirs, { not_running: "Yes" });

  await throughDialog(button(row, "Remove"));
  await expect(theirs).toHaveURL(/sign-in/);
  await theirs.close();
});

test("a token is shown once, works, and stops when it is revoked", async ({ page }) => {
  await signInAs(page, server, "admin");
  await visit(page, `${server.url}/settings`);
  await throughDialog(button(page, "Make a token"), { "Token name": "Batch host", Jobs: "nightly" });
  const token = await page.getByRole("dialog").locator("pre").innerText();
  const send = async (job) => (await server.api("POST", "/records", { token, body: { job, runId: "1" } })).status;
  expect([await send("nightly"), await send("another")]).toEqual([200, 403]);

  await visit(page, `${server.url}/settings`);
  expect(await page.content()).not.toContain(token);
  await throughDialog(button(page.getByRole("listitem").filter({ hasText: "Batch host" }), "Revoke"));
  expect(await send("nightly")).toBe(401);
});

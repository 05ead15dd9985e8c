import { button, expect, expectAccessible, serverForThisFile, signInAs, test, visit } from "./support/browser";
import { answer, checklistItem, decisionUrl, resumeFrom } from "./support/browser-decision";
import { TOKEN, startGithub, type Github } from "./support/github/stand-in";
import { workflowWith } from "./support/github/workflows";
import { periodsOf } from "./support/stops";

const server = serverForThisFile();
const JOBS = { upload: "", tidy: "needs: upload, if: always()" };

let github: Github;
test.beforeAll(async () => void (github = await startGithub()));
test.afterAll(() => github.stop());

test("a source's job is never explained as one on a host", async ({ page }) => {
  const body = { name: "GitHub Actions", url: github.url, auth: "token", token: TOKEN };
  expect((await server.api("POST", "/github", { body })).json.detail).toMatch(/^The token or App sees no repository/);

  const workflow = github.push("acme/books", "nightly.yml", workflowWith(JOBS));
  github.push("acme/idle", "nightly.yml", workflowWith(JOBS));
  github.broken.set("upload", "failure");
  github.start(workflow, { createdAt: Math.floor(Date.now() / 1000 - 10) * 1000 });
  const { id } = await server.ok("POST", "/github", { body: { ...body, repositories: "acme/*" } });
  const sync = () => server.ok("POST", `/github/${id}/sync`);
  await sync();
  await signInAs(page, server, "admin");

  const [{ period }] = await periodsOf(server, "books: Nightly");
  await visit(page, decisionUrl(server, "books: Nightly", period));
  await expect(page.getByText("Synced from GitHub Actions.")).toBeVisible();
  await expect(checklistItem(page, "not_running")).toContainText(/look in GitHub.* for work that is still running/);
  await expect(page.getByRole("region", { name: "The run's record" })).toContainText("Outcome unknown: upload");

  const idle = `/jobs/${encodeURIComponent("idle: Nightly")}`;
  await server.ok("POST", `${idle}/confirm`, { body: {} });
  github.push("acme/idle", "nightly.yml", workflowWith({ ...JOBS, mail: "needs: upload" }));
  await sync();
  await visit(page, server.url + idle);
  await expect(page.getByRole("region", { name: "This job has changed in its source" })).toContainText("mail");
  await expect(page.getByText("Its runs appear here once its source has started it.")).toBeVisible();
  await page.getByRole("tab", { name: "Connect" }).click();
  await expect(page.getByRole("tabpanel")).toHaveText(/^GitHub Actions runs this job.*would count twice\.$/);
  await page.getByRole("tab", { name: "Settings" }).click();
  await expect(page.getByRole("tabpanel")).toContainText("makes on its schedule does not wait");
  await expect(page.getByRole("tabpanel")).not.toContainText("runner");

  await server.ok("POST", `${idle}/archive`, { body: { reason: "Not ours" } });
  await button(page, "Delete…").click();
  await expect(page.getByRole("dialog")).toContainText("the next sync adds it again");
  await expectAccessible(page);
});

test("a resume that is held back before its call does not show as sent", async ({ page }) => {
  const workflow = github.push("other/mail", "nightly.yml", workflowWith({ send: "" }));
  github.broken.set("send", "failure");
  const run = github.start(workflow, { createdAt: Math.floor(Date.now() / 1000 - 10) * 1000 });
  const body = { name: "Other", url: github.url, auth: "token", token: TOKEN, repositories: "other/mail" };
  await server.ok("POST", `/github/${(await server.ok("POST", "/github", { body })).id}/sync`);
  const [{ period }] = await periodsOf(server, "mail: Nightly");
  await signInAs(page, server, "admin");
  await visit(page, decisionUrl(server, "mail: Nightly", period));
  await answer(page, { not_running: "Yes", "done:send": "No" });

  github.meddle((request) => (request.endsWith(`/runs/${run.id}`) ? { status: 503, json: {} } : undefined));
  await resumeFrom(page, "send");
  await expect(page.getByRole("dialog")).toContainText("It started nothing.");
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText([/^Requested by/]);
  expect(github.calls()).toEqual([]);
  github.meddle();
});

test("a source's form fits a laptop's window, also with an error", async ({ page }) => {
  await signInAs(page, server, "admin");
  await visit(page, `${server.url}/settings/sources`);
  await button(page, "Add an Airflow…").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Address", { exact: true }).fill(github.url);
  await dialog.getByLabel("User name", { exact: true }).fill("someone");
  await dialog.getByLabel("Password", { exact: true }).fill("wrong");
  await button(dialog, "Add").click();
  await expect(dialog).toContainText("Airflow refused");
  await expect(button(dialog, "Add")).toBeInViewport({ ratio: 1 });
});

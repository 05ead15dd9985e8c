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
import {
  answer,
  decisionUrl,
  MESSAGE_LOST,
  PERIOD,
  report,
  resumeFrom,
  savedNotNotified,
  verdict,
} from "./support/browser-decision";

const server = serverForThisFile();
const FAILED_EARLY = { status: "failed", failedStage: "fetch" };
const closed = async () =>
  (await server.ok("GET", "/periods", { query: { state: "closed" } })).items.map(({ period }) => period).sort();

test.beforeEach(({ page }) => signInAs(page, server, "lead", "On call"));

test("Skip many covers the stops in view, leaves those in hand unticked, and can be undone", async ({ page }) => {
  for (const period of ["p1", "p2", "p3", "taken"]) await report(server, `east-${period}`, { ...FAILED_EARLY, period });
  await report(server, "west", { ...FAILED_EARLY, period: "out of view" });
  await savedNotNotified(server, "east-wrote");
  const { token } = await server.person("responder", "Colleague");
  await server.ok("POST", "/stops/take", { token, body: { job: "east-taken", period: "taken" } });

  await visit(page, `${server.url}/?q=east`);
  await button(page, "Skip many…").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("checkbox")).toHaveCount(4, { timeout: 10_000 });
  await expect(dialog.getByRole("checkbox", { name: /east-taken.*Colleague has taken it/ })).not.toBeChecked();
  await expect(dialog).toContainText("1 more stop in this view is not listed");
  await expectAccessible(page);
  await button(dialog, "Select none").click();
  await expect(button(dialog, "Skip 0 stops")).toBeDisabled();
  await button(dialog, "Select all with no warning").click();
  await dialog.getByLabel("Reason").fill("The warehouse was down");
  await button(dialog, "Skip 3 stops").click();
  await expect(dialog).toContainText("Skipped 3 stops.");
  expect(await closed()).toEqual(["p1", "p2", "p3"]);
  await button(dialog, "Undo").click();
  await expect(dialog).toContainText("Reopened 3 stops.");
  expect(await closed()).toEqual([]);
  await button(dialog, "Done").click();

  await button(page, "Skip many…").click();
  await dialog.getByRole("checkbox", { name: /east-taken/ }).check();
  await throughDialog(dialog.getByLabel("Reason"), { Reason: "Agreed with them" });
  await visit(page, decisionUrl(server, "east-p1", "p1"));
  await throughDialog(button(page, "Reopen…"), { Reason: "This one is needed" });
  await expect(verdict(page)).toHaveText("Stopped at input");
  await expect(page.getByRole("region", { name: "Who did what" })).toContainText(
    /On call reopened the period.*This one is needed.*On call closed the period/,
  );
  await visit(page, decisionUrl(server, "east-p2", "p2"));
  await throughDialog(button(page, "Reopen all 3…"), { Reason: "So are the rest" });
  expect(await closed()).toEqual([]);
});

test("the page and the audit log say what became of each resume", async ({ page }) => {
  await visit(page, await savedNotNotified(server, "told", { resume: { via: "agent" } }));
  const main = page.getByRole("main");
  const history = page.getByRole("region", { name: "Who did what" });
  async function order() {
    await answer(page, MESSAGE_LOST);
    await resumeFrom(page, "notify");
    await button(page.getByRole("dialog"), "Close").click();
    const { orders } = await server.ok("GET", "/decision", { query: { job: "told", period: PERIOD } });
    return `/orders/${orders.at(-1).id}`;
  }
  const claim = async (path) => (await server.ok("POST", `${path}/claim`, { body: { agent: "db-host" } })).claim;

  await order();
  await button(page, "Cancel the resume").click();
  await expect(main).toContainText("The resume did not start, so the earlier answers are no longer valid", {
    timeout: 10_000,
  });
  await expect(main).toContainText("The last resume, from “notify”, never started");
  await expect(history).toContainText("On call cancelled the resume");

  const declined = await order();
  await server.ok("POST", `${declined}/decline`, { body: { claim: await claim(declined), reason: "No such folder" } });
  await expect(main).toContainText("The host declined the last resume");
  await expect(history).toContainText("declined to run the resume");

  const run = await order();
  await server.ok("POST", `${run}/start`, { body: { claim: await claim(run), runId: "again" } });
  await report(server, "told", { runId: "again", status: "succeeded", lastStage: "notify", external: "confirmed" });
  await throughDialog(button(page, "Dispute…"), { "What is wrong": "The total is wrong" });
  await expect(main).toContainText("The last resume, from “notify”, ran and reported success");
  await expect(main).toContainText("The result was disputed, so the earlier answers are no longer valid");

  await visit(page, `${server.url}/audit?q=cancelled+the+resume`);
  await expect(page.locator("tbody")).toContainText("On call cancelled the resume");
});

import { button, expect, expectAccessible, serverForThisFile, signInAs, test, visit } from "./support/browser";
import { PERIOD, decisionUrl, report } from "./support/browser-decision";

const server = serverForThisFile();

test("a period with hundreds of runs shows the latest, says what it leaves out, and gives every run on request", async ({
  page,
}) => {
  const job = "mailbox-poller";
  const startedAt = (index: number) => new Date(Date.now() - (400 - index) * 60_000).toISOString();
  const runs = Array.from({ length: 400 }, (_, index) => ({
    job,
    period: PERIOD,
    runId: `poll-${index}`,
    startedAt: startedAt(index),
    status: index >= 250 ? "refused" : index < 20 ? "unknown" : "failed",
  }));
  await server.ok("POST", "/records", { body: runs });
  await signInAs(page, server, "responder");
  await visit(page, decisionUrl(server, job));

  await expect(
    page.getByText(/^\d+ more runs are listed under Runs\. For \d+ of them, no end is known\.$/).first(),
  ).toBeVisible();
  const card = (title: string) =>
    page.locator("section", { has: page.getByRole("heading", { name: title, exact: true }) });
  const list = card("Runs").last();
  await expect(list.getByText("The latest 5 of 250")).toBeVisible();
  await expect(page.getByText("The latest 5 of 150")).toBeVisible();
  await expectAccessible(page);

  for (const shown of [100, 200, 250]) {
    await button(list, "Show older ones").click();
    await expect(list.getByText(`The latest ${shown} of 250`)).toBeVisible();
  }
  await expect(button(list, "Show older ones")).toBeHidden();
  await expect(list.locator("details").last()).toContainText("poll-0");

  await report(server, job, { runId: "newest", status: "failed" });
  await expect(list.getByText("The latest 251 of 251")).toBeVisible();
});

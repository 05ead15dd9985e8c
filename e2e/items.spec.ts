import { text } from "node:stream/consumers";
import type { Locator, Page } from "@playwright/test";
import {
  button,
  expect,
  expectAccessible,
  serverForThisFile,
  signInAs,
  test,
  throughDialog,
  visit,
} from "./support/browser";
import { answer, checklistItem, decisionUrl, PERIOD, report, verdict } from "./support/browser-decision";

const server = serverForThisFile();
const DOUBTS = "items:send";
const ODD_ID = `<img src=x onerror=alert(1)> "O'Neil", $(id)`;

const customers = (count: number) => Array.from({ length: count }, (_, at) => `customer-${at + 1}@example.com`);
const tried = (id: string, state: string, more = {}) => ({ kind: "tried", id, state, ...more });
const listed = (ids: string[]) => [{ kind: "listed", ids }, { kind: "list_ended" }];
const ENDED = { kind: "ended" };

/** Plays one run of a mailer: it starts, and gives the function with which it tells of its items. */
async function startRun(job: string, runId = "first", fields = {}) {
  await report(server, job, { runId, status: "running", ...fields });
  let from = 0;
  return async (...told: object[]) => {
    const changes = told.map((change) => ({ stage: "send", ...change }));
    from = (await server.ok("POST", "/items/changes", { body: { job, period: PERIOD, runId, from, changes } })).through;
  };
}

async function newMailer(job: string) {
  await server.ok("PUT", `/jobs/${job}`, { body: { stages: [{ name: "send", kind: "external" }] } });
  return startRun(job);
}

/** A mailer that told this much and then stopped. Gives the address of its decision. */
async function stoppedMailer(job: string, changes: object[], status = "failed") {
  const tell = await newMailer(job);
  await tell(...changes);
  await report(server, job, { status });
  return decisionUrl(server, job);
}

const idsIn = async (job: string, state: string): Promise<string[]> =>
  (await server.ok("GET", "/items", { query: { job, period: PERIOD, state } })).items.map(({ id }) => id);
const summary = (page: Page) => page.getByRole("region", { name: "Items", exact: true });
const allItems = (page: Page) => page.getByRole("region", { name: "All items" });
const answersFor = (page: Page, id: string): Locator => page.getByRole("group", { name: id, exact: true });

test("a batch shows its progress, asks about the one item in doubt, and continues with the rest", async ({ page }) => {
  await signInAs(page, server, "responder");
  const ids = customers(500).with(311, ODD_ID);
  const tell = await newMailer("mailer");
  await tell(...listed(ids), { kind: "reserved", ids: ids.slice(0, 320) });
  await visit(page, decisionUrl(server, "mailer"));
  await tell(...ids.slice(0, 311).map((id) => tried(id, "done")));
  await expect(summary(page).getByRole("progressbar")).toHaveAccessibleName("311 of 500 sent so far");
  await expect(summary(page)).not.toContainText("doubt");

  await tell(tried(ODD_ID, "in_doubt", { finding: "found", detail: "<b>queued</b> as 4F2" }), ENDED);
  await report(server, "mailer", { status: "failed" });
  await expect(summary(page)).toContainText("311 sent, 1 in doubt, 188 not tried");
  await expect(button(page, "Continue with 188 items")).toBeDisabled();
  await expect(page.getByText("0 of 4 answered")).toBeVisible();
  await answer(page, { not_running: "Yes" });
  await expect(checklistItem(page, DOUBTS)).toContainText(`${ODD_ID}Found at the destination<b>queued</b> as 4F2`);
  await expectAccessible(page);

  await answer(page, { [DOUBTS]: "No", rest_safe: "Yes", resend_allowed: "Yes" });
  await expect(
    page.getByText(/The answer for 1 item of “send” contradicts what the inspection command found/),
  ).toBeVisible();
  await expect(button(page, "Continue with 189 items")).toBeDisabled();
  await button(page, /^Did this item/).click();
  await answer(page, { [DOUBTS]: "Yes" });
  await button(page, "Continue with 188 items").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(/188 will be sent.*New IDs in the list are sent too.*312 will be skipped/);
  await expectAccessible(page);
  await button(dialog, "Request resume for 188 items").click();
  await expect(dialog.getByText(/^Requested by/)).toBeVisible();

  const { orders } = await server.ok("GET", "/decision", { query: { job: "mailer", period: PERIOD } });
  const tellAgain = await startRun("mailer", "second", { orderId: orders[0].id });
  const rest = ids.slice(312);
  await tellAgain(...listed(ids), { kind: "reserved", ids: rest }, ...rest.map((id) => tried(id, "done")), ENDED);
  await expect(dialog.getByRole("progressbar")).toHaveAccessibleName("500 of 500 sent so far");
});

test("pasted IDs settle a lost journal, also those that the first of them put in doubt", async ({ page }) => {
  await signInAs(page, server, "responder");
  const ids = customers(40);
  const changes = [...listed(ids), { kind: "reserved", ids: ids.slice(0, 10) }];
  await visit(page, await stoppedMailer("lost-journal", changes, "unknown"));
  await answer(page, { not_running: "Yes" });
  await expect(checklistItem(page, DOUBTS)).toContainText("The run did not report which of these it had started");
  await expect(page.getByText("Answer 12 more questions to resume")).toBeVisible();

  await button(page, "Paste the IDs that arrived…").click();
  const dialog = page.getByRole("dialog");
  const rows = [...ids.slice(0, 13), "Customer-14@example.com"].map((id) => `09:00\t"${id}"\r\n`);
  await dialog.getByLabel("IDs that arrived").fill(rows.join(""));
  await button(dialog, "Answer Yes for 14 IDs").click();
  await expect(dialog).toContainText(/13 items were answered Yes.*1 ID is not in this list.*Customer-14@example.com/);
  await expectAccessible(page);
  await button(dialog, "Close").click();

  await expect(checklistItem(page, DOUBTS)).toContainText("The rest of the list is in doubt too");
  await checklistItem(page, DOUBTS).getByLabel("Search the IDs").fill("-14@");
  await expect(page.getByRole("list", { name: "The items in doubt" }).getByRole("listitem")).toHaveCount(1);
  await button(answersFor(page, ids[13]), "Yes").click();
  await expectAccessible(page);
  await button(page, "Answer for all 26…").click();
  await dialog.getByLabel("Did they arrive?").selectOption("no");
  await button(dialog, "Answer for 26 items").click();
  await expect(summary(page)).toContainText("14 sent, 26 not tried");
  expect(await idsIn("lost-journal", "done")).toEqual(ids.slice(0, 14));
});

test("findings are accepted, a colleague disagrees, and what nobody can tell is left out", async ({ page }) => {
  // The colleague has the same name, and is still someone else.
  await signInAs(page, server, "responder", "Second pair of eyes");
  const ids = customers(8);
  const [found, absent, disputed, unknown] = ids;
  const doubts = [
    tried(found, "in_doubt", { finding: "found" }),
    tried(absent, "in_doubt", { finding: "absent" }),
    tried(disputed, "in_doubt"),
    tried(unknown, "in_doubt", { finding: "cannot_tell" }),
  ];
  await visit(page, await stoppedMailer("findings", [...listed(ids), ...doubts, ENDED]));
  await answer(page, { not_running: "Yes" });
  await throughDialog(button(page, "Use 2 inspection results…"));
  await expect(summary(page)).toContainText("1 sent, 2 in doubt, 5 not tried");

  const { token } = await server.person("responder", "Second pair of eyes");
  const { job, period, version } = await server.ok("GET", "/decision", { query: { job: "findings", period: PERIOD } });
  const body = { job, period, version, stage: "send", ruling: "yes", ids: [disputed] };
  await server.ok("POST", "/items/rulings", { token, body });
  for (const id of [disputed, unknown]) await checklistItem(page, DOUBTS).getByRole("checkbox", { name: id }).check();
  await button(answersFor(page, "Answer for the selected items"), "Can't tell").click();
  await expect(page.getByRole("alert").filter({ hasText: "Second pair of eyes has answered “Yes”" })).toContainText(
    disputed,
  );
  await expectAccessible(page);
  await button(page, "Keep “Yes”").click();

  await expect(
    page.getByText(/leave out the item that you cannot tell about, and continue with the other 5/),
  ).toBeVisible();
  await throughDialog(button(page, "Leave out 1…"), { Reason: "The customer will be phoned" });
  await answer(page, { rest_safe: "Yes", resend_allowed: "Yes" });
  await expect(button(page, "Continue with 5 items")).toBeEnabled();
  expect(await idsIn("findings", "done")).toEqual([found, disputed]);

  await allItems(page).getByLabel("Show").selectOption("left_out");
  await throughDialog(button(page, "Put back all 1…"));
  await expect(button(page, "Continue with 5 items")).toBeDisabled();
  expect(await idsIn("findings", "in_doubt")).toEqual([unknown]);
});

test("the list is paged and exported, vanished IDs are named, and closing by hand counts what it leaves out", async ({
  page,
}) => {
  await signInAs(page, server, "responder");
  const ids = customers(25);
  const attempts = [{ kind: "reserved", ids }, tried(ids[0], "done"), tried(ids[1], "refused")];
  const url = await stoppedMailer("shorter", [...listed(ids), ...attempts, ENDED]);
  const tellAgain = await startRun("shorter", "second");
  await tellAgain(...listed(ids.slice(0, -2)), ENDED);
  await report(server, "shorter", { runId: "second", status: "failed" });
  await page.setViewportSize({ width: 375, height: 800 });
  await visit(page, url);
  await answer(page, { not_running: "Yes" });
  await expect(checklistItem(page, "vanished:send").getByRole("listitem")).toHaveText(ids.slice(-2));
  await answer(page, { "vanished:send": "Yes" });

  const list = allItems(page);
  await list.getByLabel("Show").selectOption("not_tried");
  await expect(list.getByRole("checkbox", { name: ids[0] })).toBeHidden();
  await button(list, "Next").click();
  await list.getByRole("checkbox", { name: ids[12] }).check();
  await expectAccessible(page);
  await throughDialog(button(list, "Leave out 1 selected…"), { Reason: "No longer a customer" });
  await expect(summary(page)).toContainText("1 sent, 1 refused, 20 not tried, 3 left out");

  await list.getByLabel("Show").selectOption("left_out");
  const download = page.waitForEvent("download");
  await list.getByRole("link", { name: "Export these as CSV" }).click();
  const csv = await text(await (await download).createReadStream());
  expect(csv.match(/customer-[^"]+/g)).toEqual([ids[12], ids[23], ids[24]]);

  await button(page, "Fixed by hand…").click();
  await page.getByRole("dialog").getByLabel("Reason").fill("Sent from my own mailbox");
  await page.getByLabel("Reference").fill("OPS-7");
  await button(page, "Leave out 21 and close").click();
  await expect(verdict(page)).toHaveText("Closed");
  await expect(summary(page)).toContainText("1 sent, 24 left out");
});

test("a viewer gets the counts, and no ID and no refusal", async ({ page }) => {
  const ids = customers(6);
  const url = await stoppedMailer("private", [
    ...listed(ids),
    tried(ids[0], "in_doubt"),
    tried(ids[1], "in_doubt"),
    ENDED,
  ]);
  const { job, period, version } = await server.ok("GET", "/decision", { query: { job: "private", period: PERIOD } });
  await server.ok("POST", "/answers", { body: { job, period, version, item: `item:send:${ids[0]}`, answer: "yes" } });
  await server.ok("POST", "/items/rulings", {
    body: { job, period, version, stage: "send", ruling: "leave_out", ids: [ids[5]] },
  });

  await signInAs(page, server, "viewer");
  const asked: string[] = [];
  await page.route("**/api/v1/items**", (route) => (asked.push(route.request().url()), route.continue()));
  await visit(page, url);
  await button(page, /^Did the items in doubt/).click();
  await expect(summary(page)).toContainText("1 sent, 1 in doubt, 3 not tried, 1 left out");
  await expect(checklistItem(page, DOUBTS)).toContainText(
    "1 item is in doubt. You need the Responder role or higher to see the IDs.",
  );
  await expectAccessible(page);
  // The document holds the page's data as well as its text.
  const document = await (await page.request.get(url)).text();
  expect(document).toContain("items.left_out");
  expect(document + (await page.content())).not.toContain("customer-");
  expect(asked).toEqual([]);
});

test("Partly leads to a hand-off that points to items", async ({ page }) => {
  await signInAs(page, server, "responder");
  await visit(page, await stoppedMailer("no-items", []));
  await answer(page, { not_running: "Yes", "done:send": "Partly" });
  await expect(button(page, "Hand off")).toHaveAccessibleDescription(
    /Only partly done.*resumegate each.*how-to\/batch\.md/,
  );
});

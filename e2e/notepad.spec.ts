import { button, expect, serverForThisFile, signInAs, test, throughDialog, visit } from "./support/browser";
import { answer, checklistItem, savedNotNotified, verdict } from "./support/browser-decision";

const server = serverForThisFile();
const set = (job, key, value) => server.ok("POST", `/jobs/${job}/notepad`, { body: { key, value } });
const notepadOf = async (job) => (await server.ok("GET", `/jobs/${job}`)).notepad;

test.beforeEach(({ page }) => signInAs(page, server, "responder"));

test("a key is added, changed and deleted, and the history keeps it all", async ({ page }) => {
  await server.ok("PUT", "/jobs/keys", { body: {} });
  await visit(page, `${server.url}/jobs/keys?tab=notepad`);
  await throughDialog(button(page, "Add a key…"), { Key: "last/項目", Value: "<b>6</b>" });
  await throughDialog(button(page, "Change last/項目"), { Value: "7" });
  expect(await notepadOf("keys")).toEqual({ "last/項目": "7" });
  await expect(page.getByRole("region", { name: "Keys" }).getByText("7", { exact: true })).toBeVisible();
  await throughDialog(button(page, "Delete last/項目"));
  await expect(page.getByText("The notepad is empty")).toBeVisible();
  await expect(page.getByRole("region", { name: "History" }).getByRole("listitem")).toHaveText([
    /Deleted/,
    /= 7/,
    /= <b>6<\/b>/,
  ]);
});

test("an edit does not undo what a run wrote while its dialog was open", async ({ page }) => {
  await set("raced", "last", "6");
  await visit(page, `${server.url}/jobs/raced?tab=notepad`);
  await button(page, "Change last").click();
  await set("raced", "last", "from the run");
  await expect(page.getByText("from the run", { exact: true })).toBeAttached();
  await button(page, "Change the value").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("not what you expected");
  expect(await notepadOf("raced")).toEqual({ last: "from the run" });
});

test("a long notepad is paged and searched, and one key's history is shown", async ({ page }) => {
  for (let item = 10; item < 32; item++) await set("long", `item-${item}`, "done");
  await visit(page, `${server.url}/jobs/long?tab=notepad`);
  const keys = page.getByRole("region", { name: "Keys" });
  await button(keys, "Next").click();
  await expect(keys.getByRole("listitem")).toHaveText([/item-30/, /item-31/]);
  await keys.getByRole("searchbox").fill("item-15");
  await button(keys, "History of item-15").click();
  await expect(page.getByRole("region", { name: "History of item-15" }).getByRole("listitem")).toHaveCount(1);
});

test("a job needs no notepad only if all five hold, and answering changes nothing else", async ({ page }) => {
  await server.ok("PUT", "/jobs/asked", {
    body: { resume: { via: "webhook", url: `${server.url}/hook` }, needsApproval: true },
  });
  const before = await server.ok("GET", "/jobs/asked");
  await visit(page, `${server.url}/jobs/asked?tab=notepad`);
  const review = page.getByRole("region", { name: "Does this job need a notepad?" });
  await expect(review).toContainText("Not answered yet");
  const [last, ...four] = await review.getByRole("checkbox").all();
  for (const box of four) await box.check();
  await button(review, "Save the answers").click();
  await expect(review).toContainText("It needs a notepad");
  await last!.check();
  await button(review, "Save the answers").click();
  await expect(review).toContainText("It does not need a notepad");
  expect({ ...(await server.ok("GET", "/jobs/asked")), notepadReview: null }).toEqual(before);
});

test("the notepad stands beside its question, and closing brings it up to date", async ({ page }) => {
  const url = await savedNotNotified(server, "lagging");
  await set("lagging", "last", "6");
  await visit(page, url);
  await checklistItem(page, "notepad_agrees").getByRole("button").click();
  await expect(checklistItem(page, "notepad_agrees")).toContainText("last = 6");
  await visit(page, url);
  await answer(page, { not_running: "Yes", "done:save": "Yes", "done:notify": "Yes" });

  await button(page, "Close as done").click();
  await throughDialog(button(page, "Update a key"), { "New value": "7" });
  await expect(verdict(page)).toHaveText("Closed");
  expect(await notepadOf("lagging")).toEqual({ last: "7" });
});

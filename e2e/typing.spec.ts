import type { Page } from "@playwright/test";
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
  checklistItem,
  decisionUrl,
  PERIOD,
  report,
  savedNotNotified,
  verdict,
} from "./support/browser-decision";

const server = serverForThisFile();
const decisionOf = (job) => server.ok("GET", "/decision", { query: { job, period: PERIOD } });
const auditOf = async (job) => (await server.ok("GET", "/audit", { query: { job, period: PERIOD } })).items;
const actsBy = async (job, { id }) => (await auditOf(job)).filter(({ actor }) => actor.id === id);

let me, colleague;
test.beforeEach(async ({ page }) => {
  me = await signInAs(page, server, "lead", "Typist");
  colleague = await server.person("lead", "Colleague");
});

async function colleaguePosts(job: string, path: string, body: object) {
  const { version } = await decisionOf(job);
  return server.ok("POST", path, { token: colleague.token, body: { job, period: PERIOD, version, ...body } });
}

let updates = 0;
/** The page has shown all that came before once it shows a note that came after. */
async function pageCatchesUp(page: Page, job: string) {
  const text = `Update ${++updates}.`;
  await colleaguePosts(job, "/notes", { text });
  await expect(page.getByText(text).first()).toBeAttached();
}

/** Types on with whatever has the focus, as a person does. Each piece begins with the letter of a shortcut. */
async function typeThrough(page: Page, job: string, label: string, updates: (() => Promise<unknown>)[]) {
  const field = page.getByLabel(label, { exact: true });
  await field.fill("");
  let typed = "";
  for (const [index, update] of [async () => {}, ...updates].entries()) {
    await update();
    await pageCatchesUp(page, job);
    const piece = ["you ", "never ", "undo ", "just "][index % 4]!;
    await page.keyboard.type(piece);
    await expect(field).toHaveValue((typed += piece), { timeout: 5000 });
  }
  await expect(field).toBeFocused();
  return typed.trim();
}

const answers = (job, item, answer) => () => colleaguePosts(job, "/answers", { item, answer });
const record = (job) => () => report(server, job, { input: { rows: ++updates } });
const skips = (job) => () => colleaguePosts(job, "/closures", { as: "skipped", reason: "Not needed" });

async function answerAll(job: string, notify = "no") {
  const all = { not_running: "yes", "done:save": "yes", "done:notify": notify, resend_allowed: "yes" };
  for (const [item, word] of Object.entries(all)) await answers(job, item, word)();
}

test("a checklist note outlasts a colleague's answers and a record, and its letters answer nothing", async ({
  page,
  browser,
}) => {
  const other = await browser.newPage();
  await signInAs(other, server, "responder", "Second browser");
  const url = await savedNotNotified(server, "note");
  await Promise.all([visit(page, url), visit(other, url)]);

  await button(page, "Add a note").click();
  const text = await typeThrough(page, "note", "What you found (saved with your answer)", [
    () => answer(other, { not_running: "Yes" }),
    () => answer(other, { "done:save": "Yes", "done:notify": "No" }),
    record("note"),
  ]);
  expect(await actsBy("note", me)).toEqual([]);

  const row = checklistItem(page, "not_running");
  await expect(button(row, "Yes")).toBeDisabled();
  await expectAccessible(page);
  await button(row, "I have read this").click();
  await answer(page, { not_running: "Yes" });
  expect((await actsBy("note", me)).map(({ detail }) => detail)).toMatchObject([{ item: "not_running", note: text }]);
  await other.close();
});

test("a checklist note outlasts its question and its stop, and can be kept as a note", async ({ page }) => {
  await visit(page, await savedNotNotified(server, "gone"));
  await button(page, /Is it OK to send now/).click();
  await button(page, "Add a note").click();
  const text = await typeThrough(page, "gone", "What you found (saved with your answer)", [
    answers("gone", "done:notify", "yes"),
    skips("gone"),
  ]);
  await expect(page.getByText("This question no longer needs an answer")).toBeVisible();
  await button(page, "Save my text as a note").click();
  await expect(page.getByRole("region", { name: "Checklist" })).toBeHidden();
  expect(await actsBy("gone", me)).toMatchObject([{ action: "note.added", detail: { text } }]);
});

test("words typed with no field in focus answer nothing, and a key on its own still does", async ({ page }) => {
  await visit(page, await savedNotNotified(server, "stray"));
  const yes = button(checklistItem(page, "not_running"), "Yes");
  await expect(yes).toBeEnabled();
  await page.keyboard.type("no, any run you see is unrelated. y");
  await pageCatchesUp(page, "stray");
  await page.keyboard.press("Escape");
  await expect(yes).toBeEnabled();
  await page.keyboard.press("u");
  await expect(checklistItem(page, "not_running")).toContainText("Typist");
  expect((await actsBy("stray", me)).map(({ detail }) => detail.answer)).toEqual(["cannot_tell"]);
});

test("the page's own note field outlasts answers, records and the end of the stop", async ({ page }) => {
  await visit(page, await savedNotNotified(server, "notes"));
  const text = await typeThrough(page, "notes", "A note for the next person", [
    answers("notes", "not_running", "yes"),
    record("notes"),
    skips("notes"),
  ]);
  await button(page, "Add note").click();
  await expect(page.getByLabel("A note for the next person")).toHaveValue("");
  expect(await actsBy("notes", me)).toMatchObject([{ action: "note.added", detail: { text } }]);
});

interface DialogCase {
  opener: string;
  field: string;
  definition?: object;
  prepare?: (job: string) => Promise<unknown>;
  /** What has to be pressed on the page first, and then in the dialog. */
  unfold?: (page: Page) => Promise<unknown>;
  within?: string;
}

const handedOff = (job) => colleaguePosts(job, "/handoffs", { to: colleague.id, condition: "In the morning" });
const withNotepad = (job) => server.ok("POST", `/jobs/${job}/notepad`, { body: { key: "last", value: "6" } });
const allSent = (job) => answerAll(job, "yes");

const DIALOGS_OF_A_STOP: DialogCase[] = [
  { opener: "Hand off…", field: "What is needed before a resume" },
  {
    opener: "Hand off",
    field: "What is needed before a resume",
    prepare: (job) => answers(job, "done:save", "cannot_tell")(),
  },
  { opener: "Fixed by hand…", field: "Reason" },
  { opener: "Fixed by hand…", field: "Reference" },
  { opener: "Fixed by hand…", field: "Key", prepare: withNotepad, within: "Update a key" },
  { opener: "Fixed by hand…", field: "New value", prepare: withNotepad, within: "Update a key" },
  { opener: "Skip…", field: "Reason" },
  { opener: "Close as done", field: "Reason", prepare: allSent },
  { opener: "Allow a repeat…", field: "Reason", prepare: allSent },
  { opener: "Raise the limit…", field: "Reason", definition: { caps: { resumes: 0 } }, prepare: answerAll },
  { opener: "Resume from notify", field: "Reason", prepare: answerAll },
  { opener: "Sign off…", field: "Note (optional)", prepare: handedOff },
  { opener: "Send back…", field: "What is missing or wrong", prepare: handedOff },
  {
    opener: "Void…",
    field: "Why it is wrong",
    unfold: (page) => page.getByRole("region", { name: "Records" }).getByText("after save").click(),
  },
];

for (const [index, { opener, field, definition, prepare, unfold, within }] of DIALOGS_OF_A_STOP.entries()) {
  test(`“${field}” behind “${opener}” outlasts answers, records and the end of the stop`, async ({ page }) => {
    const job = `dialog-${index}`;
    const url = await savedNotNotified(server, job, definition);
    await prepare?.(job);
    await visit(page, url);
    await unfold?.(page);
    await button(page, opener).click();
    if (within) await button(page, within).click();

    await typeThrough(page, job, field, [
      answers(job, "not_running", "cannot_tell"),
      async () => {
        // Enough to push the first record off the short list.
        for (let count = 0; count < 3; count++) await record(job)();
      },
      async () => {
        const [handoff] = (await decisionOf(job)).handoffs;
        if (handoff) await server.ok("POST", `/handoffs/${handoff.id}/withdraw`, { token: colleague.token, body: {} });
        await skips(job)();
      },
    ]);
    await expect(page.locator("[role=dialog] [type=submit]")).toBeDisabled();
    expect(await actsBy(job, me)).toEqual([]);
  });
}

test("the dialogs of a settled period and of a run outlast its becoming a stop", async ({ page }) => {
  for (const [job, opener, field] of [
    ["verify", "Verify…", "What you found (optional)"],
    ["dispute", "Dispute…", "What is wrong"],
  ] as const) {
    await server.ok("PUT", `/jobs/${job}`, { body: {} });
    await report(server, job, { status: "succeeded" });
    await visit(page, decisionUrl(server, job));
    await button(page, opener).click();
    const text = await typeThrough(page, job, field, [
      () => colleaguePosts(job, "/disputes", { reason: "The file is empty" }),
      answers(job, "not_running", "yes"),
    ]);
    await expect(page.getByRole("dialog")).toContainText("This can no longer be done");
    await button(page, "Save my text as a note").click();
    await expect(page.getByRole("dialog")).toBeHidden();
    expect(await actsBy(job, me)).toMatchObject([{ action: "note.added", detail: { text } }]);
  }

  const schedule = { cron: "0 9 * * *", timeZone: "UTC" };
  await server.ok("PUT", "/jobs/move", { body: { schedule, period: { unit: "day" }, since: "9000-01-01T00:00:00Z" } });
  await report(server, "move", { period: null, status: "failed", startedAt: `${PERIOD}T09:00:00Z` });
  await visit(page, decisionUrl(server, "move"));
  await page.getByText("Period inferred", { exact: true }).click();
  await button(page, "Move to another period…").click();
  await typeThrough(page, "move", "Reason", [
    answers("move", "not_running", "yes"),
    () => colleaguePosts("move", "/runs/move", { runId: "first", toPeriod: "2026-10-01", reason: "Older file" }),
  ]);
});

test("a dialog whose button has gone says what happened, and works once that is read", async ({ page }) => {
  await visit(page, await savedNotNotified(server, "moved-button"));
  await button(page, "Hand off…").click();
  await page.getByLabel("To", { exact: true }).selectOption(colleague.id);
  const condition = await typeThrough(page, "moved-button", "What is needed before a resume", [
    record("moved-button"),
    () => colleaguePosts("moved-button", "/answers", { item: "done:save", answer: "cannot_tell", note: "No access" }),
  ]);
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("alert")).toContainText(/Colleague answered.*Can't tell · No access/);
  await expect(button(dialog, "Hand off")).toBeDisabled();
  await expectAccessible(page);
  await button(dialog, "I have read this").click();
  await button(dialog, "Hand off").click();
  await expect(dialog).toBeHidden();
  expect((await decisionOf("moved-button")).handoffs).toMatchObject([{ condition, to: { id: colleague.id } }]);
});

test("on a job's page too, a dialog outlasts its button and never turns into another action", async ({ page }) => {
  await server.ok("PUT", "/jobs/paused", { body: {} });
  await visit(page, `${server.url}/jobs/paused`);
  await button(page, "Pause…").click();
  await page.keyboard.type("Disk swap");
  await server.ok("POST", "/jobs/paused/pause", { token: colleague.token, body: { reason: "Their own reason" } });
  await expect(page.getByText("Their own reason")).toBeAttached();
  await page.keyboard.type(" until noon");
  await expect(page.getByLabel("Reason")).toHaveValue("Disk swap until noon", { timeout: 5000 });
  await expect(page.locator("[role=dialog] [type=submit]")).toBeDisabled();
  await button(page, "Cancel").click();

  await page.getByRole("switch", { name: "Safe to run again" }).click();
  await server.ok("PUT", "/jobs/paused/safe-to-run-again", { token: colleague.token, body: { ground: "read_only" } });
  await expect(page.getByRole("dialog", { name: "Mark this job as safe to run again" })).toContainText(
    "Something changed while this was open",
  );
});

test("an answer that differs from a colleague's shows theirs, and is stored only when confirmed", async ({ page }) => {
  await visit(page, await savedNotNotified(server, "differs"));
  const row = checklistItem(page, "not_running");
  // The colleague's answer reaches the server just ahead of this page's.
  await page.route(
    "**/answers",
    async (route) => {
      await colleaguePosts("differs", "/answers", { item: "not_running", answer: "yes", note: "No process left" });
      await route.continue();
    },
    { times: 1 },
  );
  await button(row, "No").click();
  await expect(row.getByRole("alert")).toContainText(/Colleague has answered “Yes”.*No process left/, {
    timeout: 10_000,
  });
  await expectAccessible(page);
  await button(row, "Keep “Yes”").click();
  expect(await actsBy("differs", me)).toEqual([]);

  await button(row, "No").click();
  await button(row, "Change it to “No”").click();
  await expect(row.locator("[aria-expanded=false]")).toContainText("Typist");
  expect((await decisionOf("differs")).checklist[0]).toMatchObject({ answer: "no", given: { by: { id: me.id } } });
});

test("closing does not put back a notepad value that the job has moved on", async ({ page }) => {
  const url = await savedNotNotified(server, "cursor");
  await withNotepad("cursor");
  await allSent("cursor");
  await visit(page, url);
  await button(page, "Close as done").click();
  await button(page, "Update a key").click();
  await page.getByLabel("New value").fill("7");
  await server.ok("POST", "/jobs/cursor/notepad", {
    token: await server.jobToken(),
    body: { key: "last", value: "9" },
  });
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("last = 9");

  const refused = page.waitForResponse("**/closures");
  await button(dialog, "Close as done").click();
  expect((await refused).status()).toBe(409);
  await expect(dialog).toContainText("Its value is now 9");
  await throughDialog(button(dialog, "Leave it as it is"));
  await expect(verdict(page)).toHaveText("Closed");
  expect((await server.ok("GET", "/jobs/cursor")).notepad).toEqual({ last: "9" });
});

test("a setting that a colleague changes while it is being edited is replaced only knowingly", async ({ page }) => {
  await server.ok("PUT", "/jobs/edited", { body: { description: "First" } });
  await visit(page, `${server.url}/jobs/edited?tab=settings`);
  await page.getByLabel("Description").fill("Mine");
  await server.ok("PUT", "/jobs/edited", { token: colleague.token, body: { description: "Theirs" } });
  await expect(page.getByText("Theirs")).toBeVisible();
  await expect(button(page, "Save settings")).toBeDisabled({ timeout: 5000 });
  await button(page, "I have read this").click();
  await button(page, "Save settings").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  await expect(page.getByText("Something changed while this was open")).toBeHidden();
  expect((await server.ok("GET", "/jobs/edited")).description).toBe("Mine");
});

import { hostname } from "node:os";
import type { Page } from "@playwright/test";
import { translator } from "../lib/i18n/translator";
import { button, demoForThisFile, expect, expectNoSidewaysScroll, signInToDemo, test, visit } from "./support/browser";
import { checklistItem, decisionUrl, verdict } from "./support/browser-decision";
import { planProgress, sharedQuestions } from "./support/browser-plans";
import { DEMO_JOBS } from "./support/demo";

const demo = demoForThisFile();
const t = translator("ja");
test.use({ ownTab: true, viewport: { width: 375, height: 667 } });

/** Names of products, formats and units, and the demo's own names for its stages, tags and tables. */
const NOT_ENGLISH = new Set(
  `Resumegate Selparo English Markdown Lines Node PC UUID SIGTERM lastStage https run UTC ID CSV JSON API URL HTTP AI Webhook Slack Healthchecks Hermes Excel cron crontab ping curl kB MB GB USD
   Asia Tokyo Europe Berlin invoices send load report orders sales finance data platform`
    .toLowerCase()
    .split(/\s+/),
);
/** Addresses, paths, and names with a digit or a joining sign in them. */
const IDENTIFIER = /[\w@.:%~+=?&#/-]*(?:\d|\w[-_@./]\w)[\w@.:%~+=?&#/-]*/g;

/** Reads what is folded away too, and what only a screen reader or a tooltip says. Code and raw records are left out. */
async function expectNoEnglish(page: Page) {
  const texts = await page.evaluate(() => {
    const found = [document.title];
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node.parentElement?.closest("script, style, pre, code, kbd, textarea, datalist")) continue;
      if (node instanceof Element)
        found.push(...["aria-label", "title", "placeholder", "alt"].map((name) => node.getAttribute(name) ?? ""));
      else found.push(node.textContent ?? "");
    }
    return found;
  });
  const hasEnglish = (text: string) =>
    (
      text
        .replaceAll(hostname(), " ")
        .replace(IDENTIFIER, " ")
        .match(/[a-z]{2,}/gi) ?? []
    ).some((word) => !NOT_ENGLISH.has(word.toLowerCase()));
  expect.soft([...new Set(texts.filter(hasEnglish))], page.url()).toEqual([]);
  await expectNoSidewaysScroll(page);
}

async function open(page: Page, path: string) {
  await visit(page, path.startsWith("http") ? path : demo.url + path);
  await expectNoEnglish(page);
}

const openStop = async (page: Page, job: string) => open(page, decisionUrl(demo, job, await demo.period(job)));

async function answer(page: Page, answers: Record<string, string>) {
  for (const [item, word] of Object.entries(answers)) {
    await button(checklistItem(page, item), word).click();
    await expect(checklistItem(page, item).locator("[aria-expanded=false]")).toBeVisible();
    await expectNoEnglish(page);
  }
}

async function confirmDialog(page: Page, opener: string | RegExp) {
  await button(page, opener).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.locator("[type=submit]")).toBeEnabled();
  await expectNoEnglish(page);
  await dialog.locator("[type=submit]").click();
}

async function followPlan(page: Page, link: string) {
  await page.locator(link).first().click();
  await expect(sharedQuestions(page).first()).toBeEnabled();
  await expectNoEnglish(page);
  for (const question of await sharedQuestions(page).all()) await question.check();
  await button(page, t("plans.confirm.start")).click();
  await expect(planProgress(page)).toBeVisible();
  const id = new URL(page.url()).pathname.split("/").at(-1);
  await expect.poll(async () => (await demo.api("GET", `/plans/${id}`)).json.status).toBe("done");
  await open(page, page.url());
}

const [YES, NO, CANNOT_TELL] = ["はい", "いいえ", "分からない"];

test.beforeEach(async ({ page, context }) => {
  await context.addCookies([{ name: "resumegate-locale", value: "ja", url: demo.url }]);
  await signInToDemo(page, demo);
});

test("triage, and each of the night's stops", async ({ page }) => {
  await open(page, "/");
  for (const job of [...Object.values(DEMO_JOBS).filter((job) => job !== DEMO_JOBS.paused), "warehouse-load"])
    await openStop(page, job);
});

test("the lost message is looked for in the chat, and resumed", async ({ page }) => {
  await openStop(page, DEMO_JOBS.messageLost);
  await answer(page, { not_running: YES, "done:save": YES });
  const opening = page.waitForEvent("popup");
  await checklistItem(page, "done:notify").getByRole("link").first().click();
  const chat = await opening;
  await expect(chat.getByRole("heading")).toBeVisible();
  await expectNoEnglish(chat);
  await chat.close();
  await answer(page, { "done:notify": NO, resend_allowed: YES });
  await confirmDialog(page, t("gate.resumeFrom", { stage: t("states.defaultStage.notify") }));
  await expect(verdict(page)).toHaveAttribute("data-tone", "tone-green");
  await expectNoEnglish(page);
});

test("the invoices are continued, a doubt is handed off, and the quick backup is accepted", async ({ page }) => {
  await openStop(page, DEMO_JOBS.mailerCutOff);
  await answer(page, { not_running: YES, "items:send": YES, rest_safe: YES, resend_allowed: YES });
  await confirmDialog(page, t("gate.continueWith", { count: 188 }));
  await expect(verdict(page)).toHaveAttribute("data-tone", "tone-green");
  await expectNoEnglish(page);

  await openStop(page, DEMO_JOBS.historyUnreadable);
  await answer(page, { not_running: YES, "done:save": YES, "done:notify": CANNOT_TELL });
  await button(page, t("gate.handOff")).click();
  await page.getByRole("dialog").getByRole("combobox").selectOption({ index: 1 });
  await expectNoEnglish(page);
  await page.getByRole("dialog").locator("[type=submit]").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await open(page, "/handoffs");

  await openStop(page, DEMO_JOBS.tooQuick);
  await confirmDialog(page, t("ranges.review.accept"));
  await expect(verdict(page)).toHaveAttribute("data-tone", "tone-green");
  await expectNoEnglish(page);
});

test("the chain is recovered, and the missed days are backfilled", async ({ page }) => {
  await openStop(page, "orders-extract");
  await followPlan(page, 'main a[href^="/plans/new"]');
  await open(page, "/");
  await followPlan(page, 'main a[href^="/plans/new?job=usage-export"]');
  await open(page, "/plans");
});

test("the month's history, and the other pages", async ({ page }) => {
  await open(page, "/timeline");
  await expect(page.locator('main a[href^="/decision"]').first()).toBeAttached();
  await open(page, "/figures");
  await expect(page.locator("main .recharts-surface").first()).toBeVisible();
  await expectNoEnglish(page);
  const { items } = (await demo.api("GET", "/audit?job=price-sync&action=resume.ordered")).json;
  await open(page, decisionUrl(demo, "price-sync", items[0].period));
  const jobs = [DEMO_JOBS.messageLost, DEMO_JOBS.tooQuick, DEMO_JOBS.paused, "warehouse-load"];
  for (const path of ["/jobs", ...jobs.map((job) => `/jobs/${job}`), "/shift", "/health", "/audit", "/settings"])
    await open(page, path);
  await page.goto(`${demo.url}/wall`);
  await expect(page.locator("[data-stop]").first()).toBeVisible();
  await expectNoEnglish(page);
});

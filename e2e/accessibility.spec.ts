import type { Page } from "@playwright/test";
import { LOCALES } from "@/lib/i18n/locales";
import { MESSAGES } from "@/lib/i18n/messages";
import { DRILLS } from "@/lib/protocol/drills";
import { expectAccessible, button, expect, serverForThisFile, signInAs, test, visit } from "./support/browser";
import { agentFor, answer, decisionUrl, PERIOD, report, savedNotNotified } from "./support/browser-decision";

const server = serverForThisFile();
const LONG_NAME = "a-job-whose-name-has-no-place-to-break".replaceAll("-", "").repeat(5);

// Each language meets each theme and each width. The phone comes last, so that what a test presses next is pressed there.
const LOOKS = {
  en: [
    { colorScheme: "light", width: 1280 },
    { colorScheme: "dark", width: 375 },
  ],
  ja: [
    { colorScheme: "dark", width: 1280 },
    { colorScheme: "light", width: 375 },
  ],
} as const;

/** Themes and widths are a matter of styles alone, so one load of a page shows them all. */
async function expectAccessibleInEachLook(page: Page, locale: keyof typeof LOOKS) {
  for (const { colorScheme, width } of LOOKS[locale])
    await test.step(`${colorScheme}, ${width} px`, async () => {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 720 });
      await expectAccessible(page);
    });
}

for (const locale of LOCALES) {
  test.describe(locale, () => {
    test.use({ locale, viewport: { width: 375, height: 720 } });
    const words = MESSAGES[locale];

    test("the way in, and the empty install", async ({ page }) => {
      for (const url of [
        `${server.url}/sign-in`,
        (await server.person("viewer")).inviteUrl,
        `${server.url}/join`,
        `${server.url}/nothing`,
      ]) {
        await page.goto(url);
        await expect(page.locator("html")).toHaveAttribute("lang", locale);
        await expectAccessibleInEachLook(page, locale);
      }
      await signInAs(page, server, "admin");
      await visit(page, server.url);
      await expect(page.getByRole("heading", { level: 1 })).toHaveText(words.triage.welcome.title);
      await expectAccessibleInEachLook(page, locale);
    });
  });
}

test.describe("with jobs in every state", () => {
  test.beforeAll(async () => {
    const schedule = { cron: "0 9 * * *", timeZone: "Asia/Tokyo" };
    await savedNotNotified(server, LONG_NAME, { urgent: true, paused: true, description: `See ${server.url}/jobs` });
    await server.ok("PUT", "/jobs/missed", {
      body: {
        schedule,
        retry: { count: 2, seconds: 60, costUsd: 0 },
        resume: { via: "webhook", url: `${server.url}/hook` },
        since: new Date(Date.now() - 3 * 86_400_000).toISOString(),
      },
    });
    await report(server, "early", { status: "failed", failedStage: "fetch", log: "permission denied" });
    await report(server, "confused", { status: "failed", lastStage: "nowhere" });
    await server.ok("PUT", "/jobs/fine", { body: {} });
    await report(server, "fine", {
      status: "succeeded",
      startedAt: "2020-01-01T00:00:00Z",
      lastSeenAt: "2020-01-01T00:03:00Z",
      notepad: { last_item: 7 },
    });
    await server.ok("PUT", "/jobs/fine", { token: await server.jobToken(), body: { caps: { resumes: 9 } } });
    await server.ok("POST", "/jobs/fine/notepad", { body: { key: LONG_NAME, value: LONG_NAME } });
    const outcomes = ["passed", "failed", "skipped", "cannot_tell"];
    const results = DRILLS.map((drill, index) => ({ drill, outcome: outcomes[index], detail: LONG_NAME }));
    await server.ok("POST", "/jobs/fine/drills", {
      body: { host: "db-host", results, destinationRefusesDuplicates: null },
    });
    await server.ok("POST", "/leases", { body: { job: LONG_NAME, period: PERIOD, runId: "second" } });
    const find = await agentFor(server, LONG_NAME);
    await find(
      { probe: "process", result: "found", pids: [41], detail: LONG_NAME },
      { probe: "host_up", result: "absent" },
      { probe: "input", result: "differs", location: LONG_NAME, rows: 3 },
      { probe: "artifact", stage: "save", result: "differs" },
      { probe: "check", stage: "notify", result: "cannot_tell" },
    );
  });

  for (const locale of LOCALES) {
    test.describe(locale, () => {
      test.use({ locale, viewport: { width: 375, height: 720 } });
      test.beforeEach(({ page }) => signInAs(page, server, "admin"));
      const words = MESSAGES[locale];

      test("each screen", async ({ page }) => {
        test.slow();
        const paths = [
          "/",
          "/jobs",
          "/jobs/fine",
          "/jobs/fine?tab=notepad",
          `/jobs/${LONG_NAME}?tab=connect`,
          "/jobs/missed?tab=settings",
          "/connect",
          "/import",
          "/settings",
        ];
        const decisions = [LONG_NAME, "confused", "fine"].map((job) => decisionUrl(server, job));
        for (const url of [...paths.map((path) => server.url + path), ...decisions]) {
          await visit(page, url);
          await expectAccessibleInEachLook(page, locale);
        }
      });

      test("the dialogs of a resume and of skipping many", async ({ page }) => {
        const { yes, no } = words.checklist.answer;
        await visit(page, await savedNotNotified(server, `dialog-${locale}`));
        await answer(page, { not_running: yes, "done:save": yes, "done:notify": no, resend_allowed: yes });
        await page.locator("[data-gate] button").click();
        await expectAccessibleInEachLook(page, locale);
        await page.locator("[role=dialog] [type=submit]").click();
        await expect(page.getByRole("dialog").locator("pre")).toBeVisible();
        await expectAccessibleInEachLook(page, locale);

        await visit(page, server.url);
        await button(page, words.triage.skip.open).click();
        await expect(page.getByRole("checkbox").first()).toBeVisible();
        await expectAccessibleInEachLook(page, locale);
      });
    });
  }
});

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test as base, expect, type BrowserContext, type Cookie, type Locator, type Page } from "@playwright/test";
import type axe from "axe-core";
import { testClock } from "./clock";
import { startDemo, type Demo } from "./demo";
import { startServer, type TestServer } from "./server";
import { PASSWORD } from "./sessions";

export { expect, PASSWORD };

/** Gathers script errors, failed hydrations, pop-ups, requests to other hosts and breaches of the content security policy. */
export async function watchForFaults(context: BrowserContext): Promise<string[]> {
  const faults: string[] = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  await context.addInitScript(() =>
    addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI, sourceFile }) =>
      console.error(`POLICY_VIOLATION: ${violatedDirective} stopped ${blockedURI} in ${sourceFile}`),
    ),
  );
  context.on("console", (message) => {
    if (/MISSING_MESSAGE|FORMATTING_ERROR|INVALID_MESSAGE|POLICY_VIOLATION/.test(message.text()))
      faults.push(message.text());
  });
  context.on("dialog", (dialog) => {
    faults.push(`A pop-up said: ${dialog.message()}`);
    void dialog.dismiss();
  });
  context.on("request", (request) => {
    if (!/^http:\/\/(127\.0\.0\.1|localhost)[:/]/.test(request.url())) faults.push(`Asked for ${request.url()}`);
  });
  return faults;
}

// Tests break servers on purpose, so what those log is shown only for a test that fails.
const serverLog: unknown[][] = [];
const printError = console.error;
if (process.env.TEST_WORKER_INDEX) console.error = (...words) => void serverLog.push(words);

export const unwatchedTest = base.extend<{ serverLog: undefined }>({
  serverLog: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide, info) => {
      await provide(undefined);
      for (const words of serverLog.splice(0)) if (info.status !== info.expectedStatus) printError(...words);
    },
    { auto: true },
  ],
});

let tab: { group: string; page: Page; faults: string[] } | undefined;

/**
 * This one also fails on any of those faults. The tests of one file or group take turns in one tab, which has the pages'
 * scripts compiled already. Each finds it blank and with no cookie. Those that change more than that set `ownTab`.
 */
export const test = unwatchedTest.extend<{ ownTab: boolean }>({
  ownTab: [false, { option: true }],
  async page({ browser, viewport, ownTab }, provide, { titlePath }) {
    const group = (ownTab ? titlePath : titlePath.slice(0, -1)).join();
    if (tab?.group !== group) {
      await tab?.page.context().close();
      const context = await browser.newContext();
      tab = { group, faults: await watchForFaults(context), page: await context.newPage() };
    }
    const { page, faults } = tab;
    await provide(page);
    // A failed test ends its worker, and its page is left as it is for the screenshot.
    if (test.info().status === "passed") {
      await page.unrouteAll();
      await page.goto("about:blank");
      await page.context().clearCookies();
      await page.setViewportSize(viewport!);
    }
    expect(faults).toEqual([]);
  },
  context: ({ page }, provide) => provide(page.context()),
});

/** Starts it before the file's tests and stops it after them. */
function forThisFile<Service extends { stop(): Promise<unknown> }>(start: () => Promise<Service>): Service {
  const service = {} as Service;
  test.beforeAll(async () => void Object.assign(service, await start()));
  test.afterAll(async () => void (await service.stop?.()));
  return service;
}

export const serverForThisFile = (): TestServer => forThisFile(() => startServer({ pages: true }));
export const clockedServerForThisFile = () =>
  forThisFile(async () => {
    const clock = testClock();
    return { ...(await startServer({ pages: true, clock })), clock };
  });
export const demoForThisFile = (): Demo => forThisFile(() => startDemo());

const sessions = new Map<string, { person: Awaited<ReturnType<TestServer["person"]>>; cookies: Cookie[] }>();

/**
 * Signs the page in as the person with this role and name. They are invited only the first time, because a password is
 * slow to hash. A test that ends their session gives them a name of its own.
 */
export async function signInAs(page: Page, server: TestServer, role: string, name?: string) {
  const key = [server.dataDir, role, name].join();
  if (!sessions.has(key)) {
    const person = await server.person(role, name);
    const data = { token: new URL(person.inviteUrl).searchParams.get("token"), password: PASSWORD };
    await expect(
      await page.request.post(`${server.url}/api/v1/invitations/accept`, { data, headers: { origin: server.url } }),
    ).toBeOK();
    sessions.set(key, { person, cookies: (await page.context().cookies()).filter(({ httpOnly }) => httpOnly) });
  }
  const { person, cookies } = sessions.get(key)!;
  await page.context().addCookies(cookies);
  return person;
}

export async function signInToDemo(page: Page, { url, email, password }: Demo): Promise<void> {
  await expect(
    await page.request.post(`${url}/api/v1/session`, { data: { email, password }, headers: { origin: url } }),
  ).toBeOK();
}

/** Resolves once the page's script runs and follows the server's events. */
export async function live(page: Page): Promise<void> {
  await expect(page.locator("[data-live=live]")).toBeAttached();
}

export async function visit(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await live(page);
}

/** The pages before sign-in have no live mark, but their script sets this cookie once it runs. */
export async function visitEntrance(page: Page, url: string): Promise<void> {
  await page.context().clearCookies({ name: "resumegate-ownZone" });
  await page.goto(url);
  await page.waitForFunction(() => document.cookie.includes("resumegate-ownZone"));
}

export function button(within: Page | Locator, name: string | RegExp): Locator {
  return within.getByRole("button", { name, exact: true });
}

/** Opens a dialog by its button, fills its fields by label, and sends it. */
export async function throughDialog(opener: Locator, fields: Record<string, string> = {}): Promise<void> {
  await opener.click();
  const dialog = opener.page().getByRole("dialog");
  for (const [label, text] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(text);
  await dialog.locator("[type=submit]").click();
  await expect(opener.page().locator("[role=dialog] [type=submit]")).toBeHidden();
}

export async function expectNoSidewaysScroll(page: Page): Promise<void> {
  const overflow = await page.evaluate(
    () => document.documentElement.scrollWidth - document.documentElement.clientWidth,
  );
  expect(overflow, `${page.url()} is wider than the window`).toBe(0);
}

const WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export async function expectAccessible(page: Page) {
  if (await page.evaluate(() => !("axe" in window))) await page.evaluate(AXE);
  const found = await page.evaluate(async (tags) => {
    const { run } = (window as unknown as { axe: typeof axe }).axe;
    const { violations } = await run({ runOnly: { type: "tag", values: tags }, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    );
  }, WCAG_22_AA);
  expect.soft(found, page.url()).toEqual([]);
  await expectNoSidewaysScroll(page);
}

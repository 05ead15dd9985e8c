import type { Page } from "@playwright/test";
import {
  button,
  expect,
  expectAccessible,
  serverForThisFile,
  signInAs,
  test,
  visit,
  watchForFaults,
} from "./support/browser";
import { addJobs, wallToken, withoutTable } from "./support/wall";
import { replayWall } from "./support/wall-memory";

/** A wall that has heard nothing for this long takes the server for lost. */
const SILENCE_MS = 10_000;

const server = serverForThisFile();
const FULL_HD = { width: 1920, height: 1080 };
const PHONE = { width: 375, height: 720 };
test.use({ viewport: FULL_HD, ownTab: true });

const expectWall = (page: Page, state: string) =>
  expect(page.locator("main")).toHaveAttribute("data-wall", state, { timeout: 30_000 });

async function openWall(page: Page, lang = "en") {
  await page.goto(`${server.url}/wall#token=${(await wallToken(server)).token}&lang=${lang}`);
  await expectWall(page, "live");
}

async function expectToFit(page: Page) {
  const misfits = await page.evaluate(() =>
    [
      ...document.querySelectorAll(
        "html, [data-board], [data-board] > *, [data-board] :is(ul, ol, section), [data-stop]",
      ),
    ]
      .filter((box) => box.scrollHeight > box.clientHeight + 2 || box.scrollWidth > box.clientWidth + 2)
      .map((box) => box.outerHTML.slice(0, 120)),
  );
  expect(misfits).toEqual([]);
}

test("a link made in Settings opens the wall in its language, and revoking its token blanks it", async ({
  page,
  browser,
}) => {
  await signInAs(page, server, "admin");
  await visit(page, `${server.url}/settings`);
  await button(page, "Make a token").click();
  await page.getByLabel("Token name").fill("Lobby");
  await page.getByLabel("Kind").selectOption("wall");
  await button(page, "Make the token").click();
  await page.getByLabel("The wall's language").selectOption("ja");
  const link = await page.getByRole("group", { name: "Wall link" }).locator("pre").innerText();

  const display = await (await browser.newContext()).newPage();
  const faults = await watchForFaults(display.context());
  await display.goto(link);
  await expect(display.getByText("ジョブが未登録のため、何も監視していません。")).toBeVisible();
  expect(display.url()).toBe(`${server.url}/wall`);
  await display.reload();
  await addJobs(server, 0, 5);
  await expect(display.getByRole("heading")).toContainText("3件のジョブが止まっています");
  expect(await display.evaluate(() => document.cookie)).not.toContain("rg_");

  const { items } = await server.ok("GET", "/tokens");
  await server.ok("DELETE", `/tokens/${items.find(({ name }: any) => name === "Lobby").id}`);
  await expectWall(display, "refused");
  await expect(display.locator("body")).not.toContainText("daily-sales-report");
  await expectAccessible(display);

  // A new link over the blank wall, and then a person who is signed in.
  await openWall(display);
  expect(display.url()).toBe(`${server.url}/wall`);
  await display.context().close();
  expect(faults).toEqual([]);
  await button(page, "I have copied it").click();
  await page.getByRole("link", { name: "Wall", exact: true }).click();
  await expect(page.getByRole("heading", { name: "3 jobs are stopped" })).toBeVisible();
});

test("it turns grey when the server stops or hangs, or only the watcher stops, and recovers alone", async ({
  page,
}) => {
  await addJobs(server, 0, 5);
  await page.clock.install();
  await openWall(page);
  async function expectGrey(state: string, banner: string) {
    await expectWall(page, state);
    await expect(page.locator("main").getByRole("alert")).toContainText(banner);
    await expect(page.locator("[data-board]")).toHaveCSS("filter", "grayscale(1)");
    await expect(page.locator("[data-age]")).toContainText(/\d+ s ago/);
  }
  async function expectRecovery() {
    await expectWall(page, "live");
    await expect(page.locator("[data-board]")).toHaveCSS("filter", "none");
  }

  await server.kill();
  await expectGrey("lost", "NOT LIVE");
  await expectAccessible(page);
  await server.restart();
  await expectRecovery();

  process.kill(server.pid(), "SIGSTOP");
  await page.clock.fastForward(SILENCE_MS);
  await expectGrey("lost", "NOT LIVE").finally(() => process.kill(server.pid(), "SIGCONT"));
  await expectRecovery();

  await withoutTable(server, "WatcherPass", async () => {
    await expectGrey("watcher", "NOT WATCHING");
    await expect(page.locator("[data-age]")).toContainText("Schedules last watched");
    // The rest of the server goes on.
    await server.ok("POST", "/jobs/daily-sales-report%204/pause", { body: { reason: "Moving house" } });
    await expect(page.locator("[data-tile=paused]")).toBeVisible();
  });
  await expectRecovery();
});

test("a part at fault shows on every page and on the wall, and the shell fits a phone but not paper", async ({
  page,
}) => {
  await signInAs(page, server, "admin");
  await page.context().addCookies([{ name: "resumegate-locale", value: "ja", url: server.url }]);
  await withoutTable(server, "SenderPass", async () => {
    await page.goto(`${server.url}/wall`);
    await expect(page.locator("[data-fault]")).toContainText("通知の配信");
    await page.setViewportSize(PHONE);
    await visit(page, `${server.url}/jobs`);
    await page.locator("[data-fault]").getByRole("link").click();
    await expect(page.locator("[data-part=sender]")).toContainText("異常");
    await expectAccessible(page);
  });
  await expect(page.locator("[data-part=sender]")).toContainText("稼働中");
  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("navigation")).toBeHidden();
});

test("it fits 5, 50 and 500 jobs at 1920x1080 and 4K, in both languages", async ({ page }) => {
  let made = 0;
  for (const [jobs, lang] of [
    [5, "en"],
    [50, "ja"],
    [500, "en"],
  ] as const) {
    if (jobs > made) await addJobs(server, made, (made = jobs));
    await openWall(page, lang);
    await expect(page.locator("html")).toHaveAttribute("lang", lang);
    await expect(page.locator("[data-stop], [data-tile]")).toHaveCount(jobs);
    for (const screen of [{ width: 3840, height: 2160 }, FULL_HD]) {
      await page.setViewportSize(screen);
      await expectToFit(page);
      const size = await page
        .locator("[data-stop] p")
        .first()
        .evaluate((name) => getComputedStyle(name).fontSize);
      expect(parseFloat(size) / screen.height).toBeGreaterThan(1 / 30);
    }
    if (jobs === 50 && lang === "ja") await expectAccessible(page);
  }
});

// The full 10,000 take minutes on a small machine.
const UPDATES = Number(process.env.WALL_UPDATES ?? 500);

test(`its memory is flat over ${UPDATES} updates`, async ({ page }) => {
  await addJobs(server, 0, 5);
  const wall = await server.ok("GET", "/wall");
  await page.setViewportSize({ width: 480, height: 270 });
  const replay = await replayWall(page, server.url, {
    ...wall,
    stops: wall.stops.slice(0, 1),
    tiles: wall.tiles.slice(0, 4),
  });
  try {
    const [warm, end] = [await replay.after(500), await replay.after(UPDATES)];
    console.log(`The wall's heap went from ${warm.heapBytes} to ${end.heapBytes} bytes over ${UPDATES} updates.`);
    // Compiled code takes some of this. Keeping each update would take more.
    expect(end.heapBytes - warm.heapBytes).toBeLessThan(350_000);
    expect(end.nodes - warm.nodes).toBeLessThan(100);
    expect(end.listeners - warm.listeners).toBeLessThan(10);
  } finally {
    replay.stop();
  }
});

import { dirname } from "node:path";
import { ROOT } from "@/scripts/manual/pages";
import { button, expect, live, PASSWORD, test, visitEntrance } from "./support/browser";
import { verdict } from "./support/browser-decision";
import { followPage, labelsOf } from "./support/follow-page";

// Every command and every label comes from the page, in the page's order.

for (const [locale, tutorial] of Object.entries({ en: "docs/tutorial.md", ja: "docs/tutorial.ja.md" })) {
  test(`${tutorial} leads from nothing to a job that is connected, broken and resumed`, async ({ page }) => {
    const reader = followPage(tutorial);
    const labels = labelsOf(tutorial);
    const label = () => labels.shift()!;
    const press = () => button(page, label()).click();
    const enter = (text: string) => page.getByLabel(label(), { exact: true }).fill(text);
    const open = () => page.getByRole("navigation").getByRole("link", { name: label() }).first().click();
    const openJob = () => page.getByRole("main").getByRole("link", { name: "first-job" }).first().click();
    const PATH = `${dirname(process.execPath)}:${process.env.PATH}`;
    try {
      const first = reader.terminal(
        { PATH, PORT: "0", RESUMEGATE_DATA_DIR: `${reader.home}/data`, npm_config_update_notifier: "false" },
        ROOT,
      );
      void first.type(reader.next("sh"));
      await expect.poll(first.output, { timeout: 120_000 }).toContain("listening on");
      const link = new URL(/\S+\/join\?token=\S+/.exec(first.output())![0]);
      await page.context().addCookies([{ name: "resumegate-locale", value: locale, url: link.origin }]);
      await visitEntrance(page, link.href);
      for (const text of ["Sam", "sam@example.com", PASSWORD]) await enter(text);
      await press();
      await live(page);

      await open();
      await press();
      await enter("tutorial");
      await press();
      const token = await page.getByRole("dialog").locator("pre").innerText();
      await press();
      Object.assign(reader.places, { YOUR_TOKEN: token, "http://127.0.0.1:3000": link.origin });
      const second = reader.terminal({ PATH });
      const paste = () => second.type(reader.next("sh"));
      expect([await paste(), await paste(), await paste()]).toEqual(["", "", ""]);
      await open();
      await openJob();
      await press();
      await expect(page.locator(".tone-green").first()).toBeVisible();
      expect(await paste()).toMatch(/\[exit 75]\n$/);

      expect(await paste()).toMatch(/\[exit 1]\n$/);
      await open();
      await openJob();
      await expect(verdict(page)).toHaveText(label());

      expect(await paste()).toMatch(/^2026-10-01: 2 orders\n(?!2026)/);
      await expect(page.locator("[data-item]")).toHaveCount(2);
      for (const question of await page.locator("[data-item]").all()) {
        await button(question, label()).click();
        await expect(question.locator("[aria-expanded=false]")).toBeVisible();
      }
      await press();
      await press();
      await expect(verdict(page)).toHaveText(label());
      expect(await paste()).toContain(reader.next("text"));
      expect([labels, reader.skipped()]).toEqual([[], []]);
    } finally {
      await page.goto("about:blank");
      await reader.leave();
    }
  });
}

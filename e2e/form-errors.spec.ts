import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import type { Locator, Page } from "@playwright/test";
import { ja } from "../lib/i18n/ja";
import {
  button,
  expect,
  expectAccessible,
  serverForThisFile,
  signInAs,
  test,
  visit,
  visitEntrance,
} from "./support/browser";
import { savedNotNotified } from "./support/browser-decision";

const server = serverForThisFile();

const ENGLISH = /[a-z]{2,} [a-z]{2,}/i;

test.beforeEach(async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 800 });
  await page.context().addCookies([{ name: "resumegate-locale", value: "ja", url: server.url }]);
});

async function openPage(page: Page, path: string): Promise<Locator> {
  await signInAs(page, server, "admin", "佐藤");
  await visit(page, server.url + path);
  return page.getByRole("main");
}

async function openDialog(page: Page, path: string, opener: string): Promise<Locator> {
  await button(await openPage(page, path), opener).click();
  return page.getByRole("dialog");
}

const field = (form: Locator, name: string) => form.locator(`[name="${name}"]:visible`);

async function send(form: Locator, values: Record<string, string>): Promise<void> {
  for (const [name, value] of Object.entries(values)) await field(form, name).fill(value);
  await form.locator("[type=submit]:visible").last().click();
}

/** The error stands at its field, and in the form's notice under that field's label. */
async function expectErrorAt(form: Locator, control: Locator, words: string): Promise<void> {
  await expect(control).toHaveAttribute("aria-invalid", "true");
  await expect(control).toHaveAccessibleDescription(new RegExp(words));
  const label = await control.evaluate((input: HTMLInputElement) => input.labels![0]!.textContent);
  const notice = form.getByRole("alert").last();
  await expect(notice).toContainText(new RegExp(`${label}: .*${words}`));
  expect((await notice.innerText()).replace(label, "")).not.toMatch(ENGLISH);
}

const DIALOGS = [
  {
    what: "an invitation",
    at: ["/settings", ja.settings.people.invite.title],
    values: { name: "  ", email: "sato@example" },
    errors: { name: "空欄にはできません", email: "のようなメールアドレス" },
  },
  {
    what: "a token",
    at: ["/settings", ja.settings.tokens.create.title],
    values: { name: "ホスト", jobs: "日報\n.." },
    errors: { jobs: "ジョブ名にできません" },
  },
  {
    what: "a calendar",
    at: ["/settings/calendars", ja.calendars.add],
    values: { name: "本社", daysOff: "2026-12-29\n2026-13-01" },
    errors: { daysOff: "2026-13-01.* は日付ではありません" },
  },
  {
    what: "a channel's rules",
    at: ["/settings/channels", ja.channels.add.title],
    values: {
      name: "当番",
      "settings.host": "localhost",
      "settings.from": "a@example.com",
      "settings.to": "b@example.com",
      timeZone: "東京",
    },
    errors: { timeZone: "タイムゾーン名を指定" },
  },
  {
    what: "a channel's settings",
    at: ["/settings/channels", ja.channels.add.title],
    values: {
      name: "当番",
      "settings.host": "smtp://localhost",
      "settings.port": "70000",
      "settings.from": "a@example.com",
      "settings.to": "当番",
    },
    errors: { "settings.host": "ホスト名だけ", "settings.port": "65535以下", "settings.to": "のようなメールアドレス" },
  },
  {
    what: "a source",
    at: ["/settings/sources", "n8nを追加…"],
    values: { url: "ftp://localhost", apiKey: "キー" },
    errors: { url: "https のURL", apiKey: "半角の英数字" },
  },
] as const;

for (const { what, at, values, errors } of DIALOGS) {
  test(`the errors of ${what} are in Japanese, under their labels, and what was typed stays`, async ({ page }) => {
    const dialog = await openDialog(page, at[0], at[1]);
    await send(dialog, values);
    for (const [name, words] of Object.entries<string>(errors)) await expectErrorAt(dialog, field(dialog, name), words);
    await expect(dialog.locator("[aria-invalid]")).toHaveCount(Object.keys(errors).length);
    for (const [name, value] of Object.entries<string>(values)) await expect(field(dialog, name)).toHaveValue(value);
    await expectAccessible(page);
  });
}

test("a field that has been fixed loses its error at the next try", async ({ page }) => {
  const { email } = await server.person("viewer");
  const dialog = await openDialog(page, "/settings", ja.settings.people.invite.title);
  await send(dialog, { name: "  ", email });
  await expectErrorAt(dialog, field(dialog, "name"), "空欄にはできません");
  await send(dialog, { name: "鈴木" });
  await expectErrorAt(dialog, field(dialog, "email"), "すでに招待されています");
  await expect(field(dialog, "name")).not.toHaveAttribute("aria-invalid");
});

test("sign-in", async ({ page }) => {
  await visitEntrance(page, `${server.url}/sign-in`);
  const form = page.getByRole("main");
  await send(form, { email: "sato@example", password: "パスワード" });
  await expectErrorAt(form, field(form, "email"), "のようなメールアドレス");
});

test("a job's schedule", async ({ page }) => {
  await server.ok("PUT", "/jobs/nightly", { body: { schedule: { cron: "0 3 * * *", timeZone: "Asia/Tokyo" } } });
  const form = (await openPage(page, "/jobs/nightly?tab=settings")).locator("form:visible");
  const cron = form.getByLabel(ja.jobForm.schedule.cron, { exact: true });
  await cron.fill("0 25 * * *");
  await send(form, {});
  await expectErrorAt(form, cron, "25は0〜23の範囲外です");
});

test("a plan's range", async ({ page }) => {
  const schedule = { cron: "0 3 * * *", timeZone: "UTC" };
  await server.ok("PUT", "/jobs/daily", { body: { schedule, period: { unit: "day", offset: 0 } } });
  const form = await openPage(page, "/plans/new?job=daily&from=2026-10-05&to=2026-10-01");
  await expectErrorAt(form, form.getByLabel(ja.plans.range.to, { exact: true }), "範囲の前後が逆です");
  await expectAccessible(page);
});

test("a hand-off", async ({ page }) => {
  const stop = await savedNotNotified(server, "日報");
  await button(await openPage(page, stop.replace(server.url, "")), ja.ways.handoff.open).click();
  const dialog = page.getByRole("dialog");
  await field(dialog, "to").selectOption({ index: 1 });
  await send(dialog, { condition: "  " });
  await expectErrorAt(dialog, field(dialog, "condition"), "空欄にはできません");
});

test("why a channel failed is in Japanese at its test, in its history and on the health page", async ({ page }) => {
  const plain = createServer((socket) => socket.on("error", () => undefined).end("220 no TLS here\r\n"));
  await once(plain.listen(0, "127.0.0.1"), "listening");
  try {
    const { port } = plain.address() as AddressInfo;
    const settings = { host: "127.0.0.1", port, security: "tls", from: "a@example.com", to: ["b@example.com"] };
    const { id } = await server.ok("POST", "/channels", { body: { name: "当番のメール", kind: "email", settings } });
    const cause = ja.errors.channel.mailNoTls;

    const main = await openPage(page, `/settings/channels/${id}`);
    await button(main, ja.channels.test.open).click();
    await expect(main.getByRole("alert")).toContainText(cause);
    await expect(main.getByRole("table")).toContainText(cause);
    await expect(async () => {
      await visit(page, `${server.url}/health`);
      await expect(page.locator("[data-part=channel]").first()).toContainText(cause, { timeout: 1000 });
    }).toPass();
  } finally {
    plain.close();
  }
});

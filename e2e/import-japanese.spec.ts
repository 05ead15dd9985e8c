import type { Page } from "@playwright/test";
import { MESSAGES } from "@/lib/i18n/messages";
import {
  button,
  expect,
  expectAccessible,
  expectNoSidewaysScroll,
  serverForThisFile,
  signInAs,
  test,
  throughDialog,
  visit,
} from "./support/browser";

const server = serverForThisFile();
test.use({ locale: "ja", timezoneId: "Asia/Tokyo", viewport: { width: 375, height: 720 } });
test.beforeEach(({ page }) => signInAs(page, server, "responder", "当番"));

const LOG = `夜間バッチ運用日誌,,,,,
処理名,実行日,開始時刻,判定,連絡,担当者
売上集計,2026/10/1,2:00,○,済,佐藤
売上集計,2026/10/2,2:00,NG,未,鈴木
売上集計,2026/10/2,3:10,済,済,鈴木
在庫同期,2026/10/2,4:00,△,未,鈴木
`;

async function choose(page: Page, text: string) {
  const file = { name: "運用日誌.csv", mimeType: "text/csv", buffer: Buffer.from(text) };
  await page.getByLabel("ファイル", { exact: true }).setInputFiles(file);
}

const refusal = (page: Page) => page.getByRole("main").getByRole("alert").last();

test("a team maps its log once, and the next import remembers until the mapping is forgotten", async ({ page }) => {
  await visit(page, `${server.url}/import`);
  await choose(page, LOG);
  await expect(page.getByText("ジョブ名にあたる列を選んでください。")).toBeVisible();
  for (const [header, label] of Object.entries({ 処理名: "ジョブ名", 判定: "結果", 連絡: "外部操作" }))
    await page.getByLabel(header, { exact: true }).selectOption({ label });

  await expect(page.getByText("3個の表記の意味を選んでください")).toBeVisible();
  await expect(button(page, /件を取り込む/)).toBeHidden();
  await expectAccessible(page);
  await page.getByLabel("判定の「△」").selectOption("unknown");
  await page.getByLabel("連絡の「済」").selectOption("confirmed");
  await page.getByLabel("連絡の「未」").selectOption("not_done");
  await expect(page.getByText("「判定」列が「NG」です。")).toBeVisible();
  await expect(page.getByText("「担当者」列は対応する項目が分からないため")).toBeVisible();
  await expectNoSidewaysScroll(page);
  await button(page, "4件を取り込む").click();
  await expect(page.getByText("4件を取り込みました。")).toBeVisible();
  await expect(page.getByText("処理名 → ジョブ名")).toBeVisible();

  await visit(page, `${server.url}/import`);
  await choose(page, `${LOG}在庫同期,2026/10/3,4:00,○,済,佐藤\n`);
  await expect(page.getByText("記憶している対応を使いました")).toBeVisible();
  await expect(page.getByText("新規 1件、取り込み済み 4件。")).toBeVisible();
  await expectAccessible(page);

  await page.getByLabel("判定の「△」").selectOption("failed");
  await expect(page.getByText("状態: 結果不明 → 失敗")).toBeVisible();
  await button(page, "2件を取り込む").click();
  await expect(page.getByText("△ → 失敗")).toBeVisible();

  await choose(page, LOG);
  await throughDialog(button(page.getByRole("status").filter({ hasText: "対応を使いました" }), "対応を削除する"));
  await expect(page.getByText("ジョブ名にあたる列を選んでください。")).toBeVisible();
  await expect(page.getByText("処理名 → ジョブ名")).toBeHidden();
});

test("a sheet, a crontab and a Healthchecks list are each refused in Japanese", async ({ page }) => {
  await visit(page, `${server.url}/import`);
  await choose(page, "仕事名,開始\n棚卸,2026/2/30 9:00\n");
  await expect(refusal(page)).toContainText("2行目の「開始」列：「2026/2/30 9:00」：存在しない日付です。");

  await visit(page, `${server.url}/connect/crontab`);
  await page.locator("textarea").fill("0 25 * * * /srv/a.sh");
  await button(page, "プレビュー").click();
  await expect(refusal(page)).toContainText("25");
  await expect(refusal(page)).not.toContainText(/[a-z]{3} [a-z]{2}/i);

  await visit(page, `${server.url}/import/healthchecks`);
  await page.locator("textarea").fill('{"checks":[{"grace":60,"unique_key":"1"}]}');
  await button(page, MESSAGES.ja.pings.list.preview).click();
  await expect(refusal(page)).toContainText("1件目のチェックのunique_key：40桁の16進数で指定してください。");
});

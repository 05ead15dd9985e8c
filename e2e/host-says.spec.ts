import {
  expect,
  expectAccessible,
  expectNoSidewaysScroll,
  serverForThisFile,
  signInAs,
  visit,
} from "./support/browser";
import { PERIOD, checklistItem, decisionUrl } from "./support/browser-decision";
import { test } from "./support/browser-host";

const server = serverForThisFile();
test.use({ ownTab: true });

test("a Japanese page has the runner's reason and the host's findings in Japanese, and the job's words as they are", async ({
  page,
  newHost,
}) => {
  const host = await newHost(server);
  host.write(
    "backup.sh",
    'printf 12345 > dump; resumegate artifact "$PWD/dump.gz" --bytes 2500000; resumegate note "Dumping shop"; cat missing | gzip',
  );
  await host.sh(`resumegate run --job backup --period ${PERIOD} --check 'exit 9' -- sh -c "$(cat backup.sh)"`);
  host.startAgent();
  await signInAs(page, server, "responder");
  await page.context().addCookies([{ name: "resumegate-locale", value: "ja", url: server.url }]);
  await page.setViewportSize({ width: 375, height: 800 });
  await visit(page, decisionUrl(server, "backup"));

  const main = page.getByRole("main");
  await expect(main).toContainText("「cat」が終了コード 1 で終了しました。");
  await checklistItem(page, "done:run").getByRole("button", { expanded: false }).first().click();
  await expect(main).toContainText("調査コマンド: 終了コード 9 で終了しました。");
  await expect(main).toContainText("フォルダーは読み取れますが、ファイルはありません。");
  await expect(main).toContainText("Dumping shop");
  await expect(main).toContainText("2.5 MB");
  await expect(main).not.toContainText(/exited|Stage|folder/, { useInnerText: true });
  await expectNoSidewaysScroll(page);
  await expectAccessible(page);
});

import {
  button,
  expect,
  expectAccessible,
  PASSWORD,
  serverForThisFile,
  signInAs,
  test,
  throughDialog,
  visit,
} from "./support/browser";

const server = serverForThisFile();

test("a person changes their password from the account menu, and stays signed in", async ({ page }) => {
  const { email } = await signInAs(page, server, "viewer", "Careful viewer");
  await visit(page, server.url);
  const menu = button(page, /Account and display/);
  await menu.click();
  await button(page, "Change password").click();

  const dialog = page.getByRole("dialog", { name: "Change password" });
  await expect(dialog.getByLabel("Current password")).toBeFocused();
  const password = "another long password";
  async function send(current: string, repeated: string) {
    await dialog.getByLabel("Current password").fill(current);
    await dialog.getByLabel("New password", { exact: true }).fill(password);
    await dialog.getByLabel("New password again").fill(repeated);
    await button(dialog, "Change password").click();
  }
  await send(PASSWORD, "a slip of the finger");
  await expect(dialog.getByRole("alert")).toContainText("New password again: This is not the same");
  await send("not my password", password);
  await expect(dialog.getByRole("alert")).toContainText("Current password: This is not your current password.");
  await expectAccessible(page);
  await send(PASSWORD, password);
  await expect(dialog.getByRole("status")).toHaveText("Your password has been changed.");
  await button(dialog, "Close").click();
  await expect(menu).toBeFocused();

  await visit(page, `${server.url}/jobs`);
  expect((await server.api("POST", "/session", { token: null, body: { email, password } })).status).toBe(200);
});

test("an admin corrects a name and an address, and the audit log shows it", async ({ page }) => {
  await server.person("responder", "Tanka");
  await signInAs(page, server, "admin");
  await visit(page, `${server.url}/settings`);
  const row = (text: string) => page.getByRole("listitem").filter({ hasText: text });
  await throughDialog(button(row("Tanka"), "Edit"), { Name: "Tanaka", "E-mail": "tanaka@example.com" });
  await expect(row("tanaka@example.com")).toContainText("Tanaka");

  await visit(page, `${server.url}/audit`);
  await expect(page.getByRole("row").filter({ hasText: "corrected" })).toContainText("Tanaka · tanaka@example.com");
});

for (const locale of ["en", "ja"]) {
  test(`every link of the navigation is whole and apart from the others, at each width (${locale})`, async ({
    page,
  }) => {
    await signInAs(page, server, "admin", "An admin whose name is rather long");
    await page.context().addCookies([{ name: "resumegate-locale", value: locale, url: server.url }]);
    await visit(page, `${server.url}/jobs`);
    for (const width of [375, 768, 1024, 1280]) {
      await page.setViewportSize({ width, height: 800 });
      const links = await page
        .locator("header nav a:visible")
        .evaluateAll((all) =>
          all.map((link) => ({ top: link.getBoundingClientRect().top, fits: link.scrollWidth <= link.clientWidth })),
        );
      expect([width, new Set(links.map(({ top }) => top)).size, links.every(({ fits }) => fits)]).toEqual([
        width,
        1,
        true,
      ]);
      if (width === 1280) expect((await page.getByRole("banner").boundingBox())!.height).toBeLessThan(60);
      await expectAccessible(page);
    }
  });
}

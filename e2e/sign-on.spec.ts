import { MESSAGES } from "@/lib/i18n/messages";
import { expectAccessible, button, expect, test, visitEntrance } from "./support/browser";
import { savedNotNotified, verdict } from "./support/browser-decision";
import { startOpenIdProvider, type OpenIdProvider } from "./support/openid-provider";
import { startServer, type TestServer } from "./support/server";

let provider: OpenIdProvider;
let server: TestServer;

test.describe.configure({ mode: "serial" });
test.beforeAll(async () => {
  provider = await startOpenIdProvider();
  server = await startServer({ pages: true, env: provider.env });
});
test.afterAll(() => Promise.all([server.stop(), provider.stop()]));

async function signOn(page, account, choice = "Continue") {
  await button(page, /Example ID/).click();
  await page.getByLabel("Account").fill(account);
  await button(page, choice).click();
}

test("once the provider is back, an alert's link leads through it to the decision", async ({ page }) => {
  const [{ email }, url] = [await server.person("responder"), await savedNotNotified(server, "日報 100%")];
  await visitEntrance(page, url);
  await button(page, "Sign in with Example ID").click();
  await expect(page.getByText("The sign-on provider is not answering.")).toBeVisible();

  provider.serve(server.url);
  await signOn(page, email);
  await expect(verdict(page)).toHaveText("Saved, not notified");
  await expect(page).toHaveURL(url);
});

for (const locale of ["en", "ja"] as const) {
  test.describe(locale, () => {
    test.use({ locale, viewport: { width: 375, height: 720 } });
    const words = MESSAGES[locale].access;

    test("each refusal says why", async ({ page }) => {
      provider.claims.set("unverified", { email: (await server.person("lead")).email, email_verified: false });
      for (const [account, choice, refusal] of [
        ["stranger@example.com", "Continue", "notInvited"],
        ["unverified", "Continue", "unverified"],
        ["", "Cancel", "denied"],
      ] as const) {
        await page.context().clearCookies();
        await visitEntrance(page, `${server.url}/jobs`);
        await signOn(page, account, choice);
        await expect(page.getByText(words.signOn[refusal])).toBeVisible();
        expect(new URL(page.url()).searchParams.get("next")).toBe("/jobs");
      }

      const email = `${locale}@example.com`;
      const guess = () => server.api("POST", "/session", { token: null, body: { email, password: "a guess" } });
      await Promise.all(Array.from({ length: 10 }, guess));
      await page.getByLabel(words.email).fill(email);
      await page.getByLabel(words.password).fill("one more");
      await button(page, words.signIn.title).click();
      await expect(page.getByText(words.tooMany.body)).toBeVisible();
      await expectAccessible(page);
    });
  });
}

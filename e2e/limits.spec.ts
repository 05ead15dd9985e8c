import {
  expectAccessible,
  expect,
  expectNoSidewaysScroll,
  serverForThisFile,
  signInAs,
  test,
  unwatchedTest,
  visit,
} from "./support/browser";
import { besideServer, sweepUpTo } from "./support/retention";
import { newJob, timedOut } from "./support/stops";

const server = serverForThisFile();

unwatchedTest("a page runs only the scripts that carry its own nonce", async ({ page }) => {
  const policyOf = async (path: string) =>
    (await page.request.get(server.url + path)).headers()["content-security-policy"]!;
  const policies = await Promise.all(["/sign-in", "/sign-in", "/wall", "/no-such-page"].map(policyOf));
  for (const policy of policies) expect(policy).toMatch(/script-src 'nonce-[^']{22,}' 'strict-dynamic';/);
  expect(new Set(policies).size).toBe(policies.length);

  await page.goto(`${server.url}/sign-in`);
  const stopped = page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.violatedDirective));
        document.body.insertAdjacentHTML("beforeend", `<img src="data:," onerror="document.title = 'ran'">`);
      }),
  );
  expect([await stopped, await page.title()]).toEqual(["script-src-attr", expect.not.stringMatching(/^ran$/)]);
});

test("the decision page says what became of a period past retention", async ({ page }) => {
  const job = await newJob(server);
  await job.record({ ...timedOut(), reason: "timed out" });
  await job.post("/closures", { as: "by_hand", reason: "Sent from the chat." });
  await besideServer(server, () => sweepUpTo(Date.now() + 1));
  await signInAs(page, server, "responder");
  await visit(page, `${server.url}/decision?${new URLSearchParams(job.key)}`);
  await expect(page.getByText("This period's detailed records have been deleted")).toBeVisible();
  await expect(page.getByText("Sent from the chat.").first()).toBeVisible();
  await expectAccessible(page);
  await page.setViewportSize({ width: 375, height: 800 });
  await expectNoSidewaysScroll(page);
});

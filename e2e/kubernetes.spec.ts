import { button, expect, expectAccessible, signInAs, test, visit } from "./support/browser";
import { answer, decisionUrl, resumeFrom, verdict } from "./support/browser-decision";
import { startControlPlane, type ControlPlane } from "./support/control-plane";
import { recordedCluster, syncOf } from "./support/kubernetes";
import { hourlyAt, minutesAgo } from "./support/kubernetes-namespace";
import { IS_REAL } from "./support/recorded-system";
import { startServer, type TestServer } from "./support/server";

let plane: ControlPlane | undefined;
let cluster: Awaited<ReturnType<typeof recordedCluster>>;
let server: TestServer;

test.beforeAll(async () => {
  // The first real run installs it.
  test.setTimeout(900_000);
  if (IS_REAL) plane = await startControlPlane();
  cluster = await recordedCluster("shop", plane, { mayResume: false });
  server = await startServer({ pages: true, clock: cluster.clock });
});
test.afterAll(async () => {
  cluster?.close();
  await server?.stop();
  await plane?.stop();
});

test("an admin adds a cluster, reads why a Job failed twice, and resumes it once that is allowed", async ({ page }) => {
  test.slow(IS_REAL);
  const { slot, job, pod } = await cluster.step("a Job has failed twice", async (k) => {
    const slot = minutesAgo(1);
    await k.add("invoices", hourlyAt(slot), { job: { backoffLimit: 1 } });
    await k.add("archive", "@daily", { spec: { suspend: true } });
    const job = await k.fire("invoices");
    await k.runPod(job, 137);
    return { slot, job, pod: await k.runJob(job, 1, "Sending 40 invoices\nThe mail server <b>timed out</b>\n") };
  });
  await signInAs(page, server, "admin");
  await visit(page, `${server.url}/settings/sources`);
  await button(page, "Add a Kubernetes cluster…").click();
  const dialog = page.getByRole("dialog");
  const kubeconfig = dialog.getByRole("textbox", { name: "Kubeconfig" });
  await kubeconfig.fill(cluster.kubeconfig.replace('"token"', '"exec"'));
  await dialog.getByLabel("Namespaces").fill("shop");
  await dialog.getByLabel("Dashboard address").fill("https://k8s.example.com/{kind}s/{namespace}/{name}");
  await button(dialog, "Add").click();
  await expect(dialog).toContainText("runs no command for a kubeconfig");
  await expectAccessible(page);
  await kubeconfig.fill(cluster.kubeconfig);
  await button(dialog, "Add").click();
  await page.getByRole("link", { name: "CronJobs" }).click();
  await expect(page.getByText("The CronJob is suspended.")).toBeVisible();
  const sync = syncOf(server, page.url().split("/").at(-1)!);
  await sync();

  const period = `${new Date(slot).toISOString().slice(0, 16)}+00:00`;
  await visit(page, decisionUrl(server, "shop/invoices", period));
  const evidence = page.getByRole("region", { name: "What Kubernetes shows" });
  await expect(evidence).toContainText(/BackoffLimitExceeded.*Error.*main.*Exit code 1.*Earlier attempts/);
  await expect(evidence).toContainText(`kubectl describe --namespace=shop job/${job} pod/${pod}`);
  await expect(evidence.getByRole("link", { name: "Open in Kubernetes" }).first()).toHaveAttribute(
    "href",
    `https://k8s.example.com/jobs/shop/${job}`,
  );
  await expect(evidence).toContainText("Its backoffLimit is 1.");
  await button(evidence, "Show the last lines").first().click();
  await expect(evidence).toContainText("The mail server <b>timed out</b>");
  expect(await page.content()).not.toContain("own words");
  await answer(page, { not_running: "Yes", "done:run": "No" });
  await expect(evidence).toContainText("may not create Jobs in the namespace shop");
  await expectAccessible(page);

  await cluster.step("resumes are allowed", (k) => k.allowResumes());
  await sync();
  await resumeFrom(page, "run");
  await expect.poll(() => cluster.changes().length).toBe(1);
  await cluster.step("the resume has run", (k) => k.runJob(JSON.parse(cluster.changes()[0]!.body).metadata.name, 0));
  await sync();
  await page.keyboard.press("Escape");
  await expect(verdict(page)).toHaveText(/Succeeded/);
  expect(cluster.changes()).toHaveLength(1);
  cluster.keep();
});

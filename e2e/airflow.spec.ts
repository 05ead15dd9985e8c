import { NIGHTLY, airflowScenario, type AirflowScenario } from "./support/airflow-scenario";
import { button, expect, expectAccessible, signInAs, test, visit } from "./support/browser";
import { answer, resumeFrom, verdict } from "./support/browser-decision";
import { startAirflow, type RealAirflow } from "./support/real-airflow";
import { IS_REAL } from "./support/recorded-system";

let real: RealAirflow;
let it: AirflowScenario;
test.beforeAll(async () => {
  // The first real run installs Airflow.
  if (IS_REAL) test.setTimeout(1_800_000);
  if (IS_REAL) real = await startAirflow();
  it = await airflowScenario("diamond", real, { pages: true });
});
test.afterAll(async () => {
  await it?.close();
  await real?.stop();
});

test("a diamond DAG fails in one branch and is resumed, and each task's effect happens once", async ({ page }) => {
  const { server, system, settings } = it;
  const before = await it.begin(async () => {
    real.failing("load_a");
    await real.setDags({ nightly: NIGHTLY });
    await real.ended();
    real.failing();
    return real.effects();
  });
  expect(before).toEqual(["extract", "load_b"]);

  await signInAs(page, server, "admin");
  await visit(page, `${server.url}/settings/sources`);
  await button(page, "Add an Airflow…").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Address", { exact: true }).fill(settings.url);
  await dialog.getByLabel("User name", { exact: true }).fill(settings.username);
  await dialog.getByLabel("Password", { exact: true }).fill("wrong");
  await button(dialog, "Add").click();
  await expect(dialog).toContainText("Airflow refused the user name or password");
  await dialog.getByLabel("Password", { exact: true }).fill(settings.password);
  await button(dialog, "Add").click();
  await expect(page.getByRole("link", { name: "DAGs" })).toBeVisible();
  await it.sync();

  const stop = await it.periodWithRun("nightly");
  await visit(page, `${server.url}/decision?${new URLSearchParams(stop.key)}`);
  await expect(verdict(page)).toContainText("Failed, may have written");
  const evidence = page.getByRole("region", { name: "What Airflow shows" });
  await expect(evidence.getByRole("link", { name: "load_a" })).toHaveAttribute(
    "href",
    /\/dags\/nightly\/runs\/scheduled__[^/]+\/tasks\/load_a$/,
  );
  await button(evidence, "Show the last lines").click();
  await expect(evidence).toContainText("ConnectionError: The warehouse refused load_a");
  await expectAccessible(page);

  await answer(page, { not_running: "Yes", "done:extract": "Yes", "done:load_a": "No", "done:load_b": "Yes" });
  await resumeFrom(page, "load_a");
  await expect.poll(() => system.changes().length).toBe(1);
  const effects = await it.after("the resume has ended", async () => {
    await real.reaches({ report: "success" });
    await real.ended();
    return real.effects();
  });
  expect(effects).toEqual(["extract", "load_a", "load_b", "report"]);
  await expect(verdict(page)).toContainText("Succeeded");
  expect(system.changes().map(({ body }) => JSON.parse(body).task_ids)).toEqual([
    [
      ["load_a", -1],
      ["report", -1],
    ],
  ]);
  system.keep();
});

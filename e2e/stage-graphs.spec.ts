import type { Locator, Page } from "@playwright/test";
import { actorOf, linkJob } from "@/lib/connectors/framework/link-job";
import { findOrAddSource } from "@/lib/connectors/framework/manage-sources";
import { wireLayers } from "@/lib/entry/server/wire-layers";
import { SYSTEM } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";
import { button, expect, expectAccessible, serverForThisFile, signInAs, visit } from "./support/browser";
import { checklistItem, decisionUrl, PERIOD, report, verdict } from "./support/browser-decision";
import { test } from "./support/browser-host";

const server = serverForThisFile();
test.beforeEach(({ page }) => signInAs(page, server, "responder"));

const DIAMOND = [
  { name: "extract", kind: "input" },
  { name: "orders", kind: "save" },
  { name: "refunds", kind: "save", needs: ["extract"] },
  { name: "announce", kind: "external", needs: ["orders", "refunds"] },
];

const define = (job: string, body: object) => server.ok("PUT", `/jobs/${job}`, { body });
const stagesOf = async (job: string) => (await server.ok("GET", `/jobs/${job}`)).stages;
const boxes = (within: Page | Locator) => within.getByRole("group", { name: "Stage graph" }).getByRole("listitem");
const stagesCard = (page: Page) => page.getByRole("region", { name: "Stages" });

test("a diamond fails in one branch, and its resume reuses the other", async ({ page, newHost }) => {
  const host = await newHost(server);
  const stages = DIAMOND.map((stage) => ({
    ...stage,
    run: [
      `test ! -e ${stage.name}.broken`,
      ...(stage.kind === "input" ? [] : [`echo ${stage.name} >> written`]),
      ...(stage.kind === "external" ? ["resumegate effect confirmed"] : []),
    ].join(" && "),
  }));
  host.write("resumegate.yaml", JSON.stringify({ jobs: { diamond: { resume: { via: "agent" }, stages } } }));
  await define("diamond", { stages: DIAMOND, resume: { via: "agent" } });
  // The branch that is listed first fails, so "all after it" would repeat the other.
  host.write("orders.broken", "");
  expect(await host.sh(`resumegate run diamond --period ${PERIOD}; code=$?; rm orders.broken; exit $code`)).toBe(2);
  host.startAgent();

  await visit(page, decisionUrl(server, "diamond"));
  await expect(boxes(page)).toHaveText([
    /^extract Finished/,
    /^orders (Failed|Outcome unknown) Needs extract/,
    /^refunds Finished Needs extract/,
    /^announce Not started Needs orders, refunds/,
  ]);
  await expect(stagesCard(page).locator("[data-edge]")).toHaveCount(4);

  await answerAll(page, { "done:orders": "No", "done:announce": "No" });
  const resume = button(page, "Resume from orders");
  await expect(resume).toHaveAccessibleDescription(/The resume runs orders, announce\. The other 2 stages do not run/);
  await expect(boxes(page)).toHaveText([/Reused/, /Will run/, /Reused/, /Will run/]);
  await expectAccessible(page);

  await resume.click();
  const dialog = page.getByRole("dialog");
  await expect(boxes(dialog)).toHaveText([/Reused/, /Will run and save/, /Reused/, /Will run and send/]);
  await expect(dialog.getByLabel("Reason")).toHaveValue(/Still to run: orders, announce/);
  await expectAccessible(page);
  await button(dialog, "Request resume from orders").click();
  await expect(verdict(page)).toHaveText(/^(Succeeded|Done)/);
  expect(host.read("written")).toBe("refunds\norders\nannounce\n");
  await button(dialog, "Close").first().click();
  await expect(boxes(page)).toHaveText([/Reused/, /Finished/, /Reused/, /Finished/]);
});

/** Answers each question as it opens: Yes, unless another answer is given. */
async function answerAll(page: Page, given: Record<string, string>): Promise<void> {
  const open = page.locator("[data-item]:has(h3 [aria-expanded=true])");
  while (await open.count()) {
    const item = (await open.getAttribute("data-item"))!;
    await button(checklistItem(page, item), given[item] ?? "Yes").click();
    await expect(checklistItem(page, item).locator("h3 [aria-expanded=true]")).toBeHidden();
  }
}

test("a resume of two branches names its stages, wherever “from” would not say what runs", async ({ page }) => {
  await define("both", { stages: DIAMOND, resume: { via: "by_hand" } });
  const stageStates = { extract: "succeeded", orders: "failed", refunds: "failed", announce: "skipped" };
  await report(server, "both", { status: "failed", stageStates });
  await visit(page, decisionUrl(server, "both"));
  await expect(page.getByText(/^Other stages that failed .*: refunds/)).toBeVisible();

  await answerAll(page, { "done:orders": "No", "done:refunds": "No", "done:announce": "No" });
  await button(page, "Resume from extract").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Start at").selectOption("orders (runs 3 stages)");
  await expect(boxes(dialog)).toHaveText([/Reused/, /Will run/, /Will run/, /Will run/]);
  await button(dialog, "Request resume of 3 stages").click();
  await expect(dialog.getByText("Run only these stages:").locator("+ ul > li")).toHaveText([
    "orders",
    "refunds",
    "announce",
  ]);
  await button(dialog, "Close").first().click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(/^A resume of orders, refunds, announce is waiting/);
  await visit(page, `${server.url}/timeline`);
  await button(page, /^both/).click();
  await expect(page.getByText(/requested a resume of orders, refunds, announce at/)).toBeVisible();
});

test("a wide fan is drawn small, described in one go and answered in one go, on a phone", async ({ page }) => {
  const group = (name: string, count: number) =>
    Array.from({ length: count }, (_, at) => ({ name: `${name}.table_${at}`, kind: "save", needs: ["start"] }));
  const fan = [...group("check_freshness", 60), ...group("load_warehouse", 12)];
  const end = { name: "publish", kind: "save", needs: fan.map(({ name }) => name) };
  const body = { stages: [{ name: "start", kind: "input" }, ...fan, end] };
  await server.ok("PUT", "/jobs/fan", { body, token: await server.jobToken() });
  const states = Object.fromEntries(fan.map(({ name }) => [name, "succeeded"]));
  const stageStates = { ...states, start: "succeeded", "load_warehouse.table_7": "failed", publish: "skipped" };
  await report(server, "fan", { status: "failed", stageStates });
  await page.setViewportSize({ width: 375, height: 740 });

  await visit(page, `${server.url}/jobs/fan`);
  await button(stagesCard(page), "Say what the stages do…").click();
  await page.getByLabel("Name contains").fill("check_");
  await page.getByLabel("Select all 60 stages").check();
  await page.getByLabel("Set the 60 selected stages to").selectOption("input");
  await expectAccessible(page);
  await button(page, "Save 60 changes").click();
  await expect(stagesCard(page).getByText("Reads input 61")).toBeVisible();
  expect((await stagesOf("fan")).at(-1)).toEqual(end);

  await visit(page, decisionUrl(server, "fan"));
  await expect(boxes(page)).toHaveText([/^start/, /and 68 more Finished/, /table_7/, /^publish/]);
  await expect(checklistItem(page, "done:load_warehouse.table_7")).toBeVisible();
  await expect(checklistItem(page, "done:load_warehouse.table_3")).toBeHidden();
  await expectAccessible(page);
  await button(page, "Answer for several stages…").click();
  await page.getByLabel("Show").selectOption("Finished");
  await page.getByLabel("Select all 11 stages").check();
  await page.getByLabel("Answer for the selected stages").selectOption("yes");
  await button(page, "Answer for 11 stages").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(page.getByText(/^11 of \d+ answered/)).toBeVisible();

  await answerAll(page, { "done:load_warehouse.table_7": "No", "done:publish": "No" });
  await expect(button(page, "Resume from load_warehouse.table_7")).toBeEnabled();
});

test("a stop of a source's job leads to saying what its stages do, which spares its questions", async ({ page }) => {
  wireLayers();
  await openDatabase({ dataDir: server.dataDir, databaseUrl: server.environment.DATABASE_URL });
  const stages = DIAMOND.map((stage) => ({ ...stage, kind: "save" as const }));
  await write(async (tx) => {
    const { source } = await findOrAddSource(tx, SYSTEM, { kind: "airflow", name: "Nightly" }, new Date());
    await linkJob(
      tx,
      source,
      { key: "dag", name: "dag", way: "airflow", definition: { stages } },
      actorOf(source),
      new Date(),
    );
  }).finally(closeDatabase);
  await server.ok("POST", "/jobs/dag/confirm", { body: {} });
  const stageStates = { extract: "succeeded", orders: "failed", refunds: "succeeded", announce: "skipped" };
  await report(server, "dag", { status: "failed", stageStates });

  await visit(page, decisionUrl(server, "dag"));
  const asked = page.locator("[data-item^='done:']");
  await expect(asked).toHaveText([/extract/, /orders/, /refunds/]);
  await button(page, "Say what the stages do…").click();
  await page.getByLabel("What extract does").selectOption("input");
  await page.getByLabel("What refunds does").selectOption("same_result");
  await button(page, "Save 2 changes").click();
  await expect(asked).toHaveText([/orders/]);

  await visit(page, `${server.url}/jobs/dag?tab=settings`);
  const refunds = page.getByRole("group", { name: "refunds", exact: true });
  await expect(refunds.getByLabel("Safe to repeat?")).toHaveValue("same_result");
  await expect(page.getByLabel("Stage name")).toHaveCount(0);
  await expectAccessible(page);
});

test("one answer for several stages is stored whole or not at all", async () => {
  await define("together", { stages: DIAMOND });
  await report(server, "together", { status: "failed", stageStates: { extract: "succeeded", orders: "failed" } });
  const key = { job: "together", period: PERIOD };
  const read = () => server.ok("GET", "/decision", { query: key });
  const { version } = await read();
  const { token } = await server.person("responder");
  await server.ok("POST", "/answers", { body: { ...key, version, item: "done:refunds", answer: "yes" }, token });

  const also = [{ item: "done:refunds", expect: null }];
  const body = { ...key, version, item: "done:orders", answer: "no", also };
  expect((await server.api("POST", "/answers", { body })).json.code).toBe("out_of_date");
  expect((await read()).checklist).toContainEqual(expect.objectContaining({ item: "done:orders", answer: null }));
});

test("the form keeps what each stage needs through a rename, a move and a removal", async ({ page }) => {
  await define("edited", { stages: DIAMOND });
  await visit(page, `${server.url}/jobs/edited?tab=settings`);
  const row = (number: number) => page.getByRole("group", { name: `Stage ${number}`, exact: true });
  await row(2).getByLabel("Stage name").fill("");
  await row(2).getByLabel("Stage name").pressSequentially("refunds_eu");
  await button(row(3), "Move up").click();
  await button(page, "Add a stage").click();
  await row(5).getByLabel("Stage name").fill("archive");
  await button(row(5), "Needs announce").click();
  await row(5).getByLabel("refunds_eu").check();
  await row(5).getByLabel("announce").uncheck();
  await button(row(3), "Needs extract").click();
  await expect(row(3).getByRole("checkbox", { name: /^archive/ })).toBeDisabled();
  await expectAccessible(page);
  await button(row(1), "Remove the stage").click();
  await page.locator("form [type=submit]:visible").click();

  await expect
    .poll(() => stagesOf("edited"))
    .toEqual([
      { name: "refunds", kind: "save" },
      { name: "refunds_eu", kind: "save", needs: [] },
      { name: "announce", kind: "external", needs: ["refunds", "refunds_eu"] },
      { name: "archive", kind: "save", needs: ["refunds_eu"] },
    ]);
});

test("a host's change of one need is shown as that one difference", async ({ page }) => {
  await define("proposed", { stages: DIAMOND });
  const stages = DIAMOND.with(3, { ...DIAMOND[3]!, needs: ["orders"] });
  await server.ok("PUT", "/jobs/proposed", { body: { stages }, token: await server.jobToken() });
  await visit(page, `${server.url}/jobs/proposed`);
  await expect(page.getByRole("row", { name: /^Stages/ }).getByRole("cell")).toHaveText([
    /^announce \(Sends externally\) Needs refunds, orders3 other stages are the same/,
    /^announce \(Sends externally\) Needs orders3 other stages are the same/,
  ]);
});

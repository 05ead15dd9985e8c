import { actorOf, linkJob } from "@/lib/connectors/framework/link-job";
import { findOrAddSource } from "@/lib/connectors/framework/manage-sources";
import { noteFailedSync, storeSync } from "@/lib/connectors/framework/store-sync";
import type { SourceJob } from "@/lib/core/sources/connector";
import { wireLayers } from "@/lib/entry/server/wire-layers";
import { SYSTEM } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";
import {
  expectAccessible,
  button,
  expect,
  serverForThisFile,
  signInAs,
  test,
  throughDialog,
  visit,
} from "./support/browser";
import { MESSAGE_LOST, answer, decisionUrl, report, resumeFrom, verdict } from "./support/browser-decision";
import { startServer } from "./support/server";

const server = serverForThisFile();
test.beforeAll(wireLayers);
test.beforeAll(() => openDatabase({ dataDir: server.dataDir, databaseUrl: server.environment.DATABASE_URL }));
test.afterAll(() => closeDatabase());

/** A source that has been read once, with a job that saved its work and did not deliver it. */
async function undelivered(job: string, way: SourceJob["way"]) {
  const now = new Date();
  const { source } = await write((tx) => findOrAddSource(tx, SYSTEM, { kind: "hermes", name: `home of ${job}` }, now));
  await storeSync(source.id, { readAt: now }, now, (tx) =>
    linkJob(tx, source, { key: "j1", name: job, way, definition: {} }, actorOf(source), now),
  );
  await report(server, job, { status: "failed", lastStage: "save", external: "not_done" });
  return source;
}

test("a source's fault shows wherever on-call looks, and an admin removes it", async ({ page }) => {
  await signInAs(page, server, "admin");
  await visit(page, `${server.url}/settings/sources`);
  await expect(page.getByText("No source is connected")).toBeVisible();
  await expectAccessible(page);
  const { id } = await undelivered("ledger", "hermes");
  await noteFailedSync(id, "<b>The ledger is locked.</b>", new Date());

  await signInAs(page, server, "viewer");
  for (const url of [
    decisionUrl(server, "ledger"),
    ...["jobs/ledger", "health", "settings/sources"].map((path) => `${server.url}/${path}`),
  ]) {
    await visit(page, url);
    await expect(page.getByText("<b>The ledger is locked.</b>")).toBeVisible();
  }
  await expect(button(page, "Remove home of ledger")).toBeHidden();
  await signInAs(page, server, "admin");
  await visit(page, page.url());
  await expectAccessible(page);
  await throughDialog(button(page, "Remove home of ledger"));
  await expect(page.getByText("No source is connected")).toBeVisible();
});

test("a missing delivery of Hermes leads to sending by hand, and to no rerun", async ({ page }) => {
  await signInAs(page, server, "responder");
  await undelivered("digest", "hermes");
  await visit(page, decisionUrl(server, "digest"));
  await answer(page, MESSAGE_LOST);
  await expect(page.getByText("send the saved output by hand")).toBeVisible();
  await expect(button(page, /^Resume/)).toBeHidden();
  await expectAccessible(page);
  await button(page, "I did the rest by hand").click();
  const dialog = page.getByRole("dialog");
  for (const name of ["reason", "reference"]) await dialog.locator(`[name=${name}]`).fill("Posted in the chat");
  await dialog.locator("[type=submit]").click();
  await expect(verdict(page)).not.toHaveText(/Saved/);
  expect(await server.ok("GET", "/decision", { query: { job: "digest", period: "2026-10-02" } })).toMatchObject({
    reason: "by_hand",
  });
});

test("a resume by hand says what to do and what counts as done, and shows no command", async ({ page }) => {
  await signInAs(page, server, "responder");
  await undelivered("branching", "by_hand");
  await visit(page, decisionUrl(server, "branching"));
  await answer(page, MESSAGE_LOST);
  await resumeFrom(page, "notify");
  await expect(page.getByRole("dialog")).toContainText(/start the job yourself.*the job's source reports the next run/);
  await expect(page.getByText("resumegate resume")).toHaveCount(0);
  await expectAccessible(page);
  await report(server, "branching", { runId: "second", status: "succeeded", lastStage: "notify" });
  await expect(page.getByRole("dialog")).toContainText("New run ended");
});

test("the Hermes command names the public address, or else the one that the browser came by", async ({ page }) => {
  await signInAs(page, server, "viewer");
  await visit(page, `${server.url}/settings/sources`);
  await expect(page.getByText(`RESUMEGATE_URL=${server.url} RESUMEGATE_TOKEN`)).toBeVisible();

  const proxied = await startServer({ pages: true, env: { RESUMEGATE_URL: "http://gate.invalid/" } });
  try {
    await signInAs(page, proxied, "viewer");
    await visit(page, `${proxied.url}/settings/sources`);
    await expect(page.getByText("RESUMEGATE_URL=http://gate.invalid RESUMEGATE_TOKEN")).toBeVisible();
  } finally {
    await proxied.stop();
  }
});

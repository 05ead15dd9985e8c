import type { Page } from "@playwright/test";
import { expectAccessible, button, expect, serverForThisFile, signInAs, visit } from "./support/browser";
import { decisionUrl, PERIOD, report } from "./support/browser-decision";
import { test } from "./support/browser-host";

const server = serverForThisFile();
const outputOf = (page: Page) => page.getByRole("region", { name: "Output", exact: true });

test("a record's log stands under the headline, last lines first, without colour codes", async ({ page }) => {
  await signInAs(page, server, "responder");
  const rows = Array.from({ length: 40 }, (_, at) => `row ${at} copied`);
  const log = [...rows, "\u001b[31mERROR\u001b[0m: the disk is full"].join("\n");
  await report(server, "logged", { status: "failed", exitCode: 28, host: "db-1", log });
  await visit(page, decisionUrl(server, "logged"));

  const output = outputOf(page);
  await expect(output).toContainText("Exit code 28on db-1");
  await expect(output.locator("pre")).toHaveText(/^row 33 copied[^]*\nERROR: the disk is full$/);
  await expect(output.locator("pre")).toBeInViewport({ ratio: 1 });
  await button(output, "Show all of the output").click();
  await expect(output.locator("pre")).toContainText("row 0 copied");
  await expectAccessible(page);
});

test("the output is fetched through the agent, masked, and kept from viewers", async ({ page, newHost }) => {
  await signInAs(page, server, "responder", "Rin");
  const host = await newHost(server);
  host.write("dump.sh", "#!/bin/sh\necho 'no route to the vault, password=hunter2' >&2\nexit 3\n");
  expect(await host.sh(`resumegate run --job dump --period ${PERIOD} -- ./dump.sh`)).toBe(3);
  await visit(page, decisionUrl(server, "dump"));

  const output = outputOf(page);
  await expect(output).toContainText("No agent is online to fetch the output.");
  await expectAccessible(page);
  await host.sh(`${await output.locator("pre").innerText()} > printed`);
  expect(host.read("printed")).toContain("no route to the vault");

  host.startAgent();
  await button(output, "Show the output").click();
  await expect(output.locator("pre")).toContainText("no route to the vault, password=[masked]");
  await expect(page.getByText("Rin asked for the output")).toBeVisible();

  await page.context().clearCookies();
  await signInAs(page, server, "viewer");
  await visit(page, decisionUrl(server, "dump"));
  await expect(output).toContainText("You need the Responder role or higher");
  expect(await page.content()).not.toContain("no route to the vault");
});

test("the page says that it waits, that the agent sent nothing, and that the host has none", async ({ page }) => {
  await signInAs(page, server, "responder");
  const job = "elsewhere";
  await report(server, job, { status: "failed" });
  const poll = () =>
    server.ok("POST", "/orders/wait", { body: { agent: "db-host", jobs: [job], probes: true, waitSeconds: 0 } });
  async function reply(output?: object) {
    const [{ period, version, round }] = (await poll()).probes;
    await server.ok("POST", "/probes", {
      body: { job, period, version, round, agent: "db-host", findings: [], output },
    });
  }
  await poll();
  await visit(page, decisionUrl(server, job));

  const status = outputOf(page).getByRole("status");
  await button(page, "Show the output").click();
  await expect(status).toHaveText("Waiting for db-host to send the output.");
  await reply();
  await expect(status).toContainText("db-host responded, but did not send the output.");
  await button(page, "Fetch it again").click();
  await expect(status).toContainText("Waiting");
  await reply({ runId: "first", text: null });
  await expect(status).toContainText("db-host has no output for this run.");
  await expectAccessible(page);
});

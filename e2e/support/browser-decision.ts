import type { Locator, Page } from "@playwright/test";
import { button, expect } from "./browser";
import type { TestServer } from "./server";

export const PERIOD = "2026-10-02";

type Answers = Record<string, string>;

/** The worked example's answers where the message never arrived. */
export const MESSAGE_LOST: Answers = {
  not_running: "Yes",
  "done:save": "Yes",
  "done:notify": "No",
  resend_allowed: "Yes",
};

export function decisionUrl(site: { url: string }, job: string, period = PERIOD): string {
  return `${site.url}/decision?${new URLSearchParams({ job, period })}`;
}

export function report(server: TestServer, job: string, record: object): Promise<unknown> {
  return server.ok("POST", "/records", { body: { job, period: PERIOD, runId: "first", ...record } });
}

/** Defines a job, and reports a run that saved its file and then timed out. Gives the address of its decision. */
export async function savedNotNotified(server: TestServer, job: string, definition: object = {}): Promise<string> {
  await server.ok("PUT", `/jobs/${encodeURIComponent(job)}`, { body: definition });
  await report(server, job, {
    status: "failed",
    lastStage: "save",
    artifact: { location: `reports/${PERIOD}.csv`, period: PERIOD, check: "passed" },
    external: "unknown",
    reason: "notify timed out after 30 s",
  });
  return decisionUrl(server, job);
}

/** Plays the job's agent: it comes online, and gives the function that answers the open request with findings. */
export async function agentFor(server: TestServer, job: string) {
  const ask = () =>
    server.ok("POST", "/orders/wait", { body: { agent: "db-host", jobs: [job], probes: true, waitSeconds: 0 } });
  await ask();
  return async (...findings: object[]) => {
    const [{ period, version, round }] = (await ask()).probes;
    await server.ok("POST", "/probes", { body: { job, period, version, round, agent: "db-host", findings } });
  };
}

export function checklistItem(page: Page, item: string): Locator {
  return page.locator(`[data-item="${item}"]`);
}

/** One click for each answer: the next question opens by itself. */
export async function answer(page: Page, answers: Answers): Promise<void> {
  for (const [item, word] of Object.entries(answers)) {
    await button(checklistItem(page, item), word).click();
    await expect(checklistItem(page, item).locator("[aria-expanded=false]")).toBeVisible();
  }
}

export function verdict(page: Page): Locator {
  return page.getByTestId("verdict").locator("[data-tone]");
}

export async function resumeFrom(page: Page, stage: string): Promise<void> {
  await button(page, `Resume from ${stage}`).click();
  await button(page, `Request resume from ${stage}`).click();
  await expect(page.getByRole("dialog").getByText(/^Requested by/)).toBeVisible();
}

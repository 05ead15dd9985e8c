import type { DecisionView, Page, PeriodRow } from "@/lib/protocol/periods";
import type { ServerClient } from "@/lib/runner/server/server-client";
import { pause } from "@/lib/runner/system/pause";

const LOOK_EVERY_MS = 100;
const PATIENCE_MS = 60_000;

/** So that the first decision page opens with its findings. If they are slow, the page says that it waits for them. */
export async function waitForFindings(admin: ServerClient, signal: AbortSignal): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  for (const { job, period } of (await admin.callOnce<Page<PeriodRow>>("GET", "/periods")).items) {
    const decision = `/decision?${new URLSearchParams({ job, period })}`;
    while ((await admin.callOnce<DecisionView>("GET", decision)).probes.waiting) {
      if (signal.aborted || performance.now() > deadline) return;
      await pause(LOOK_EVERY_MS, signal);
    }
  }
}

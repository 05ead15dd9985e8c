import { setTimeout as sleep } from "node:timers/promises";
import { Problem } from "@/lib/base/errors";
import { sourceView } from "@/lib/core/sources/read-sources";
import { requireRole, type Actor } from "@/lib/platform/access/actor";
import type { SourceView } from "@/lib/protocol/sources";
import { readAgainBy, underLease } from "./poll-lease";
import { findN8n } from "./settings";
import { syncN8n } from "./sync-n8n";

const PATIENCE_MS = 30_000;
const ASK_EVERY_MS = 200;

/** A reading that is under way may have begun too early, so it waits for that one and makes its own. */
export async function syncNow(actor: Actor, id: string, stopping: AbortSignal): Promise<SourceView> {
  requireRole(actor, "responder");
  await findN8n(id);
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline && !stopping.aborted;) {
    await readAgainBy(id, new Date());
    if (await underLease(id, new Date(), () => syncN8n(id, stopping))) return sourceView(await findN8n(id), new Date());
    await sleep(ASK_EVERY_MS);
  }
  throw new Problem("conflict", "This n8n is being read already. Look again in a moment.");
}

import { announce } from "@/lib/platform/database/changes";
import type { Tx } from "@/lib/platform/database/driver";
import { insertRows } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { AuditAction } from "@/lib/protocol/audit";

export interface AuditEntry {
  actor: Actor;
  action: AuditAction;
  at: Date;
  job?: string;
  period?: string;
  detail?: Record<string, unknown>;
}

/** Takes the change's own transaction, so that neither is ever stored without the other. */
export async function audit(tx: Tx, ...entries: AuditEntry[]): Promise<void> {
  const rows = entries.map(({ actor, action, at, job, period, detail }) => ({
    at,
    action,
    actorKind: actor.kind,
    actorId: actor.id,
    actorName: actor.name,
    tokenId: (actor.kind === "person" && actor.tokenId) || null,
    job: job ?? null,
    period: period ?? null,
    detail: JSON.stringify(detail ?? {}),
  }));
  await insertRows(tx, "AuditEntry", rows);
  for (const { job } of entries) if (job) announce("job", job);
}

import type { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { findOrAddSource } from "@/lib/connectors/framework/manage-sources";
import { storePart, storeSync, noteFailedSync } from "@/lib/connectors/framework/store-sync";
import { agentOnline } from "@/lib/core/jobs/job";
import { lockJobsOf } from "@/lib/core/sources/lock-source";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { announce } from "@/lib/platform/database/changes";
import { write } from "@/lib/platform/database/database";
import type { Source, Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { HermesOrder, HermesSync, SyncReceipt, faultInput } from "@/lib/protocol/hermes/sync-schema";
import { storeProfile } from "./store-profile";

/** A sync makes jobs whose names nobody knows beforehand, so a token that lists its jobs cannot do it. */
function requireSyncAccess(actor: Actor): void {
  if (actor.kind !== "job") return requireRole(actor, "responder");
  if (actor.jobs) throw new Problem("forbidden", sourceError("hermesToken"));
}

/** A sync that watches is its jobs' agent. It is told of their orders, and has to claim each before it acts. */
async function ordersForAgent(tx: Tx, source: Source, agentName: string, now: Date): Promise<HermesOrder[]> {
  const jobs = (await lockJobsOf(tx, source)).filter(({ sourceWay }) => sourceWay === "hermes");
  await tx.job.updateMany({
    where: { sourceId: source.id, sourceWay: "hermes" },
    data: { agentName, agentSeenAt: now },
  });
  for (const job of jobs) if (!agentOnline(job, now)) announce("job", job.name);
  const orders = await tx.order.findMany({
    where: { status: "issued", via: "hermes", period: { job: { sourceId: source.id } } },
    select: { id: true, period: { select: { name: true, job: { select: { name: true, sourceKey: true } } } } },
    orderBy: { issuedAt: "asc" },
  });
  return orders.map(({ id, period: { name, job } }) => ({
    id,
    job: job.name,
    period: name,
    hermesJobId: job.sourceKey ?? "",
  }));
}

export async function syncProfile(actor: Actor, sync: HermesSync, now: Date): Promise<SyncReceipt> {
  requireSyncAccess(actor);
  return write(async (tx) => {
    const { id } = (await findOrAddSource(tx, actor, { kind: "hermes", name: sync.source }, now)).source;
    // Only the last part shows that an attempt which has not come is not there.
    if (sync.more)
      return { ...(await storePart(id, (tx, source) => storeProfile({ tx, actor, source, sync, now }))), orders: [] };

    const reading = { readAt: new Date(sync.readAt), fault: sync.faults.join(" ") || null };
    return storeSync(id, reading, now, async (tx, source) => ({
      ...(await storeProfile({ tx, actor, source, sync, now })),
      orders: sync.watching ? await ordersForAgent(tx, source, sync.host, now) : [],
    }));
  });
}

/** The host could not read a profile. Its jobs stay as they were last seen. */
export async function reportFault(
  actor: Actor,
  { source: name, fault, ifKnown }: z.infer<typeof faultInput>,
  now: Date,
): Promise<{ noted: boolean }> {
  requireSyncAccess(actor);
  return write(async (tx) => {
    const source = ifKnown
      ? await tx.source.findFirst({ where: { kind: "hermes", name, removedAt: null } })
      : (await findOrAddSource(tx, actor, { kind: "hermes", name }, now)).source;
    if (source) await noteFailedSync(source.id, fault, now);
    return { noted: source !== null };
  });
}

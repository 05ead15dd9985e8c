import { findOrAddSource } from "@/lib/connectors/framework/save-source";
import { storeSync } from "@/lib/connectors/framework/store-sync";
import { agentOnline } from "@/lib/core/jobs/job";
import { lockJobsOf, lockSource } from "@/lib/core/sources/lock-source";
import type { Actor } from "@/lib/platform/access/actor";
import { announce } from "@/lib/platform/database/changes";
import { write } from "@/lib/platform/database/database";
import type { Source, Tx } from "@/lib/platform/database/driver";
import type { HermesOrder, HermesSync, SyncReceipt } from "@/lib/protocol/hermes/views";
import { storeProfile } from "./store-profile";
import { requireSyncAccess } from "./sync-access";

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
      return { ...(await storeProfile({ tx, actor, source: await lockSource(tx, id), sync, now })), orders: [] };

    const reading = { readAt: new Date(sync.readAt), fault: sync.faults.join(" ") || null };
    return storeSync(id, reading, now, async (tx, { source }) => ({
      ...(await storeProfile({ tx, actor, source, sync, now })),
      orders: sync.watching ? await ordersForAgent(tx, source, sync.host, now) : [],
    }));
  });
}

import type { Actor } from "@/lib/access/actor";
import { announce } from "@/lib/changes";
import { write } from "@/lib/db/database";
import type { Source, Tx } from "@/lib/db/driver";
import { agentOnline } from "@/lib/jobs/job";
import { lockJobsOf, lockSource } from "@/lib/sources/shared/lock-source";
import { findOrAddSource } from "@/lib/sources/shared/save-source";
import { storeSync } from "@/lib/sources/shared/store-sync";
import { requireSyncAccess } from "./sync-access";
import { storeProfile } from "./store-profile";
import type { HermesOrder, HermesSync, SyncReceipt } from "./views";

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

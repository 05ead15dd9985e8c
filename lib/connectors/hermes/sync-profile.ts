import type { z } from "zod";
import { chunks } from "@/lib/base/collections";
import { Problem } from "@/lib/base/errors";
import { pacer } from "@/lib/base/slices";
import { findOrAddSource } from "@/lib/connectors/framework/manage-sources";
import { storePart, storeSync, noteFailedSync } from "@/lib/connectors/framework/store-sync";
import { agentOnline } from "@/lib/core/jobs/job";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { announce } from "@/lib/platform/database/changes";
import { read, write } from "@/lib/platform/database/database";
import type { Source, Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { HermesOrder, HermesSync, SyncReceipt, faultInput } from "@/lib/protocol/hermes/sync-schema";
import { jobIdsOf, storeProfile } from "./store-profile";

/** A sync makes jobs whose names nobody knows beforehand, so a token that lists its jobs cannot do it. */
function requireSyncAccess(actor: Actor): void {
  if (actor.kind !== "job") return requireRole(actor, "responder");
  if (actor.jobs) throw new Problem("forbidden", sourceError("hermesToken"));
}

/** A sync that watches is its jobs' agent. It is told of their orders, and has to claim each before it acts. */
async function ordersForAgent(tx: Tx, source: Source, agentName: string, now: Date): Promise<HermesOrder[]> {
  const where = { sourceId: source.id, sourceWay: "hermes" };
  const jobs = await tx.job.findMany({ where, select: { name: true, agentSeenAt: true } });
  await tx.job.updateMany({ where, data: { agentName, agentSeenAt: now } });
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

const JOBS_PER_SLICE = 10;

/** A large profile is stored some jobs at a time. One that is cut off counts as no sync, and is sent again. */
export async function syncProfile(actor: Actor, sync: HermesSync, now: Date): Promise<SyncReceipt> {
  requireSyncAccess(actor);
  const named = { kind: "hermes", name: sync.source };
  const known = await read().source.findFirst({ where: { ...named, removedAt: null } });
  const slices = chunks(await jobIdsOf(known?.id ?? "", sync), JOBS_PER_SLICE);

  async function storeSlice(tx: Tx, ids: string[]): Promise<SyncReceipt> {
    const { id } = (await findOrAddSource(tx, actor, named, now)).source;
    const store = (tx: Tx, source: Source): Promise<Omit<SyncReceipt, "orders">> =>
      storeProfile({ tx, actor, source, sync, now }, ids);
    // Only the last part shows that an attempt which has not come is not there.
    if (sync.more || ids !== slices.at(-1)) return { ...(await storePart(id, store)), orders: [] };

    const reading = { readAt: new Date(sync.readAt), fault: sync.faults.join(" ") || null };
    return storeSync(id, reading, now, async (tx, source) => ({
      ...(await store(tx, source)),
      orders: sync.watching ? await ordersForAgent(tx, source, sync.host, now) : [],
    }));
  }

  const receipt: SyncReceipt = { newJobs: 0, records: 0, warnings: [], orders: [] };
  const pace = pacer();
  for (const ids of slices) {
    await pace();
    const { newJobs, records, warnings, orders } = await write((tx) => storeSlice(tx, ids));
    receipt.newJobs += newJobs;
    receipt.records += records;
    receipt.warnings.push(...warnings);
    receipt.orders = orders;
  }
  return receipt;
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

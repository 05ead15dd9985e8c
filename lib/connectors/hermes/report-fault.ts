import type { z } from "zod";
import { findOrAddSource } from "@/lib/connectors/framework/save-source";
import { noteFailedSync } from "@/lib/connectors/framework/store-sync";
import type { Actor } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import { requireSyncAccess } from "./sync-access";
import type { faultInput } from "./sync-schema";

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

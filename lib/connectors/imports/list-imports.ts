import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Import } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { ImportView } from "@/lib/protocol/imports";

const SHOWN = 10;
/** A commit takes a fraction of a second. */
const SILENCE_MS = 30_000;

function viewOf(
  { id, name, byName, status, total, done, accepted, startedAt, heardAt }: Import,
  now: Date,
): ImportView {
  const died = status === "storing" && now.getTime() - heardAt.getTime() > SILENCE_MS;
  return {
    ...{ id, name, by: byName, total, done, accepted },
    status: died ? "cut_off" : (status as ImportView["status"]),
    startedAt: startedAt.toISOString(),
  };
}

/** The latest imports, newest first, with the latest that never finished however old they are. */
export async function listImports(actor: Actor, now: Date): Promise<{ items: ImportView[] }> {
  requireRole(actor, "responder");
  const newest = { orderBy: { id: "desc" }, take: SHOWN } as const;
  const latest = await read().import.findMany(newest);
  const older = { status: { in: ["storing", "cut_off"] }, id: { lt: latest.at(-1)?.id ?? "" } };
  const unfinished = await read().import.findMany({ ...newest, where: older });
  return { items: [...latest, ...unfinished].map((row) => viewOf(row, now)) };
}

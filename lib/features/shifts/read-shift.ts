import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { identifier, instant, label } from "@/lib/base/fields";
import { otherLeadExists } from "@/lib/features/handoffs/people";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { SignedShift } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { ShiftPage, ShiftReport, Signature } from "@/lib/protocol/shifts";
import { DAY, HOUR, floorTo } from "@/lib/rules/schedule/wall-clock";
import { firstReaching, zoneNamed } from "@/lib/rules/schedule/zones";
import { gatherShift, readWindow } from "./gather-shift";

const EVENING = 18 * HOUR;

/** As on Triage, "last night" begins at 18:00 yesterday by the reader's clock. */
export function lastNightBegan(timeZone: string, now: Date): string {
  const zone = zoneNamed(timeZone);
  const today = floorTo(now.getTime() + zone(now.getTime()).offset, DAY);
  return new Date(firstReaching(zone, today - DAY + EVENING)).toISOString();
}

const MOST_SIGNED = 30;

export const shiftQuery = z.object({
  /** A signed report's. */
  id: identifier.optional(),
  from: instant.optional(),
  to: instant.optional(),
  timeZone: label(100).default("UTC"),
});

type Query = z.infer<typeof shiftQuery>;

function signatureOf(row: Omit<SignedShift, "report">): Signature {
  return {
    id: row.id,
    from: row.fromAt.toISOString(),
    to: row.toAt.toISOString(),
    by: { id: row.byId, name: row.byName },
    at: row.signedAt.toISOString(),
    note: row.note,
    selfSigned: row.selfSigned,
  };
}

export function signedReport(row: SignedShift): ShiftReport {
  return { ...(JSON.parse(row.report) as ShiftReport), signature: signatureOf(row) };
}

/** A window that has been signed gives what was signed, whatever has happened since. */
export async function readShift(actor: Actor, { id, from, to, timeZone }: Query, now: Date): Promise<ShiftReport> {
  requireRole(actor, "viewer");
  zoneNamed(timeZone);
  if (id) {
    const row = await read().signedShift.findUnique({ where: { id } });
    if (!row) throw new Problem("not_found", "There is no such signed shift report.");
    return signedReport(row);
  }
  const window = readWindow({ from: from ?? lastNightBegan(timeZone, to ? new Date(to) : now), to }, now);
  const signed = await read().signedShift.findFirst({ where: { fromAt: window.from, toAt: window.to } });
  return signed ? signedReport(signed) : gatherShift(window, now);
}

export async function readShiftPage(actor: Actor, query: Query, now: Date): Promise<ShiftPage> {
  const report = await readShift(actor, query, now);
  const signed = await read().signedShift.findMany({
    omit: { report: true },
    orderBy: { toAt: "desc" },
    take: MOST_SIGNED,
  });
  return { report, signed: signed.map(signatureOf), otherLeadExists: await otherLeadExists(actor) };
}

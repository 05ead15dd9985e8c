import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { identifier, instant, label, optional, tagKey } from "@/lib/base/fields";
import { readTagScope, tagFilter } from "@/lib/core/periods/tag-scope";
import { otherLeadExists } from "@/lib/features/handoffs/people";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { SignedShift } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { ShiftPage, ShiftReport, Signature } from "@/lib/protocol/shifts";
import { DAY, HOUR, floorTo } from "@/lib/rules/schedule/wall-clock";
import { firstReaching, zoneNamed } from "@/lib/rules/schedule/zones";
import { gatherShift, readWindow, shiftKey, shiftProblem } from "./gather-shift";
import type { Window } from "./timeline/find-periods";

const EVENING = 18 * HOUR;

/** As on Triage, "last night" begins at 18:00 yesterday by the reader's clock. */
export function lastNightBegan(timeZone: string, now: Date): string {
  const zone = zoneNamed(timeZone);
  const today = floorTo(now.getTime() + zone(now.getTime()).offset, DAY);
  return new Date(firstReaching(zone, today - DAY + EVENING)).toISOString();
}

export const windowQuery = z.object({
  from: optional(instant),
  to: optional(instant),
  tag: tagFilter,
  timeZone: label(100).default("UTC"),
});

/** Last night, unless the query names a window. */
export function askedWindow({ from, to, timeZone }: z.infer<typeof windowQuery>, now: Date): Window {
  zoneNamed(timeZone);
  const end = new Date(Math.min(now.getTime(), to ? Date.parse(to) : Infinity));
  return readWindow({ from: from ?? lastNightBegan(timeZone, end), to }, now);
}

const MOST_SIGNED = 30;

export const shiftQuery = windowQuery.extend({
  /** A signed report's. */
  id: identifier.optional(),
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

/** A window that has been signed with this tag gives what was signed, whatever has happened since. */
export async function readShift(actor: Actor, query: Query, now: Date): Promise<ShiftReport> {
  requireRole(actor, "viewer");
  const { id, tag, timeZone } = query;
  zoneNamed(timeZone);
  if (id) {
    const row = await read().signedShift.findUnique({ where: { id } });
    if (!row) throw new Problem("not_found", shiftProblem("noSuchReport"));
    return signedReport(row);
  }
  const window = askedWindow(query, now);
  const signed = await read().signedShift.findFirst({ where: shiftKey(window, tag) });
  if (signed) return signedReport(signed);
  const scope = await readTagScope(tag, now);
  return gatherShift(window, scope, now);
}

export async function readShiftPage(actor: Actor, query: Query, now: Date): Promise<ShiftPage> {
  const report = await readShift(actor, query, now);
  const signed = await read().signedShift.findMany({
    where: { tag: tagKey(report.tag?.name ?? "") },
    omit: { report: true },
    orderBy: { toAt: "desc" },
    take: MOST_SIGNED,
  });
  return { report, signed: signed.map(signatureOf), otherLeadExists: await otherLeadExists(actor) };
}

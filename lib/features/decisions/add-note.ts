import type { z } from "zod";
import { periodKey, prose } from "@/lib/base/fields";
import { addAct } from "@/lib/core/periods/add-act";
import { changePeriod } from "@/lib/core/periods/change-period";
import { requireRole, type Actor } from "@/lib/platform/access/actor";

export const noteInput = periodKey.extend({ text: prose() });

export async function addNote(actor: Actor, input: z.infer<typeof noteInput>, now: Date): Promise<void> {
  requireRole(actor, "responder");
  await changePeriod(input, now, ({ period }) => addAct(period, actor, { kind: "note", text: input.text }, now));
}

import type { z } from "zod";
import { type Actor, requireRole } from "@/lib/access/actor";
import { periodKey, prose } from "@/lib/fields";
import { addAct } from "./add-act";
import { changePeriod } from "./change-period";

export const noteInput = periodKey.extend({ text: prose() });

export async function addNote(actor: Actor, input: z.infer<typeof noteInput>, now: Date): Promise<void> {
  requireRole(actor, "responder");
  await changePeriod(input, now, ({ period }) => addAct(period, actor, { kind: "note", text: input.text }, now));
}

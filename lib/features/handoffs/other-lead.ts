import type { Actor } from "@/lib/platform/access/actor";
import { responders } from "@/lib/platform/access/users";

/** An admin is a lead too. */
export async function otherLeadExists(actor: Actor): Promise<boolean> {
  return (await responders()).some(({ id, role }) => id !== actor.id && role !== "responder");
}

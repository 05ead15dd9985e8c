import { randomBytes } from "node:crypto";
import { z } from "zod";
import { type Actor, requireRole } from "@/lib/access/actor";
import { seal, unseal } from "@/lib/access/sealing";
import { audit } from "@/lib/audit/audit";
import { read, write } from "@/lib/db/database";
import { saveRows } from "@/lib/db/sql";
import { digest } from "@/lib/digest";
import { UUID } from "./read-ping";
import type { PingKeyView } from "./views";

export const pingKeyInput = z.strictObject({
  key: z
    .string()
    .trim()
    .regex(/^[\w-]{22,128}$/, "A ping key is 22 to 128 letters, digits, hyphens and underscores.")
    .refine((key) => !UUID.test(key), "This is a check's UUID. Give the project's ping key.")
    .refine((key) => !/^hc[rw]_/.test(key), "This is an API key. Give the project's ping key.")
    .optional(),
});

export async function readPingKey(actor: Actor, baseUrl: string): Promise<PingKeyView> {
  requireRole(actor, "responder");
  const row = await read().pingKey.findFirst();
  return { set: row !== null, key: row && unseal(row.sealed), baseUrl: `${baseUrl}/ping/` };
}

/** Takes a team's own key, or makes one. The old one stops working at once. */
export async function setPingKey(
  actor: Actor,
  input: z.infer<typeof pingKeyInput>,
  baseUrl: string,
  now: Date,
): Promise<PingKeyView> {
  requireRole(actor, "admin");
  const key = input.key ?? randomBytes(16).toString("hex");
  return write(async (tx) => {
    await saveRows(tx, "PingKey", [{ id: 1, hash: digest(key), sealed: seal(key) }]);
    await audit(tx, { actor, action: "ping.key_set", at: now });
    return readPingKey(actor, baseUrl);
  });
}

import { randomBytes } from "node:crypto";
import { z } from "zod";
import { digest } from "@/lib/base/digest";
import { requireRole, type Actor } from "@/lib/platform/access/actor";
import { seal, unseal } from "@/lib/platform/access/sealing";
import { audit } from "@/lib/platform/audit/audit";
import { read, write } from "@/lib/platform/database/database";
import { saveRows } from "@/lib/platform/database/sql";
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

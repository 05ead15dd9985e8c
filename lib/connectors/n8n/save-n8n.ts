import type { z } from "zod";
import { badInput, parseInput } from "@/lib/base/errors";
import { label } from "@/lib/base/fields";
import { changeSourceSettings, findOrAddSource } from "@/lib/connectors/framework/manage-sources";
import { readAgainBy } from "@/lib/connectors/framework/poller";
import { sourceView } from "@/lib/core/sources/read-sources";
import { requireRole } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import type { SourceView } from "@/lib/protocol/sources";
import { N8nFault, listExecutions, listWorkflows } from "./api";
import { findN8n, n8nSettings, storedSettings, type N8nSettings } from "./stored-rows";

export const n8nInput = n8nSettings.extend({ name: label(100) });
export const n8nChange = n8nSettings.partial();

async function requireReadable(settings: N8nSettings): Promise<void> {
  try {
    await listWorkflows(settings);
    await listExecutions(settings, Infinity);
  } catch (error) {
    throw error instanceof N8nFault ? badInput({ path: "", message: error.message }) : error;
  }
}

export async function addN8n(
  actor: Actor,
  { name, ...settings }: z.output<typeof n8nInput>,
  now: Date,
): Promise<SourceView> {
  requireRole(actor, "admin");
  await requireReadable(settings);
  return write(async (tx) => {
    const { source, added } = await findOrAddSource(tx, actor, { kind: "n8n", name, settings }, now);
    if (!added) throw badInput({ path: "name", message: "Another n8n has this name." });
    await tx.n8nPoll.create({ data: { id: source.id, dueAt: now, busyUntil: now } });
    return sourceView(source, now);
  });
}

export async function changeN8n(
  actor: Actor,
  id: string,
  change: z.output<typeof n8nChange>,
  now: Date,
): Promise<SourceView> {
  requireRole(actor, "admin");
  const stored = storedSettings(await findN8n(id));
  // Or a new address would be a way to read the key.
  if (change.url && change.url !== stored?.url && !change.apiKey)
    throw badInput({ path: "apiKey", message: "Enter the key again for a new address." });
  const settings = parseInput(n8nSettings, { ...stored, ...change });
  await requireReadable(settings);
  return write(async (tx) => {
    const source = await changeSourceSettings(tx, actor, id, settings, now);
    await readAgainBy(id, now);
    return sourceView(source, now);
  });
}

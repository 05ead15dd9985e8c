import { isDeepStrictEqual } from "node:util";
import { v7 as uuid } from "uuid";
import { z } from "zod";
import { badInput, fieldError } from "@/lib/base/errors";
import { label } from "@/lib/base/fields";
import { channelError } from "@/lib/i18n/en/channel-errors";
import { withPresentNames } from "@/lib/core/jobs/load-jobs";
import { requireRole } from "@/lib/platform/access/actor";
import { seal } from "@/lib/platform/access/sealing";
import { audit } from "@/lib/platform/audit/audit";
import type { Channel, Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import { channelRules, type SavedChannel, type ChannelRules } from "@/lib/protocol/channels";
import { retryNow } from "./channel-state";
import { changeChannels, findChannel, channelView } from "./read-channels";
import { CHANNEL_KINDS, transportOf } from "./registry";
import { mergeSettings, storedSettings } from "./stored-settings";
import type { Settings } from "./transport";

const name = label(100);
const settings = z.record(z.string(), z.unknown());

export const channelInput = z.strictObject({
  name,
  kind: z.enum(CHANNEL_KINDS),
  settings,
  rules: channelRules.prefault({}),
});

/** `rules` are replaced as a whole. */
export const channelChange = z.strictObject({
  name: name.optional(),
  settings: settings.optional(),
  rules: channelRules.optional(),
});

/** Faults and the audit log tell channels apart by their names. */
async function requireFreeName(tx: Tx, id: string, name: string): Promise<void> {
  if (await tx.channel.count({ where: { name, removedAt: null, id: { not: id } } })) {
    throw badInput(fieldError("name", channelError("nameTaken")));
  }
}

function withMadeSecret(channel: Channel, saved: Settings, ...known: (Settings | null | undefined)[]): SavedChannel {
  const made = typeof saved.secret === "string" && known.every((each) => each?.secret !== saved.secret);
  return { ...channelView(channel), ...(made && { secret: saved.secret as string }) };
}

export async function createChannel(
  actor: Actor,
  { name, kind, rules, settings: sent }: z.output<typeof channelInput>,
  now: Date,
): Promise<SavedChannel> {
  requireRole(actor, "admin");
  const [id, settings] = [uuid(), mergeSettings(transportOf(kind), null, sent)];
  return changeChannels(async (tx) => {
    await requireFreeName(tx, id, name);
    rules.jobs = await withPresentNames(rules.jobs);
    const channel = await tx.channel.create({
      data: { id, name, kind, sealed: seal(JSON.stringify(settings)), rules: JSON.stringify(rules), createdAt: now },
    });
    await audit(tx, { actor, action: "channel.created", at: now, detail: { channelId: id, name, kind, rules } });
    return withMadeSecret(channel, settings, sent);
  });
}

export async function changeChannel(
  actor: Actor,
  id: string,
  { name, rules, settings: sent }: z.output<typeof channelChange>,
  now: Date,
): Promise<SavedChannel> {
  requireRole(actor, "admin");
  return changeChannels(async (tx) => {
    const before = await findChannel(id);
    if (name) await requireFreeName(tx, id, name);
    if (rules) rules.jobs = await withPresentNames(rules.jobs);
    const [transport, stored] = [transportOf(before.kind), storedSettings(before)];
    const settings = sent ? mergeSettings(transport, stored, sent) : stored;
    const channel = await tx.channel.update({
      where: { id },
      data: { name, rules: rules && JSON.stringify(rules), sealed: sent && seal(JSON.stringify(settings)) },
    });
    // Their names only: leads read the audit log.
    const changedSettings = transport.fields
      .map((field) => field.name)
      .filter((field) => JSON.stringify(settings?.[field]) !== JSON.stringify(stored?.[field]));
    if (changedSettings.length > 0) {
      // That the old settings worked says nothing of the new ones.
      await tx.channelState.updateMany({ where: { id }, data: { okAt: null } });
      await retryNow(tx, id, now);
    }
    const detail = { channelId: id, name: channel.name, kind: channel.kind, rules, changedSettings };
    await audit(tx, { actor, action: "channel.changed", at: now, detail });
    return withMadeSecret(channel, settings ?? {}, sent, stored);
  });
}

/** Or a channel that is limited to a renamed job would no longer get its alerts. */
export function followRenames(): Promise<void> {
  return changeChannels(async (tx) => {
    for (const { id, rules: text } of await tx.channel.findMany({ where: { removedAt: null } })) {
      const rules = JSON.parse(text) as ChannelRules;
      const jobs = await withPresentNames(rules.jobs);
      if (!isDeepStrictEqual(jobs, rules.jobs))
        await tx.channel.update({ where: { id }, data: { rules: JSON.stringify({ ...rules, jobs }) } });
    }
  });
}

/** Its history stays, and its secrets do not. */
export async function removeChannel(actor: Actor, id: string, now: Date): Promise<void> {
  requireRole(actor, "admin");
  await changeChannels(async (tx) => {
    const { name, kind } = await findChannel(id);
    await tx.channel.update({ where: { id }, data: { removedAt: now, sealed: seal("null") } });
    await audit(tx, { actor, action: "channel.removed", at: now, detail: { channelId: id, name, kind } });
  });
}

import type { ReactNode } from "react";
import { requirePerson } from "@/app/session";
import { ChannelsScreen } from "@/components/settings/channels/channels-screen";
import { SettingsFrame } from "@/components/settings/settings-frame";
import { listChannels } from "@/lib/features/channels/read-channels";
import { fieldsByKind } from "@/lib/features/channels/registry";
import { outboxHealth } from "@/lib/features/outbox/health";
import { hasRole } from "@/lib/platform/access/actor";

export default async function ChannelsPage(): Promise<ReactNode> {
  const person = await requirePerson("/settings/channels");
  if (!hasRole(person, "admin")) return <SettingsFrame tab="channels" />;
  const [channels, health] = await Promise.all([listChannels(person), outboxHealth(new Date())]);
  return <ChannelsScreen channels={channels} fields={fieldsByKind()} health={health} />;
}

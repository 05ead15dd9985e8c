import type { ReactNode } from "react";
import { orNotFound } from "@/app/or-not-found";
import { single, type PageProps } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { HistoryScreen } from "@/components/settings/channels/history-screen";
import { SettingsFrame } from "@/components/settings/settings-frame";
import { readChannel } from "@/lib/features/channels/read-channels";
import { fieldsByKind } from "@/lib/features/channels/registry";
import { outboxHealth } from "@/lib/features/outbox/health";
import { listDeliveries } from "@/lib/features/outbox/list-deliveries";
import { hasRole } from "@/lib/platform/access/actor";

type Props = PageProps & { params: Promise<{ id: string }> };

export default async function ChannelPage({ params, searchParams }: Props): Promise<ReactNode> {
  const [{ id }, query] = await Promise.all([params, searchParams]);
  const person = await requirePerson(`/settings/channels/${id}`, query);
  if (!hasRole(person, "admin")) return <SettingsFrame tab="channels" />;
  const [channel, deliveries, health] = await orNotFound(() =>
    Promise.all([
      readChannel(person, id),
      listDeliveries(person, { channelId: id, cursor: single(query.cursor) }),
      outboxHealth(new Date()),
    ]),
  );
  return <HistoryScreen {...{ channel, deliveries, health }} fields={fieldsByKind()} />;
}

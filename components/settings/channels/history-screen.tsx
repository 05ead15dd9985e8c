"use client";

import { useTranslations } from "next-intl";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { SettingsFrame } from "@/components/settings/settings-frame";
import { LiveRefresh } from "@/components/shell/live-refresh";
import { Card } from "@/components/ui/card";
import { CursorPager } from "@/components/ui/cursor-pager";
import type { FieldsByKind } from "@/lib/features/channels/registry";
import type { ChannelView, DeliveryView } from "@/lib/protocol/channels";
import type { PartHealth } from "@/lib/protocol/health";
import type { Page } from "@/lib/protocol/periods";
import { ChannelRow } from "./channel-row";
import { DeliveryTable } from "./delivery-table";

interface Props {
  channel: ChannelView;
  fields: FieldsByKind;
  health: PartHealth[];
  deliveries: Page<DeliveryView>;
}

export function HistoryScreen({ deliveries, ...row }: Props): ReactNode {
  const t = useTranslations("channels.history");
  const [cursor, setCursor] = useQueryState("cursor", { shallow: false, history: "push", scroll: true });
  return (
    <SettingsFrame tab="channels">
      <LiveRefresh />
      <Card flush title={row.channel.name}>
        <ChannelRow alone {...row} />
      </Card>
      <Card flush title={t("title")}>
        <DeliveryTable deliveries={deliveries.items} />
      </Card>
      <CursorPager cursor={cursor} nextCursor={deliveries.nextCursor} onCursor={setCursor} />
    </SettingsFrame>
  );
}

"use client";

import { BellOff, Plus } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { SettingsFrame } from "@/components/settings/settings-frame";
import { LiveRefresh } from "@/components/shell/live";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import type { FieldsByKind, ChannelView } from "@/lib/protocol/channels";
import type { PartHealth } from "@/lib/protocol/health";
import { ChannelDialog } from "./channel-dialog";
import { ChannelRow } from "./channel-row";

interface Props {
  channels: ChannelView[];
  fields: FieldsByKind;
  health: PartHealth[];
}

export function ChannelsScreen({ channels, fields, health }: Props): ReactNode {
  const t = useTranslations("channels");
  const add = (
    <Button icon={Plus} variant="primary" className="my-1">
      {t("add.title")}
    </Button>
  );
  return (
    <SettingsFrame tab="channels" lead={t("lead")}>
      <LiveRefresh />
      <Card flush title={t("title")} aside={<ChannelDialog trigger={add} fields={fields} />}>
        {channels.length === 0 && (
          <div className="border-t border-line">
            <EmptyState icon={BellOff} tone="tone-amber" title={t("none.title")}>
              {t("none.text")}
            </EmptyState>
          </div>
        )}
        <ul>
          {channels.map((channel) => (
            <li key={channel.id}>
              <ChannelRow {...{ channel, fields, health }} />
            </li>
          ))}
        </ul>
      </Card>
    </SettingsFrame>
  );
}

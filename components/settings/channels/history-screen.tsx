"use client";

import { useTranslations } from "next-intl";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { SettingsFrame } from "@/components/settings/settings-frame";
import { LiveRefresh } from "@/components/shell/live";
import { Badge, type Tone } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { CursorPager } from "@/components/ui/pagers";
import { TableHead } from "@/components/ui/table";
import { Time, useFormatTime } from "@/components/ui/time";
import { useStatement } from "@/components/ui/use-statement";
import type { FieldsByKind, ChannelView, DeliveryView, DeliveryStatus } from "@/lib/protocol/channels";
import type { PartHealth } from "@/lib/protocol/health";
import type { Page } from "@/lib/protocol/periods";
import { ChannelRow } from "./channel-row";

const COLUMNS = ["at", "message", "status"] as const;

const TONES: Record<DeliveryStatus, Tone> = {
  waiting: "tone-blue",
  held: "tone-gray",
  retrying: "tone-amber",
  sent: "tone-green",
  failed: "tone-red",
  cancelled: "tone-gray",
};

function DeliveryRow({ delivery }: { delivery: DeliveryView }): ReactNode {
  const t = useTranslations("channels.history");
  const formatTime = useFormatTime();
  const word = useStatement();
  const { at, event, title, to, folded, status, attempts, cause, statement, nextAttemptAt } = delivery;
  const about = [t(`event.${event}`), to && t("to", { address: to }), folded && t("folded")];
  const course = [
    status === "sent" && cause && t("simplified"),
    cause && word(statement ?? cause),
    attempts > 1 && t("attempts", { count: attempts }),
  ];
  return (
    <tr className="align-top">
      <td className="whitespace-nowrap text-muted lg:w-56">
        <Time at={at} withSeconds />
      </td>
      <td className="wrap-anywhere max-lg:w-full">
        <p>{title}</p>
        <p className="text-xs text-muted">{about.filter(Boolean).join(" · ")}</p>
      </td>
      <td className="lg:w-64">
        <Badge tone={TONES[status]}>{t(`status.${status}`)}</Badge>
        <p className="mt-0.5 text-xs text-muted empty:hidden">{course.filter(Boolean).join(" · ")}</p>
        {nextAttemptAt && <p className="text-xs text-muted">{t("next", { time: formatTime(nextAttemptAt, true) })}</p>}
      </td>
    </tr>
  );
}

function DeliveryTable({ deliveries }: { deliveries: DeliveryView[] }): ReactNode {
  const t = useTranslations("channels.history");
  if (deliveries.length === 0) return <p className="border-t border-line px-4 py-6 text-sm text-muted">{t("none")}</p>;
  return (
    <table className="data-table stacked">
      <TableHead headings={COLUMNS.map((column) => t(`column.${column}`))} />
      <tbody>
        {deliveries.map((delivery) => (
          <DeliveryRow key={delivery.id} delivery={delivery} />
        ))}
      </tbody>
    </table>
  );
}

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

"use client";

import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import { useEffect, type ReactNode } from "react";
import { useLive } from "@/components/shell/live";
import { PANEL } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import { PART_STATUSES, type PartHealth } from "@/lib/protocol/health";
import { PartRow } from "./part-row";

export function HealthScreen({ parts }: { parts: PartHealth[] }): ReactNode {
  const t = useTranslations("health");
  const router = useRouter();
  const { health } = useLive();
  // Each report on the stream says that the server is there, and that the details may have changed.
  useEffect(() => {
    if (health.length > 0) router.refresh();
  }, [health, router]);

  const has = (kind: PartHealth["kind"]): boolean => parts.some((part) => part.kind === kind);
  // The channels are read with the sender, so while that is at fault an empty list proves nothing.
  const senderAtFault = parts.some(({ kind, status }) => kind === "sender" && status === "error");
  const missing = (["channel", "dead_mans_switch"] as const).filter(
    (kind) => !has(kind) && !(kind === "channel" && senderAtFault),
  );
  return (
    <div className="max-w-4xl space-y-4">
      <PageTitle>{t("title")}</PageTitle>
      <PageHeading title={t("title")} lead={t("lead")} />
      <ul className={`${PANEL} divide-y divide-line`}>
        {PART_STATUSES.flatMap((status) => parts.filter((part) => part.status === status)).map((part, index) => (
          <PartRow key={index} part={part} />
        ))}
      </ul>
      {missing.map((kind) => (
        <Notice key={kind} tone="tone-amber">
          {t(`missing.${kind}`)}
        </Notice>
      ))}
    </div>
  );
}

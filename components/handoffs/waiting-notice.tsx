"use client";

import { Forward } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { WaitingCounts } from "@/lib/protocol/handoffs";

const KINDS = ["toAccept", "sentBack", "approved", "declined", "toApprove", "toSign"] as const;

/** On the first page after signing in, for someone whom no message has reached. */
export function WaitingNotice({ counts }: { counts: WaitingCounts }): ReactNode {
  const t = useTranslations("handoffs.waiting");
  const waiting = KINDS.filter((kind) => counts[kind] > 0).map((kind) => t(kind, { count: counts[kind] }));
  if (waiting.length === 0) return null;
  const link = (
    <Link href="/handoffs" className={buttonClass()}>
      {t("open")}
    </Link>
  );
  return (
    <Notice role="status" tone="tone-blue" icon={Forward} title={t("title")} actions={link}>
      {waiting.join(" · ")}
    </Notice>
  );
}

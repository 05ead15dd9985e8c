import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Verdict } from "@/lib/decision/types";
import { lookOf } from "./state-look";

export function StateBadge({ verdict, jobConfirmed }: { verdict: Verdict; jobConfirmed: boolean }): ReactNode {
  const t = useTranslations("states.state");
  const { word, ...look } = lookOf(verdict, jobConfirmed);
  return <Badge {...look}>{t(word)}</Badge>;
}

import { CirclePause } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Verdict } from "@/lib/rules/decision/types";
import { StateBadge } from "./state-badge";

interface Props {
  paused: boolean;
  confirmed: boolean;
  latest: Verdict | null;
}

/** A job at a glance. A paused job never shows its last green. */
export function JobBadge({ paused, confirmed, latest }: Props): ReactNode {
  const t = useTranslations("states");
  if (paused) return <Badge icon={CirclePause}>{t("state.paused")}</Badge>;
  return latest ? <StateBadge verdict={latest} jobConfirmed={confirmed} /> : <Badge hollow>{t("noRunsYet")}</Badge>;
}

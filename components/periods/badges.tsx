import { CirclePause, Check, CircleHelp, Minus } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { useTranslator } from "@/components/ui/preferences-context";
import type { EffectState } from "@/lib/rules/decision/report";
import type { Verdict } from "@/lib/rules/decision/types";
import { lookOf, useLookWord } from "./state-look";

export function StateBadge({ verdict, jobConfirmed }: { verdict: Verdict; jobConfirmed: boolean }): ReactNode {
  const lookWord = useLookWord();
  const { word, ...look } = lookOf(verdict, jobConfirmed);
  return <Badge {...look}>{lookWord(word)}</Badge>;
}

interface JobBadgeProps {
  paused: boolean;
  confirmed: boolean;
  latest: Verdict | null;
}

/** A job at a glance. A paused job never shows its last green. */
export function JobBadge({ paused, confirmed, latest }: JobBadgeProps): ReactNode {
  const t = useTranslator();
  if (paused) return <Badge icon={CirclePause}>{t("states.state.paused")}</Badge>;
  return latest ? (
    <StateBadge verdict={latest} jobConfirmed={confirmed} />
  ) : (
    <Badge hollow>{t("states.noRunsYet")}</Badge>
  );
}

export const EFFECT_LOOKS = {
  not_done: { tone: "tone-gray", icon: Minus },
  confirmed: { tone: "tone-blue", icon: Check },
  unknown: { tone: "tone-amber", icon: CircleHelp },
} as const;

export function EffectBadge({ state }: { state: EffectState }): ReactNode {
  const t = useTranslator();
  return <Badge {...EFFECT_LOOKS[state]}>{t(`states.effect.${state}`)}</Badge>;
}

import { Check, CircleHelp, Minus } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { EffectState } from "@/lib/rules/decision/report";

const LOOKS = {
  not_done: { tone: "tone-gray", icon: Minus },
  confirmed: { tone: "tone-blue", icon: Check },
  unknown: { tone: "tone-amber", icon: CircleHelp },
} as const;

export function EffectBadge({ state }: { state: EffectState }): ReactNode {
  const t = useTranslations("states.effect");
  return <Badge {...LOOKS[state]}>{t(state)}</Badge>;
}

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useStageName } from "@/components/periods/stages";
import type { Stage } from "@/lib/rules/decision/stages";

/** Each stage with what it does, in order. */
export function StageWords({ stages, between = " → " }: { stages: Stage[]; between?: string }): ReactNode {
  const kindName = useTranslations("states.kind");
  const stageName = useStageName();
  return stages.map(({ name, kind }) => `${stageName(name)} (${kindName(kind)})`).join(between);
}

import { Hand } from "lucide-react";
import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import type { ButtonLook } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { useTranslator } from "@/components/ui/preferences-context";
import type { PeriodKey } from "@/lib/base/fields";

type Props = PeriodKey & ButtonLook & { takeOver?: boolean; className?: string; "aria-label"?: string };

export function TakeButton({ job, period, takeOver, ...look }: Props): ReactNode {
  const t = useTranslator();
  return (
    <ActionButton icon={Hand} {...look} action={() => callApi("POST", "/stops/take", { job, period, takeOver })}>
      {t(`alerts.${takeOver ? "takeOver" : "take"}`)}
    </ActionButton>
  );
}

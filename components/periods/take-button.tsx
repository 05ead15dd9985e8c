import { Hand } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import type { ButtonLook } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import type { PeriodKey } from "@/lib/base/fields";

type Props = PeriodKey & ButtonLook & { takeOver?: boolean; className?: string; "aria-label"?: string };

export function TakeButton({ job, period, takeOver, ...look }: Props): ReactNode {
  const t = useTranslations("alerts");
  return (
    <ActionButton icon={Hand} {...look} action={() => callApi("POST", "/stops/take", { job, period, takeOver })}>
      {t(takeOver ? "takeOver" : "take")}
    </ActionButton>
  );
}

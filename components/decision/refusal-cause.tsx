import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Time } from "@/components/ui/time";
import type { RunView } from "@/lib/protocol/periods";
import { PeriodLink } from "./period-link";

/** Why a start did no work. A record that gave no code has only its own words. */
export function RefusalCause({ run: { refusal, reason, startedAt, lastSeenAt } }: { run: RunView }): ReactNode {
  const t = useTranslations("decision.refused");
  if (!refusal) return reason ?? t("noCause");
  const { cause, period, expectedAt } = refusal;
  return (
    <>
      {expectedAt &&
        t.rich("unexpected", {
          started: () => <Time at={startedAt ?? lastSeenAt} />,
          expected: () => <Time at={expectedAt} />,
        })}
      {t.rich(`cause.${cause}`, { period: () => <PeriodLink period={period} /> })}
    </>
  );
}

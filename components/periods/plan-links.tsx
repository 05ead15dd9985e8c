import { clsx } from "clsx";
import { CalendarSync, Workflow, type LucideIcon } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useHasRole } from "@/components/shell/current-user";
import { buttonClass, type ButtonLook } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import type { PeriodKey } from "@/lib/base/fields";
import type { MissedPeriods } from "@/lib/protocol/chains";
import { newPlanPath, planPath } from "@/lib/protocol/links";

type Look = ButtonLook & { className?: string };
type Props = Look & { request: Parameters<typeof newPlanPath>[0]; icon: LucideIcon; children: string };

/** Opens a plan's preview, which starts nothing. Only those who could start the plan are offered it. */
export function NewPlanLink({ request, icon: Icon, className, children, ...look }: Props): ReactNode {
  if (!useHasRole("responder")) return null;
  return (
    <Link href={newPlanPath(request)} className={clsx(buttonClass(look), className)}>
      <Icon />
      {children}
    </Link>
  );
}

export function RecoverChainLink({ job, period, to = period, ...look }: PeriodKey & Look & { to?: string }): ReactNode {
  const t = useTranslations("chains.action");
  return (
    <NewPlanLink request={{ job, from: period, to, downstream: true }} icon={Workflow} {...look}>
      {t("recover")}
    </NewPlanLink>
  );
}

type MissedProps = Look & { job: string; missed: MissedPeriods; downstream: boolean };

export function BackfillMissedLink({ job, missed: { from, to, count }, downstream, ...look }: MissedProps): ReactNode {
  const t = useTranslations("chains.action");
  return (
    <NewPlanLink request={{ job, from, to, downstream }} icon={CalendarSync} {...look}>
      {t("backfillMissed", { count })}
    </NewPlanLink>
  );
}

/** For an entry of a log, which has a plan's ID where a plan is behind it. */
export function EntryPlanLink({ planId }: { planId: unknown }): ReactNode {
  const t = useTranslations("chains.action");
  if (typeof planId !== "string") return null;
  return (
    <Link href={planPath(planId)} className="link whitespace-nowrap underline print:hidden">
      {t("seePlan")}
    </Link>
  );
}

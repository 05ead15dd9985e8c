import { clsx } from "clsx";
import { Ban, Check, CirclePlay, OctagonPause, UserCheck } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ComponentProps, ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Ago } from "@/components/ui/time";
import { planPath } from "@/lib/protocol/links";
import type { PlanRequest, PlanStatus, PlanSummary } from "@/lib/protocol/plans";

/** Which of its four uses a plan is for. The server knows only the request. */
export function planKind({ from, to, downstream, redo }: PlanRequest): "redo" | "backfill" | "chain" | "single" {
  if (redo) return "redo";
  if (from !== to) return "backfill";
  return downstream ? "chain" : "single";
}

/** Such as "Backfill of orders", and "2026-10-01 to 2026-10-05". */
export function usePlanWords(): (request: PlanRequest) => { title: string; range: string } {
  const t = useTranslations("chains.plan");
  return (request) => {
    const { job, from, to } = request;
    return { title: t(`kind.${planKind(request)}`, { job }), range: from === to ? from : t("range", { from, to }) };
  };
}

// A finished plan is not green: it may have skipped steps, and green is kept for a period that is done.
const STATUS_LOOKS: Record<PlanStatus | "needs_lead", Omit<ComponentProps<typeof Badge>, "children">> = {
  running: { tone: "tone-blue", icon: CirclePlay },
  stopped: { tone: "tone-red", icon: OctagonPause },
  needs_lead: { tone: "tone-amber", icon: UserCheck },
  done: { tone: "tone-gray", icon: Check },
  cancelled: { tone: "tone-gray", icon: Ban, hollow: true },
};

export function PlanStatusBadge({ plan: { status, stop } }: { plan: PlanSummary }): ReactNode {
  const t = useTranslations("chains.plan.status");
  const word = status === "stopped" && stop?.cause === "needs_lead" ? "needs_lead" : status;
  return <Badge {...STATUS_LOOKS[word]}>{t(word)}</Badge>;
}

export function progressOf({ counts }: PlanSummary): { done: number; total: number } {
  return { done: counts.done, total: Object.values(counts).reduce((sum, count) => sum + count, 0) - counts.skipped };
}

/** A plan on one line, which wraps in a narrow place. */
export function PlanLine({ plan }: { plan: PlanSummary }): ReactNode {
  const t = useTranslations("chains.plan");
  const { title, range } = usePlanWords()(plan);
  const { id, status, stop, by, createdAt } = plan;
  return (
    <div data-plan={status} className="flex flex-wrap items-center gap-x-3 gap-y-1 text-sm">
      <Link href={planPath(id)} className="link inline-flex min-h-6 min-w-0 items-center font-medium wrap-anywhere">
        {title}
      </Link>
      <span className="text-muted wrap-anywhere">{range}</span>
      <PlanStatusBadge plan={plan} />
      <span className="tabular-nums">{t("progress", progressOf(plan))}</span>
      {status === "stopped" && stop && stop.cause !== "needs_lead" && (
        <span className="font-medium">{t(`stoppedBecause.${stop.cause}`)}</span>
      )}
      <span className="text-xs text-muted sm:ml-auto">
        {by.name} · <Ago at={createdAt} />
      </span>
    </div>
  );
}

/** For a flush card or a panel. */
export function PlanLines({ plans, className }: { plans: PlanSummary[]; className?: string }): ReactNode {
  return (
    <ul className={clsx("divide-y divide-line", className)}>
      {plans.map((plan) => (
        <li key={plan.id} className="px-4 py-2.5">
          <PlanLine plan={plan} />
        </li>
      ))}
    </ul>
  );
}

import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { StateBadge } from "@/components/periods/badges";
import { PANEL } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { Link } from "@/components/ui/link";
import { JobZone } from "@/components/ui/time";
import type { ListedHandoff } from "@/lib/protocol/handoffs";
import { decisionPath } from "@/lib/protocol/links";
import { isStopped } from "@/lib/rules/decision/types";
import { HandoffActions } from "./handoff-actions";
import { HandoffFacts, HandoffStatus } from "./handoff-facts";

export function PeriodHeading({ job, period }: { job: string; period: string }): ReactNode {
  return (
    <h3 className="min-w-0 font-semibold wrap-anywhere">
      <Link href={decisionPath(job, period)} className="link">
        {job} · {period}
      </Link>
    </h3>
  );
}

interface Props {
  handoff: ListedHandoff;
  folded: boolean;
  otherLeadExists: boolean;
}

export function HandoffCard({ handoff, folded, otherLeadExists }: Props): ReactNode {
  const t = useTranslations("handoffs");
  const { current } = handoff;
  const stopped = isStopped(current.state);
  const facts = <HandoffFacts handoff={handoff} />;
  return (
    <JobZone value={handoff.timeZone}>
      <article className={clsx(PANEL, "space-y-3 p-4")}>
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <PeriodHeading job={handoff.job} period={handoff.period} />
          <StateBadge verdict={current} jobConfirmed={current.jobConfirmed} />
          {stopped && (
            <p className="min-w-0 text-sm sm:ml-auto">
              <span className="text-muted">{t("owner")}: </span>
              {current.owner ?? t("nobody")}
            </p>
          )}
        </div>
        <HandoffStatus handoff={handoff} />
        {folded ? <Disclosure summary={t("then")}>{facts}</Disclosure> : facts}
        <HandoffActions handoff={handoff} stopped={stopped} otherLeadExists={otherLeadExists} />
      </article>
    </JobZone>
  );
}

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { StateBadge } from "@/components/periods/badges";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Link } from "@/components/ui/link";
import type { ChainNode } from "@/lib/protocol/chains";
import { decisionPath, jobPath } from "@/lib/protocol/links";
import type { Standing } from "@/lib/rules/decision/types";

type Props = Omit<ChainNode, "needs"> & { children?: string };

/** Another job's period. One of which nothing is known has no page and no state, so `children` says how it stands. */
export function OtherPeriod({ job, period, verdict, jobConfirmed, children }: Props): ReactNode {
  return (
    <span className="flex flex-wrap items-center gap-x-2 py-0.5">
      <Link
        href={verdict && period !== null ? decisionPath(job, period) : jobPath(job)}
        className="link min-h-6 min-w-0 content-center font-medium wrap-anywhere"
      >
        {job} · {period}
      </Link>{" "}
      {children ?? (verdict && <StateBadge verdict={verdict} jobConfirmed={jobConfirmed} />)}
    </span>
  );
}

/** The periods that this one needs, each with how it stands. `only` keeps those that stand so. */
export function UpstreamList({ only }: { only?: Standing[] }): ReactNode {
  const t = useTranslations("chains.stop.standing");
  const { decision, chain } = useDecisionPage();
  return (
    <ul>
      {decision.upstream
        .filter(({ standing }) => !only || only.includes(standing))
        .map(({ job, period, standing }) => {
          const node = chain?.nodes.find((each) => each.job === job && each.period === period);
          const { verdict = null, jobConfirmed = false } = node ?? {};
          return (
            <li key={job}>
              <OtherPeriod {...{ job, period, verdict, jobConfirmed }}>
                {/* "Closed" would not say that it was skipped. */}
                {!verdict || standing === "skipped" ? t(standing) : undefined}
              </OtherPeriod>
            </li>
          );
        })}
    </ul>
  );
}

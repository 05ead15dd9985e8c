import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Link } from "@/components/ui/link";
import { decisionPath } from "@/lib/protocol/links";

/** Names a period of this job within a sentence, as a link unless it is the page's own. */
export function PeriodLink({ period }: { period: string }): ReactNode {
  const { decision } = useDecisionPage();
  if (period === decision.period) return period;
  return (
    <Link href={decisionPath(decision.job, period)} className="link underline">
      {period}
    </Link>
  );
}

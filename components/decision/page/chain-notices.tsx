import { History, Hourglass, ListOrdered, Play, Workflow } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { RedoLink } from "@/components/decision/actions/redo-link";
import { gateRecoversChain } from "@/components/decision/resume-ways";
import { OtherPeriod, UpstreamList } from "@/components/decision/upstream-list";
import { downstreamOf, rootStopsOf } from "@/components/periods/chain/relatives";
import { useDecisionPage } from "@/components/periods/decision-context";
import { NewPlanLink, RecoverChainLink } from "@/components/periods/plan-links";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { Chain } from "@/lib/protocol/chains";
import { planPath } from "@/lib/protocol/links";
import { isStopped } from "@/lib/rules/decision/types";

const MOST_NAMED = 5;

function InPlan({ id }: { id: string }): ReactNode {
  const t = useTranslations("chains");
  const open = (
    <Link href={planPath(id)} className={buttonClass()}>
      {t("action.openPlan")}
    </Link>
  );
  return (
    <Notice tone="tone-blue" icon={ListOrdered} title={t("stop.inPlan")} actions={open}>
      {t("stop.inPlanBody")}
    </Notice>
  );
}

/** Where the chain stopped, if that is further up than the jobs that this one needs. */
function RootStops(): ReactNode {
  const t = useTranslations("chains.stop");
  const { decision, chain } = useDecisionPage();
  const roots = rootStopsOf(chain).filter(({ job }) => !decision.upstream.some((needed) => needed.job === job));
  if (roots.length === 0) return null;
  return (
    <div>
      <p>{t("stoppedAt")}</p>
      {roots.map((root) => (
        <OtherPeriod key={root.job} {...root} />
      ))}
    </div>
  );
}

/** Why the jobs that it needs have kept this period from running, or from being green. */
function Upstream(): ReactNode {
  const t = useTranslations("chains");
  const { job, period, reason, upstream, waitingJobs, planId } = useDecisionPage().decision;
  if (upstream.length === 0) return null;
  switch (reason) {
    case "stale_input":
      return (
        <Notice tone="tone-amber" icon={History} title={t("stop.stale")} actions={<RedoLink variant="primary" />}>
          <UpstreamList />
          {!planId && <p>{t("stop.staleHint")}</p>}
        </Notice>
      );
    case "waiting":
    case "upstream_stopped":
    case "upstream_skipped":
    case "upstream_late":
    case "upstream_done": {
      const run = reason === "upstream_done" && !planId && waitingJobs.length === 0 && (
        <NewPlanLink request={{ job, from: period, to: period }} icon={Play} variant="primary">
          {t("action.run")}
        </NewPlanLink>
      );
      return (
        <Notice tone="tone-violet" icon={Hourglass} title={t("stop.waitsFor")} actions={run}>
          <UpstreamList />
          {reason === "upstream_stopped" && <RootStops />}
          {reason !== "waiting" && !planId && <p>{t(`stop.hint.${reason}`)}</p>}
        </Notice>
      );
    }
    default:
      return null;
  }
}

/** The later jobs that were held back and could run now, with those that wait for them. */
function leftBehind(chain: Chain | null): string[] {
  const left = new Set<string>();
  for (const { job, verdict, needs } of downstreamOf(chain)) {
    const isBehindOne = verdict?.reason === "upstream_stopped" && needs.some((need) => left.has(need));
    if (verdict?.reason === "upstream_done" || isBehindOne) left.add(job);
  }
  return [...left];
}

/** The jobs that wait for this period, and the one plan that recovers them all. */
function Downstream(): ReactNode {
  const t = useTranslations("chains");
  const separator = useTranslations("common")("listSeparator");
  const page = useDecisionPage();
  const { job, period, state, reason, waitingJobs, planId, gate } = page.decision;
  // Where this period only waits too, the plan has to begin further up.
  if (planId || reason === "upstream_stopped") return null;

  const settled = state === "ok" || state === "closed";
  const jobs = settled ? leftBehind(page.chain) : waitingJobs;
  if (jobs.length === 0) return null;

  const mayHaveWritten = state === "unknown" || state === "saved_not_notified";
  const first = mayHaveWritten && gate.action === "locked" ? "afterChecklist" : "all";
  const advice = isStopped(state) ? first : settled ? "rest" : "afterRun";
  const recover = state !== "resuming" && reason !== "stale_input" && !gateRecoversChain(page) && (
    <RecoverChainLink job={job} period={period} variant={advice === "afterChecklist" ? "plain" : "primary"} />
  );
  const names = jobs.slice(0, MOST_NAMED).join(separator);
  return (
    <Notice
      tone="tone-violet"
      icon={Workflow}
      title={t(settled ? "stop.leftJobs" : "waitingJobs", { count: jobs.length })}
      actions={recover}
    >
      <p className="font-medium wrap-anywhere">
        {jobs.length > MOST_NAMED ? t("andMore", { names, count: jobs.length - MOST_NAMED }) : names}
      </p>
      {reason !== "stale_input" && <p>{t(`stop.recover.${advice}`)}</p>}
    </Notice>
  );
}

/** What other jobs and plans have to do with this period. It comes first, because the next step may be on another page. */
export function ChainNotices(): ReactNode {
  const { planId } = useDecisionPage().decision;
  return (
    <>
      {planId && <InPlan id={planId} />}
      <Upstream />
      <Downstream />
    </>
  );
}

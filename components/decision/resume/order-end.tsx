import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/stages";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { useTranslator } from "@/components/ui/preferences-context";
import { useStatement } from "@/components/ui/use-statement";
import type { JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";
import type { Decline, OrderView } from "@/lib/protocol/orders";
import type { RunView } from "@/lib/protocol/periods";
import { extentOf, wordResume } from "@/lib/protocol/resume-words";

/** Their remedy is a resume that a person starts, which an agent would take first and decline again. */
export const NEEDS_MANUAL: Decline["code"][] = [
  "outer_pipeline",
  "input_not_kept",
  "folder_gone",
  "arguments_vary",
  "variables_vary",
  "no_environment",
];

/** Why an order ended, and what to do where its host declined it. */
export function EndCause({ order, job }: { order: OrderView; job: JobView }): ReactNode {
  const t = useTranslations("resume");
  const stageName = useStageName();
  const say = useStatement();
  const { endCause, endNote, endStatement, decline, period } = order;
  if (!endCause) return null;
  if (!decline) {
    return (
      <p>
        {t(`endCause.${endCause}`)} {say(endStatement ?? endNote ?? "")}
      </p>
    );
  }
  const values = {
    period,
    subject: stageName(decline.subject ?? ""),
    code: (text: ReactNode) => <code className="font-mono text-xs wrap-anywhere">{text}</code>,
  };
  const settings = (text: ReactNode): ReactNode => (
    <Link href={`${jobPath(job.name)}?tab=settings`} className="link underline">
      {text}
    </Link>
  );
  return (
    <>
      <p>{t(`endCause.${endCause}`)}</p>
      <p className="font-medium">{t.rich(`decline.${decline.code}.cause`, values)}</p>
      <p>{t.rich(`decline.${decline.code}.remedy`, values)}</p>
      {job.resumeWay === "agent" && NEEDS_MANUAL.includes(decline.code) && <p>{t.rich("toManual", { settings })}</p>}
    </>
  );
}

type Outcome = "declined" | "cancelled" | "expired" | "unknown" | "succeeded" | "failed";

function outcomeOf({ status, endCause, runId }: OrderView, runs: RunView[]): Outcome {
  if (endCause === "declined") return "declined";
  if (status === "cancelled" || status === "expired") return status;
  // The run's records may have come in after its order was given up on, or have been voided.
  const ran = runs.find((run) => run.runId === runId)?.status;
  return ran === "succeeded" || ran === "failed" ? ran : "unknown";
}

/** What became of the latest resume of a period that is stopped again. */
export function LastResume({ order }: { order: OrderView }): ReactNode {
  const t = useTranslator();
  const { decision, job } = useDecisionPage();
  const outcome = outcomeOf(order, decision.runs);
  const title = wordResume(t, `resume.last.${outcome}`, extentOf(order));
  return (
    <Notice tone={outcome === "succeeded" ? "tone-gray" : "tone-amber"} title={title}>
      {order.endCause !== "run_ended" && <EndCause order={order} job={job} />}
    </Notice>
  );
}

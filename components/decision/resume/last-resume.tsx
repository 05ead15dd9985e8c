import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/use-stage-name";
import { Notice } from "@/components/ui/notice";
import type { OrderView } from "@/lib/protocol/orders";
import type { RunView } from "@/lib/protocol/periods";
import { EndCause } from "./end-cause";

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
  const t = useTranslations("resume.last");
  const stage = useStageName()(order.fromStage);
  const outcome = outcomeOf(order, useDecisionPage().decision.runs);
  return (
    <Notice tone={outcome === "succeeded" ? "tone-gray" : "tone-amber"} title={t(outcome, { stage })}>
      {order.endCause !== "run_ended" && <EndCause order={order} />}
    </Notice>
  );
}

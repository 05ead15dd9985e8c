import type { Order } from "@/lib/platform/database/driver";
import type { EndCause } from "@/lib/protocol/orders";
import { decide } from "@/lib/rules/decision/decide";
import { stageIndex } from "@/lib/rules/decision/stages";
import type { GateFacts } from "@/lib/rules/decision/types";

/** What can make an order unsafe without touching its own period's version. */
export function overtakenBy(order: Order, facts: GateFacts, now: Date): EndCause | null {
  if (facts.jobPaused) return "job_paused";
  if (facts.sourceDown) return "source_down";
  const { stages } = facts.job;
  const willSave = stages.slice(stageIndex(stages, order.fromStage)).some((stage) => stage.kind === "save");
  if (willSave && facts.laterPeriodSaved && !order.laterSaved) return "newer_period_saved";
  // A person can be quicker than the probes, so the gate is asked again as if this order had not been given.
  const { gate, checklist } = decide(
    { ...facts, orders: facts.orders.filter(({ id }) => id !== order.id) },
    now.getTime(),
  );
  if (checklist.items.some(({ item, answer }) => item === "same_work" && answer !== "yes")) return "day_passed";
  return gate.disagreements.length > 0 ? "probe_disagrees" : null;
}

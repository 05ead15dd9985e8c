import { claimDeadline, pulse } from "./freshness";
import { skipsDone } from "./judge-items";
import type { PeriodJudgement } from "./judge-period";
import type { Checklist } from "./checklist";
import { isLine } from "./stage-graph";
import { names, stageIndex, type Stage } from "./stages";
import type { Inheritance, JudgedRun, OrderFacts, OrderStatus, PeriodFacts } from "./types";

interface OrderEnding {
  status: OrderStatus;
  cause: "run_ended" | "run_silent" | "new_facts" | "claimant_silent" | "answers_lapsed";
}

/** How a live order ends now, or null if it goes on. */
export function orderEnding(facts: PeriodFacts, runs: JudgedRun[], order: OrderFacts, now: number): OrderEnding | null {
  if (order.status === "started") {
    const run = runs.find((each) => each.runId === order.runId);
    if (run?.verdict.state === "running") return null;
    return run && run.status !== "running"
      ? { status: "finished", cause: "run_ended" }
      : { status: "unknown", cause: "run_silent" };
  }
  if (now > claimDeadline(facts, order)) return { status: "unknown", cause: "claimant_silent" };
  if (order.version !== facts.version || order.pulse !== pulse(runs)) {
    return { status: order.sent ? "unknown" : "cancelled", cause: "new_facts" };
  }
  return now > order.expiresAt && !order.sent ? { status: "expired", cause: "answers_lapsed" } : null;
}

/** The stages that an order runs. */
export function orderedStages(stages: Stage[], fromStage: string, { reused }: Pick<Inheritance, "reused">): string[] {
  const left = new Set(reused ?? names(stages.slice(0, stageIndex(stages, fromStage))));
  return names(stages).filter((name) => !left.has(name));
}

/** A starter that has its stages in a line would run all from the order's first on, the reused ones among them. */
export function missesGraph({ stages = [], run }: Pick<OrderFacts, "stages" | "run">, own?: Stage[]): boolean {
  return !!own && isLine(own) && !isLine(stages) && run.length < stages.length;
}

/** What a run of these stages takes over from the runs before it. */
export function inheritance(
  stages: Stage[],
  { counted, deciding, items, checklist }: PeriodJudgement & { checklist: Checklist },
  run: string[],
): Inheritance {
  const left = names(stages).filter((name) => !run.includes(name));
  const notNeeded = left.filter((name) => checklist.notNeeded.includes(name));
  const reused = stages.filter(({ name }) => left.includes(name) && !notNeeded.includes(name));
  const retried = run.filter((name) => counted.some(({ atWork }) => atWork.includes(name)));
  const sources = deciding ? [...counted, deciding] : counted;
  const latest = <Key extends "input" | "artifact">(key: Key): JudgedRun[Key] =>
    sources.findLast((run) => Object.keys(run[key]).length > 0)?.[key] ?? {};
  const confirmed = counted
    .flatMap((run) => run.effects)
    .filter(({ stage, state }) => state === "confirmed" && names(reused).includes(stage));
  const continues = items
    .filter((each) => skipsDone(each) && !left.includes(each.stage))
    .map(({ stage, context }) => ({ stage, restInDoubt: context.restInDoubt }));
  return {
    reused: left,
    ...(notNeeded.length > 0 && { notNeeded }),
    ...(retried.length > 0 && { retried }),
    ...(continues.length > 0 && { continues }),
    input: reused.length > 0 ? { ...latest("input"), emptyConfirmed: undefined } : {},
    artifact: reused.some((stage) => stage.kind === "save") ? latest("artifact") : {},
    effects: [...new Map(confirmed.map((effect) => [`${effect.stage}\n${effect.key}`, effect])).values()],
  };
}

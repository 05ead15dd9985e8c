import type { ActOf } from "./acts";
import { capUsage, findBlockers, standingApproval } from "./blockers";
import { buildChecklist, type Checklist } from "./checklist";
import { findDisagreements } from "./disagreements";
import { gateFromAnswers, withinScope } from "./gate";
import { judgePeriod, type PeriodJudgement } from "./judge-period";
import { isSafeToRunAgain } from "./stages";
import type { CapUsage, Gate, GateFacts, Start } from "./types";

export interface Decision extends PeriodJudgement {
  checklist: Checklist;
  gate: Gate;
  caps: CapUsage;
  approval: ActOf<"approval"> | null;
}

/** From what is known about a period to what a person may do next. The page and the server both ask this. */
export function decide(facts: GateFacts, now: number): Decision {
  const judgement = judgePeriod(facts, now);
  const checklist = buildChecklist(facts, judgement, now);
  const caps = capUsage(facts, judgement.runs);
  const scopedGate = (answered: Checklist): ReturnType<typeof withinScope> =>
    withinScope(gateFromAnswers(facts.job.stages, judgement, answered), facts, judgement, answered);
  const scoped = scopedGate(checklist);
  let { gate } = scoped;
  if (isSafeToRunAgain(facts.job) && String(gate.waitingFor) === "not_running") {
    const items = checklist.items.filter(({ item }) => item !== "not_running");
    gate = { ...gate, runIfIdle: scopedGate({ ...checklist, items }).gate.run };
  }
  const approval = standingApproval(facts, checklist.items, gate);

  if (gate.action !== "none") {
    const disagreements = findDisagreements(facts, checklist, judgement.items, now);
    const blockers = findBlockers(facts, caps, {
      approved: approval !== null,
      contradicted: disagreements.length > 0,
      possible: scoped.possible,
    });
    // Closing runs nothing, so few blockers bear on it: the host saying that the work is not there, and a rerun to come.
    gate = {
      ...gate,
      disagreements,
      blockers: blockers.filter(
        ({ code }) => gate.action !== "close" || code === "probe_disagrees" || code === "retry_pending",
      ),
    };
  }
  if (gate.action !== "hand_off" && gate.blockers.length > 0) {
    gate = { ...gate, action: "locked", fromStage: null, run: [], starts: [], startOptions: [] };
  } else if (facts.job.needsApproval) {
    // The lead approved one start, so the start cannot be moved afterwards.
    gate = { ...gate, starts: gate.starts.slice(0, 1), startOptions: gate.startOptions.slice(0, 1) };
  }
  return { ...judgement, checklist, gate, caps, approval };
}

/** The resume from this stage, if the gate allows one. */
export function startFrom(gate: Gate, stage: string): Start | undefined {
  return gate.action === "resume" ? gate.starts.find(({ fromStage }) => fromStage === stage) : undefined;
}

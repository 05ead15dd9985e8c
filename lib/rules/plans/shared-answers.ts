import { actsOf } from "@/lib/rules/decision/acts";
import { asksForFact, itemKind } from "@/lib/rules/decision/checklist";
import { decide, type Decision } from "@/lib/rules/decision/decide";
import { pulse } from "@/lib/rules/decision/freshness";
import { isHarmless } from "@/lib/rules/decision/judge-period";
import { isWriting, names } from "@/lib/rules/decision/stages";
import type { Act, ActDetail, Answer, ChecklistItem, GateFacts } from "@/lib/rules/decision/types";
import type { SharedItem, SharedQuestion } from "./types";

// A plan has no gate of its own. Its shared checklist stands for ordinary answers, which each period's gate then judges.

export const sharedItem = (kind: SharedQuestion): SharedItem => ({ item: kind, kind });

/** With acts that nobody has done yet, to see what the gate would make of them. */
export function supposing(facts: GateFacts, details: ActDetail[], now: number): GateFacts {
  const by = { id: "plan", name: "plan" };
  const acts = details.map((detail): Act => ({ ...detail, at: now, version: facts.version, by }));
  return { ...facts, acts: [...facts.acts, ...acts] };
}

interface Step {
  job: string;
  facts: GateFacts;
  isRedo: boolean;
}

/** Null for an item that only the period's own checklist can ask. With no `shared`, a lead's leave to repeat covers it. */
function standIn(item: string, { job, facts, isRedo }: Step): { answer: Answer; shared?: SharedItem } | null {
  const named = itemKind(item, facts.job);
  switch (named.kind) {
    case "was_due":
    case "host_ready":
    case "input_ready":
      return { answer: "yes", shared: sharedItem("cause_fixed") };
    case "not_running":
    case "upstream_ready":
    case "notepad_agrees":
    case "newer_safe":
    case "same_work":
    case "resend_allowed":
      return { answer: "yes", shared: sharedItem(named.kind) };
    case "custom":
      return { answer: "yes", shared: { item: `${item}:${job}`, kind: "custom", job, check: named.check } };
    case "saved":
    case "sent":
      return isRedo ? { answer: "yes" } : { answer: "no", shared: sharedItem("nothing_written") };
    case "rest_done":
      return isRedo ? { answer: "yes" } : null;
    default:
      return null;
  }
}

export interface SharedAnswers {
  asks: SharedItem[];
  /** What the period's checklist lacks. */
  acts: ActDetail[];
  /** With those acts. */
  decision: Decision;
}

/** What a person has seen on the period's own page outweighs a shared answer, and what they found there does not lapse. */
function speaksAgainst({ item, answer, given }: ChecklistItem, step: Step): boolean {
  const said = asksForFact(item) && !step.isRedo ? given?.answer : answer;
  const isEitherFine = step.isRedo && asksForFact(item) && said === "no";
  return !!said && !isEitherFine && said !== standIn(item, step)?.answer;
}

/** Why the period needs its own checklist, or the answers that the shared one stands for. */
export function shareAnswers(step: Step, reason: string, now: number): SharedAnswers | "may_have_written" | "answered" {
  const { job, facts, isRedo } = step;
  let decision = decide(facts, now);
  // After a restore, a redo that had begun may have been carried out.
  const needsOwnLook = isRedo
    ? actsOf(facts.acts, "dispute", "restore").at(-1)?.kind === "restore"
    : !isHarmless(facts, decision);
  if (needsOwnLook) return "may_have_written";
  if (decision.checklist.items.some((item) => speaksAgainst(item, step))) return "answered";

  const repeated = isRedo ? names(facts.job.stages.filter(isWriting)) : [];
  const allowed = facts.acts.flatMap((act) =>
    act.kind === "repeat" && act.version === facts.version ? act.stage : [],
  );
  const acts = repeated
    .filter((stage) => !allowed.includes(stage))
    .map((stage): ActDetail => ({ kind: "repeat", stage, reason }));
  // What is asked next depends on what is found to be done, so that is answered first.
  for (const isNext of [asksForFact, () => true, () => true]) {
    const before = acts.length;
    for (const { item } of decision.checklist.items.filter(({ item, answer }) => !answer && isNext(item))) {
      const { answer } = standIn(item, step) ?? {};
      if (!answer) return "may_have_written";
      acts.push({ kind: "answer", item, answer, pulse: pulse(decision.runs) });
    }
    if (acts.length > before || isRedo) decision = decide(supposing(facts, acts, now), now);
  }
  const asks: SharedItem[] = [
    ...decision.checklist.items.flatMap(({ item }) => standIn(item, step)?.shared ?? []),
    // A notepad that is past the work would make the redo skip it, and report success.
    ...(isRedo && facts.hasNotepad ? [sharedItem("notepad_agrees")] : []),
    ...repeated.map((stage): SharedItem => ({
      item: `repeat:${JSON.stringify([job, stage])}`,
      kind: "repeat",
      job,
      stage,
    })),
  ];
  return { asks: [...new Map(asks.map((each) => [each.item, each])).values()], acts, decision };
}

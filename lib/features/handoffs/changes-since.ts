import type { Change } from "@/lib/protocol/handoffs";
import { EFFECT_STATES } from "@/lib/rules/decision/report";
import type { JobRules } from "@/lib/rules/decision/types";
import { questionOf, type Snapshot } from "./snapshot";

function recordChanges({ detail: then }: Snapshot, { detail: now }: Snapshot): Change[] {
  if (!then || !now) return [];
  const stages = now.stages.flatMap(({ name, progress }): Change[] => {
    const from = then.stages.find((stage) => stage.name === name)?.progress ?? "not_begun";
    return from === progress ? [] : [{ kind: "stage", stage: name, from, to: progress }];
  });
  const effects = EFFECT_STATES.filter((state) => then.effects[state] !== now.effects[state]).map((state): Change => ({
    kind: "effects",
    state,
    from: then.effects[state],
    to: now.effects[state],
  }));
  const runs: Change[] = then.runs === now.runs ? [] : [{ kind: "runs", from: then.runs, to: now.runs }];
  return [...runs, ...stages, ...effects];
}

/** An answer that has merely grown old, or was given again alike, is no change of the facts. */
export function changesSince(then: Snapshot, now: Snapshot, job: JobRules): Change[] {
  const changes: Change[] = [];
  if (then.reason !== now.reason) {
    const [from, to] = [
      { state: then.state, reason: then.reason },
      { state: now.state, reason: now.reason },
    ];
    changes.push({ kind: "verdict", from, to });
  }
  if (then.version !== now.version) changes.push({ kind: "new_facts" }, ...recordChanges(then, now));

  for (const { item, given, voided } of now.checklist) {
    const before = then.checklist.find((each) => each.item === item);
    if (voided === "heartbeat" && before?.voided !== "heartbeat") changes.push({ kind: "sign_of_life" });
    if (!given || voided === "new_facts") continue;
    const from = before?.answer ?? null;
    if (given.answer === from || given.at === before?.given?.at) continue;
    changes.push({ kind: "answer", question: questionOf(item, job), from, to: given.answer, by: given.by.name });
  }
  return changes;
}

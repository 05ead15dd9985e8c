import { NO_ANSWER, type Item } from "./items";
import { DEFAULT_KEY, type Effect, type EffectState } from "./report";
import { isWriting, type Stage } from "./stages";
import type { JudgedRun } from "./types";

export interface KeyedEffect extends Effect {
  runId: string;
}

/** Where runs differ, the later in this list counts. */
const STRENGTH: EffectState[] = ["not_done", "unknown", "confirmed"];
const STATES = { not_done: "refused", unknown: "in_doubt", confirmed: "done" } as const;

/** The period's keyed effects, each once. A resume runs their stage whole, so of a replaced run only the confirmed stay. */
export function keyedEffects(runs: JudgedRun[], stages: Stage[]): KeyedEffect[] {
  const byName = new Map<string, KeyedEffect>();
  for (const { runId, replaced, effects } of runs) {
    for (const effect of effects) {
      const isOfAWrite = stages.some((stage) => stage.name === effect.stage && isWriting(stage));
      if (effect.key === DEFAULT_KEY || !isOfAWrite || (replaced && effect.state !== "confirmed")) continue;
      const name = `${effect.stage}\n${effect.key}`;
      const kept = byName.get(name);
      if (!kept || STRENGTH.indexOf(effect.state) > STRENGTH.indexOf(kept.state))
        byName.set(name, { ...effect, runId });
    }
  }
  return [...byName.values()];
}

/** An item of a list has its own word on how it went, and takes only the reference. */
export function withEffect(item: Item, effect: KeyedEffect): Item {
  const [state, runId, ref] = [STATES[effect.state], effect.runId, effect.ref ?? null];
  if (item.source !== "effects") return ref && ref !== item.ref ? { ...item, ref } : item;
  if (item.state === state && item.runId === runId) return item.ref === ref ? item : { ...item, ref };
  return { ...item, ...(item.answer !== "yes" && NO_ANSWER), state, runId, ref, leftOut: false };
}

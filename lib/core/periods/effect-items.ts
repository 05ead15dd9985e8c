import { groupBy } from "@/lib/base/collections";
import { digest } from "@/lib/base/digest";
import type { Tx } from "@/lib/platform/database/driver";
import { keyedEffects, withEffect } from "@/lib/rules/decision/effect-items";
import { DEFAULT_KEY } from "@/lib/rules/decision/report";
import { factsOf, itemSummaryOf, type Period } from "./period";
import { rejudge } from "./rejudge";
import { PeriodItems } from "./stored-items";

export function hasKeyedEffects({ row, runs }: Period): boolean {
  return runs.some(({ fold }) => fold.effects.some(({ key }) => key !== DEFAULT_KEY)) || !!itemSummaryOf(row)?.effects;
}

/** Brings the period's items in line with its records' keyed effects, which a correction can change or take away. */
export async function feedKeyedEffects(tx: Tx, period: Period, now: Date): Promise<void> {
  const effects = keyedEffects(rejudge(period, now).runs, factsOf(period).job.stages);
  const items = new PeriodItems(tx, period);
  const fed = effects.length > 0 ? digest(JSON.stringify(effects)) : null;
  if (items.summary.effects === fed) return;

  const byStage = groupBy(effects, ({ stage }) => stage);
  for (const stage of new Set([...byStage.keys(), ...items.summary.tallies.map((tally) => tally.stage)])) {
    const own = byStage.get(stage) ?? [];
    const keys = new Set(own.map(({ key }) => key));
    const table = await items.open(stage, [...keys]);
    // A person's Yes outlasts the run that left the doubt.
    await table.changeAll({ source: "effects" }, (item) => (keys.has(item.key) || item.answer === "yes" ? item : null));
    for (const effect of own) {
      const item = table.find(effect.key) ?? table.add(effect.key, "effects");
      table.change(item, withEffect(item, effect));
    }
  }
  items.summary.effects = fed;
  await items.save();
}

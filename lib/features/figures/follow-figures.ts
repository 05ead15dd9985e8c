import type { PeriodListener } from "@/lib/core/periods/listeners";
import { changeRow } from "@/lib/core/periods/period";
import { driver } from "@/lib/platform/database/database";
import type { FigureWeek, Tx } from "@/lib/platform/database/driver";
import { execute } from "@/lib/platform/database/sql";
import { countNews, storeAmounts, type Amounts } from "./counters";
import { loggedStops } from "./older-periods";
import { figuresOf, type PeriodFigures } from "./period-figures";
import { hourOf, weekOf } from "./weeks";

export type WeekKey = Pick<FigureWeek, "jobId" | "week">;

type ChangedWeek = WeekKey & { hoursUntil: number };

/** Neither the present week nor the present hour has a tally yet, so for most records this writes nothing. */
async function dropTallies(tx: Tx, weeks: ChangedWeek[]): Promise<void> {
  if (weeks.length === 0) return;
  const { select, json } = driver().rowSource("FigureWeek", ["jobId", "week", "hoursUntil"], weeks);
  const isEarlier = `excluded."hoursUntil" < "FigureWeek"."hoursUntil"`;
  await execute(
    tx,
    `INSERT INTO "FigureWeek" ("jobId", "week", "hoursUntil") ${select} WHERE true
     ON CONFLICT ("jobId", "week") DO UPDATE SET "tally" = NULL,
       "hoursUntil" = CASE WHEN ${isEarlier} THEN excluded."hoursUntil" ELSE "FigureWeek"."hoursUntil" END
     WHERE "FigureWeek"."tally" IS NOT NULL OR ${isEarlier}`,
    json,
  );
}

/** Keeps each period's figures in its row, and drops the tallies that they change. */
export function figuresListener(tx: Tx, now: Date): PeriodListener {
  const changedWeeks = new Map<string, ChangedWeek>();
  const amounts: Amounts = {};
  function noteChange(jobId: number, at: Date): void {
    const [week, hour] = [weekOf(at.getTime()), hourOf(at.getTime())];
    const key = `${jobId}/${week}`;
    if (hour < (changedWeeks.get(key)?.hoursUntil ?? Infinity))
      changedWeeks.set(key, { jobId, week, hoursUntil: hour });
  }
  return {
    async judged(judged) {
      const logged = await loggedStops(judged.filter(([{ row }]) => row.figures === null));
      for (const [period, judgement] of judged) {
        const { id, jobId, history, sortAt, figures: stored } = period.row;
        const before = stored ? (JSON.parse(stored) as PeriodFigures) : undefined;
        const after = figuresOf(period, judgement, now, before?.[4] ?? logged.get(id));
        const figures = JSON.stringify(after);
        // A new period has not been counted anywhere, but a part of a span has, with the span.
        const movedFrom = before && (period.unsaved.partOf?.sortAt ?? period.unsaved.movedFrom);
        if (movedFrom) noteChange(jobId, movedFrom);
        if (movedFrom || figures !== stored) noteChange(jobId, sortAt);
        if (figures === stored) continue;
        changeRow(period, { figures });
        // What an import or an earlier release brings did not happen now, and would show as a spike.
        if (stored !== null && !history) countNews(amounts, [period, judgement], before, after);
      }
    },
    async settled() {
      await dropTallies(tx, [...changedWeeks.values()]);
      await storeAmounts(tx, amounts);
    },
  };
}

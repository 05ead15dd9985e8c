import type { PeriodListener } from "@/lib/core/periods/listeners";
import { changeRow } from "@/lib/core/periods/period";
import { driver } from "@/lib/platform/database/database";
import type { FigureWeek, Tx } from "@/lib/platform/database/driver";
import { execute } from "@/lib/platform/database/sql";
import { countNews, storeAmounts, type Amounts } from "./counters";
import { loggedStops } from "./older-periods";
import { figuresOf, type PeriodFigures } from "./period-figures";

export type WeekKey = Pick<FigureWeek, "jobId" | "week">;

/** The present week has no tally yet, so for most records this writes nothing. */
async function dropTallies(tx: Tx, weeks: WeekKey[]): Promise<void> {
  if (weeks.length === 0) return;
  const { select, json } = driver().rowSource("FigureWeek", ["jobId", "week"], weeks);
  await execute(
    tx,
    `INSERT INTO "FigureWeek" ("jobId", "week") ${select} WHERE true
     ON CONFLICT ("jobId", "week") DO UPDATE SET "tally" = NULL WHERE "FigureWeek"."tally" IS NOT NULL`,
    json,
  );
}

/** Keeps each period's figures in its row, and drops the tally of each week that they change. */
export function figuresListener(tx: Tx, now: Date): PeriodListener {
  const changedWeeks = new Map<string, WeekKey>();
  const amounts: Amounts = {};
  return {
    async judged(judged) {
      const logged = await loggedStops(judged.filter(([{ row }]) => row.figures === null));
      for (const [period, judgement] of judged) {
        const { id, jobId, history, figures: stored } = period.row;
        const before = stored ? (JSON.parse(stored) as PeriodFigures) : undefined;
        const after = figuresOf(period, judgement, now, before?.[4] ?? logged.get(id));
        const figures = JSON.stringify(after);
        if (figures === stored) continue;
        changeRow(period, { figures });
        for (const [week] of [before ?? after, after]) changedWeeks.set(`${jobId}/${week}`, { jobId, week });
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

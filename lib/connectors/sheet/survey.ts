import type { Column } from "./columns";
import { DATE_ORDERS, type DateOrder, findDate, ordersFitting } from "./dates";
import { isMidnight, isTimedPeriod } from "./period-names";
import { type Row, textOf } from "./rows";
import { LONGEST_VALUE, holdsDates } from "./values";

/** Most files write their dates this way, which has no order to settle. */
const YEAR_FIRST = /^\d{4}[-/]\d\d?[-/]\d\d?(.?)/;

export const isSurveyed = ({ field }: Column): boolean => field === "job" || holdsDates(field);

/** What only the whole file can say about any one of its dates. */
export class DateSurvey {
  orders: DateOrder[] = [...DATE_ORDERS];
  private readonly timedJobs = new Set<string | undefined>();
  private readonly midnights = new Set<string>();

  add(row: Row): void {
    for (const { column, value } of row.cells) {
      if (!holdsDates(column.field) || typeof value !== "string" || value.length > LONGEST_VALUE) continue;
      const isPeriod = column.field === "period";
      const [yearFirst, more] = YEAR_FIRST.exec(value) ?? [];
      const date = (!yearFirst || (isPeriod && more)) && findDate(value);
      if (!date) continue;
      this.orders = ordersFitting(date, this.orders);
      if (isPeriod && isTimedPeriod(date.rest)) this.timedJobs.add(textOf(row, "job"));
      if (isPeriod && isMidnight(date.rest) && this.midnights.size < 2) this.midnights.add(value);
    }
  }

  /** Several periods, all at 0:00, are days that a program wrote out with a time. */
  midnightOf(job: string | undefined): "day" | "slot" | undefined {
    if (this.timedJobs.has(job)) return "slot";
    return this.timedJobs.size === 0 && this.midnights.size > 1 ? "day" : undefined;
  }
}

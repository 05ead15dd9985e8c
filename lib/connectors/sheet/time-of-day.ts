import { formatDate } from "@/lib/rules/schedule/wall-clock";
import { findDate, settleDate } from "./dates";
import { refuse, textOf, type Cell, type Row } from "./rows";
import { readClock, readTime, type TimeContext } from "./times";
import { LONGEST_VALUE } from "./values";

const TIME_OF_DAY = /^(?:午[前後] ?)?[\d０-９]{1,2}[:：時][^/年]{0,30}$/;

export function isTimeOfDay({ column: { field }, value }: Cell): boolean {
  return (field === "startedAt" || field === "lastSeenAt") && typeof value === "string" && TIME_OF_DAY.test(value);
}

/** A time with no date is on the day that its run started. A period is no clue: most runs start after theirs. */
export function readTimeOfDay(cell: Cell, row: Row, context: TimeContext): string {
  const started = (textOf(row, "startedAt") ?? "").slice(0, LONGEST_VALUE);
  const inStart = findDate(started);
  const date =
    inStart ??
    findDate((textOf(row, "startDate") ?? "").slice(0, LONGEST_VALUE)) ??
    refuse("This time has no date. Write both, as in 2026-10-02 09:00, or add a Start date (開始日) column.");
  const day = formatDate(settleDate(date, context.orders));
  const writtenZone = (inStart && readClock(inStart.rest).zone) || context.writtenZone;
  const onThatDay = (clock: unknown): string => readTime(`${day} ${clock}`, { ...context, writtenZone });
  const time = onThatDay(cell.value);
  if (
    cell.column.field === "lastSeenAt" &&
    Date.parse(time) < Date.parse(onThatDay(inStart?.rest ?? (started || "0:00")))
  ) {
    refuse("This is earlier in the day than the start. Write its date too.");
  }
  return time;
}

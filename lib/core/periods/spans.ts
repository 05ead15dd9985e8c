// After a long outage, a job's older missed times are kept as spans, so that catching up costs a row for a day and not
// for a start. A span is the period of its last time, and also stands for those before it. They follow each other in
// the schedule, their names have one date, and none has a run, an order or a row of its own.
import { groupBy } from "@/lib/base/collections";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { findRows, idList, query } from "@/lib/platform/database/sql";
import type { SpanView } from "@/lib/protocol/spans";
import { periodOfSlot, slotOfPeriod } from "@/lib/rules/schedule/periods";
import { slotsAfter } from "@/lib/rules/schedule/slots";
import type { CronSchedule, PeriodRule } from "@/lib/rules/schedule/types";
import { DAY } from "@/lib/rules/schedule/wall-clock";
import { nameIn, periodId } from "./period";

export interface ScheduledTime {
  name: string;
  slot: number;
}

/** A span keeps its own schedule, because the job's may change. */
export interface Span {
  schedule: CronSchedule;
  period: PeriodRule;
  from: number;
  to: number;
  count: number;
}

type SpanColumns = Pick<PeriodRecord, "span" | "spanCount" | "spanDay">;
type MaybeSpan = Pick<PeriodRecord, "span" | "spanCount">;

export const NO_SPAN: SpanColumns = { span: null, spanCount: null, spanDay: null };

/** What the IDs of a job's periods for one date begin with. Only a period that is named by a time of day has one. */
export function dayOfId(id: string): string | null {
  return /^\d+\/\d{4}-\d\d-\d\d(?=T\d\d:\d\d[+-])/.exec(id)?.[0] ?? null;
}

export function spanOf({ span, spanCount }: MaybeSpan): Span | null {
  return span && spanCount ? { ...(JSON.parse(span) as Omit<Span, "count">), count: spanCount } : null;
}

/** For the row with this ID, which is that of the span's last time. A span of one time is a plain period. */
export function spanColumns(id: string, { count, ...span }: Span): SpanColumns {
  return count > 1 ? { span: JSON.stringify(span), spanCount: count, spanDay: dayOfId(id) } : NO_SPAN;
}

export function timeAt({ schedule, period }: Pick<Span, "schedule" | "period">, slot: number): ScheduledTime {
  return { name: periodOfSlot(schedule, period, slot), slot };
}

/** Oldest first. */
export function slotsOf({ schedule, from, to, count }: Span, until = to): number[] {
  return slotsAfter(schedule, from - 1, count, Math.min(to, until));
}

/** The scheduled times that a row stands for, oldest first. */
export function timesOf(row: MaybeSpan & Pick<PeriodRecord, "name" | "sortAt">): ScheduledTime[] {
  const span = spanOf(row);
  return span ? slotsOf(span).map((slot) => timeAt(span, slot)) : [{ name: row.name, slot: row.sortAt.getTime() }];
}

/** The IDs of the periods that a row stands for. */
export function idsOf(row: PeriodRecord): string[] {
  return row.span ? timesOf(row).map(({ name }) => periodId({ id: row.jobId }, name)) : [row.id];
}

/** How many periods these rows stand for. */
export function countPeriods(rows: Pick<PeriodRecord, "spanCount">[]): number {
  return rows.reduce((sum, { spanCount }) => sum + (spanCount ?? 1), 0);
}

export function spanView(row: MaybeSpan): SpanView | undefined {
  const span = spanOf(row);
  if (!span) return undefined;
  const [from, to] = [timeAt(span, span.from).name, timeAt(span, span.to).name];
  return { count: span.count, from, fromAt: new Date(span.from).toISOString(), to };
}

/** The time at which a span has the period of this name, if it has it. */
export function slotIn(span: Span, name: string): number | null {
  const slot = slotOfPeriod(span.schedule, span.period, name);
  return slot !== null && span.from <= slot && slot <= span.to ? slot : null;
}

/** The row for some of the times of a span's row. Its cached columns are the span's until it is judged. */
export function rowOfPart(row: PeriodRecord, part: Span): PeriodRecord {
  const { name } = timeAt(part, part.to);
  const [id, at] = [periodId({ id: row.jobId }, name), new Date(part.to)];
  return { ...row, id, name, slotAt: at, dueAt: at, sortAt: at, ...spanColumns(id, part) };
}

export const onlyTime = (span: Span, slot: number): Span => ({ ...span, from: slot, to: slot, count: 1 });

/** A span's times from `from` up to `to`. Null where it has none there. */
export function partBetween(span: Span, from: number, to: number): Span | null {
  if (span.to < from || span.from >= to) return null;
  if (from <= span.from && span.to < to) return span;
  const slots = slotsOf(span, to - 1).filter((slot) => slot >= from);
  const [first, last] = [slots[0], slots.at(-1)];
  return first === undefined || last === undefined ? null : { ...span, from: first, to: last, count: slots.length };
}

/** The spans that may have one of these periods. */
export function spansNear(ids: string[]): Promise<PeriodRecord[]> {
  return findRows("Period", "spanDay", [...new Set(ids.flatMap((id) => dayOfId(id) ?? []))]);
}

/** The times of one span have one date, and no change of the clocks makes a day as long as this. */
export const LONGEST_SPAN_MS = 2 * DAY;

/** These jobs' spans that begin by `to` and end from `from` on, oldest first. */
export async function spansBetween(jobIds: number[], from: number, to: number): Promise<PeriodRecord[]> {
  const { select, json } = idList("Job", jobIds);
  // So worded, it reads the index "Period_span", and none of the jobs' other periods.
  const rows = await query<PeriodRecord>(
    `SELECT * FROM "Period" WHERE "spanDay" > '' AND "jobId" + 0 IN (${select}) AND "slotAt" >= ? AND "slotAt" <= ?
     ORDER BY "slotAt"`,
    json,
    new Date(from),
    new Date(to + LONGEST_SPAN_MS),
  );
  return rows.filter((row) => (spanOf(row)?.from ?? Infinity) <= to);
}

export interface FoundPeriod {
  stored: PeriodRecord;
  /** Set where `stored` is a span: the one time of it that was asked for. */
  part?: Span;
}

/** Finds each period that exists, whether in a row of its own or in a span. */
export async function findStored(ids: string[]): Promise<FoundPeriod[]> {
  const rows = await findRows("Period", "id", ids);
  const found: FoundPeriod[] = rows.filter(({ span }) => !span).map((stored) => ({ stored }));
  const plain = new Set(found.map(({ stored }) => stored.id));
  const others = [...new Set(ids.filter((id) => !plain.has(id)))];
  const spans = await spansNear(others);
  if (spans.length === 0) return found;

  const byDay = groupBy(others, dayOfId);
  for (const stored of spans) {
    const span = spanOf(stored);
    for (const id of byDay.get(stored.spanDay) ?? []) {
      const slot = span && slotIn(span, nameIn(id));
      if (span && slot !== null) found.push({ stored, part: onlyTime(span, slot) });
    }
  }
  return found;
}

/** The same, for what only reads rows: one in a span is given as if it had its own. */
export async function findPeriodRows(ids: string[]): Promise<PeriodRecord[]> {
  return (await findStored(ids)).map(({ stored, part }) => (part ? rowOfPart(stored, part) : stored));
}

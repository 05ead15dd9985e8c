import { groupBy } from "@/lib/base/collections";
import { nextSlot, previousSlot } from "@/lib/rules/schedule/slots";
import { SETTLED_STATES } from "./cache-columns";
import { partOf, withFacts } from "./load-periods";
import { changeRow, type Period } from "./period";
import { NO_SPAN, dayOfId, onlyTime, slotIn, slotsOf, spanColumns, spanOf, spansNear, type Span } from "./spans";

/** What is left of a span without these times, oldest first. It walks no further than the last of them. */
function around(span: Span, taken: Set<number>): Span[] {
  const last = Math.max(...taken);
  const walked = slotsOf(span, last);
  const left: Span[] = [];
  for (const [at, slot] of walked.entries()) {
    if (taken.has(slot)) continue;
    const open = left.at(-1);
    if (open && open.to === walked[at - 1]) Object.assign(open, { to: slot, count: open.count + 1 });
    else left.push(onlyTime(span, slot));
  }
  const from = last < span.to ? nextSlot(span.schedule, last) : null;
  return from === null ? left : [...left, { ...span, from, count: span.count - walked.length }];
}

/** The part that has the span's last time goes on in the span's own period, with all that is unsaved in it. */
function cut(whole: Period, parts: Span[]): Period[] {
  const stored = whole.unsaved.partOf ?? { ...whole.row };
  return parts.map((part) => {
    if (part.to !== whole.row.slotAt?.getTime()) return partOf(whole, part);
    changeRow(whole, spanColumns(whole.row.id, part));
    whole.unsaved.partOf = stored;
    return whole;
  });
}

/**
 * A span is judged by its last time, so a change of its job must not leave times in it that differ. From this time on
 * they do: each needs another job's period, or is within a longer grace.
 */
function unlikeFrom({ job: { definition }, row }: Period, now: Date): number {
  if (definition.needs.length > 0 && row.state !== "closed") return -Infinity;
  return SETTLED_STATES.includes(row.state) ? Infinity : now.getTime() - definition.graceSeconds * 1000;
}

function withoutUnlikeTimes(period: Period, now: Date): Period[] {
  const [span, from] = [spanOf(period.row), unlikeFrom(period, now)];
  if (!span || span.to < from) return [period];
  const unlike = slotsOf(span).filter((slot) => slot >= from);
  return cut(period, [...around(span, new Set(unlike)), ...unlike.map((slot) => onlyTime(span, slot))]);
}

/** For periods that are about to be stored. Where one was loaded out of a span, this adds what is left of that span. */
export async function withRestOfSpans(periods: Period[], now: Date): Promise<Period[]> {
  if (periods.every(({ row, unsaved }) => !row.span && !unsaved.partOf)) return periods;
  const isTakenOut = ({ row, unsaved }: Period): boolean => !!unsaved.partOf && !row.span;
  const takenOut = periods.filter(isTakenOut);
  const others = new Map(periods.filter((period) => !isTakenOut(period)).map((period) => [period.row.id, period]));
  const byDay = groupBy(takenOut, ({ row }) => dayOfId(row.id));
  const rests: Period[] = [];
  // Read again, because an earlier change in this transaction may have split the same span.
  for (const stored of await spansNear(takenOut.map(({ row }) => row.id))) {
    const near = byDay.get(stored.spanDay) ?? [];
    const span = spanOf(others.get(stored.id)?.row ?? stored);
    const taken = new Set(near.flatMap(({ row }) => (span && slotIn(span, row.name)) ?? []));
    if (!span || taken.size === 0) continue;
    const jobs = near.map(({ job }) => job);
    const whole = others.get(stored.id) ?? (await withFacts(jobs, [stored]))[0];
    others.delete(stored.id);
    if (whole) rests.push(...cut(whole, around(span, taken)));
  }
  return [...takenOut, ...[...others.values(), ...rests].flatMap((period) => withoutUnlikeTimes(period, now))];
}

/** For a clock that has gone back: the times of a span that have not come are dropped, but for the row's own. */
export function withoutTimesAhead(period: Period, now: Date): Period[] {
  const span = spanOf(period.row);
  if (!span || span.to <= now.getTime()) return [period];
  const [to, count] = [previousSlot(span.schedule, now.getTime()), slotsOf(span, now.getTime()).length];
  const passed = to !== null && count > 0 ? [partOf(period, { ...span, to, count })] : [];
  changeRow(period, NO_SPAN);
  return [...passed, period];
}

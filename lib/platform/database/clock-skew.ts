import { DAY } from "@/lib/rules/schedule/wall-clock";
import { read } from "./database";

/** How far clocks may differ. It is longer than any lease, so one that is really held never counts as lying ahead. */
const SKEW_MS = 30_000;

/** What has happened cannot be dated after this, except by a clock that was fast. */
export function horizon(now: Date): Date {
  return new Date(now.getTime() + SKEW_MS);
}

/** A sign of life that is dated in the future shows nothing about the present. */
export function isRecent(at: Date, now: Date, withinMs: number): boolean {
  return at <= horizon(now) && now.getTime() - at.getTime() < withinMs;
}

/** For what cannot be undone, such as removing records: `now`, less each leap that the clock may yet take back. */
export async function steadyTime(now: Date): Promise<Date> {
  const pass = await read().watcherPass.findUnique({ where: { id: 1 } });
  const leap = await read().unwatchedSpan.findFirst({
    where: { endedAt: { gt: new Date(now.getTime() - DAY) } },
    orderBy: { beganAt: "asc" },
  });
  return new Date(Math.min(...[now, pass?.at, leap?.beganAt].map((time) => time?.getTime() ?? Infinity)));
}

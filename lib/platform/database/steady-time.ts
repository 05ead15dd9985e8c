import { read } from "@/lib/platform/database/database";
import { DAY } from "@/lib/rules/schedule/wall-clock";

/** For what cannot be undone, such as removing records: `now`, less each leap that the clock may yet take back. */
export async function steadyTime(now: Date): Promise<Date> {
  const pass = await read().watcherPass.findUnique({ where: { id: 1 } });
  const leap = await read().unwatchedSpan.findFirst({
    where: { endedAt: { gt: new Date(now.getTime() - DAY) } },
    orderBy: { beganAt: "asc" },
  });
  return new Date(Math.min(...[now, pass?.at, leap?.beganAt].map((time) => time?.getTime() ?? Infinity)));
}

import { horizon } from "@/lib/platform/database/clock-skew";

/** The server's clock has gone back. */
export interface Step {
  /** How far. */
  ms: number;
  /** It has come back into time that it had leapt over, so all that is dated ahead was stored since that leap. */
  leapt: boolean;
}

/** When something happened that is dated `time`, as nearly as can be told. */
export function trueTime(time: number, { ms, leapt }: Step, now: Date): number {
  if (time <= horizon(now).getTime()) return time;
  return leapt ? Math.min(time - ms, now.getTime()) : now.getTime();
}

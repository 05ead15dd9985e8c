import { randomBytes, randomInt } from "node:crypto";
import { periodOfSlot } from "@/lib/rules/schedule/periods";
import { nextSlot } from "@/lib/rules/schedule/slots";
import type { DrilledJob } from "./require-drill";

/** Shaped like the job's own, but long past. It varies, because a test service may remember idempotency keys. */
export function dummyPeriod({ drill, definition }: DrilledJob): string {
  if (drill.period) return drill.period;
  const { schedule, period = { unit: "slot", offset: 0 } } = definition;
  if (!schedule || !("cron" in schedule)) return `drill-${randomBytes(4).toString("hex")}`;
  const someTime = randomInt(Date.UTC(1990, 0), Date.UTC(2010, 0));
  return periodOfSlot(schedule, period, nextSlot(schedule, someTime) ?? someTime);
}

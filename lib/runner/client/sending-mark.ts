import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import type { Environment } from "@/lib/runner/config/host";

/** Unlike any other, so that its maker can tell it from a rival's. */
export function newMark(env: Environment): string {
  const order = env.RESUMEGATE_ORDER_ID ? ` order=${env.RESUMEGATE_ORDER_ID}` : "";
  return `sending host=${hostname()} pid=${process.pid} try=${randomBytes(8).toString("hex")}${periodPart(env)}${order}`;
}

function periodPart({ RESUMEGATE_JOB: job, RESUMEGATE_PERIOD: period }: Environment): string {
  return job && period ? ` for=${JSON.stringify([job, period])}` : "";
}

export function isMark(value: string): boolean {
  return /^sending( |$)/.test(value);
}

/**
 * A person who orders a resume has seen that period's earlier runs stopped. That allows one more try, and not a second.
 * It says nothing of a mark from elsewhere, whose maker may still be at work.
 */
export function mayTakeOver(mark: string, env: Environment): boolean {
  const [order, period] = [env.RESUMEGATE_ORDER_ID, periodPart(env)];
  return !!order && !!period && mark.includes(period) && !mark.endsWith(` order=${order}`);
}

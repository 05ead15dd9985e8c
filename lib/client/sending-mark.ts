import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import type { Environment } from "@/lib/runner/host";

/** Unlike any other, so that its maker can tell it from a rival's. */
export function newMark(env: Environment): string {
  const order = env.RESUMEGATE_ORDER_ID ? ` order=${env.RESUMEGATE_ORDER_ID}` : "";
  return `sending host=${hostname()} pid=${process.pid} try=${randomBytes(8).toString("hex")}${order}`;
}

export function isMark(value: string): boolean {
  return /^sending( |$)/.test(value);
}

/** A person who orders a resume has seen the earlier runs stopped. That allows one more try, and not a second. */
export function mayTakeOver(mark: string, { RESUMEGATE_ORDER_ID: order }: Environment): boolean {
  return !!order && !mark.endsWith(` order=${order}`);
}

import type { Ping } from "./read-ping";

/** A check's filter on the body of its pings, as it was set in Healthchecks. */
export interface Keywords {
  failure: string[];
  success: string[];
  start: string[];
  /** A body that has none of them is a failure. */
  failByDefault: boolean;
}

/** In Healthchecks' order, and case-sensitive as there. Keywords never overrule a ping that says it is no success. */
export function filterPing(ping: Ping, { failure, success, start, failByDefault }: Keywords): Ping {
  if (ping.signal !== "success") return ping;
  const found = (keywords: string[]): string | undefined => keywords.find((word) => ping.log?.includes(word));
  const failed = (reason: string): Ping => ({ ...ping, signs: [{ means: "failure", reason }, ...ping.signs] });
  const word = found(failure);
  if (word) return failed(`The ping has the failure keyword "${word}"`);
  if (found(success)) return ping;
  if (found(start)) return { ...ping, signal: "start" };
  if (failByDefault) return failed("The ping has none of the job's keywords");
  return { ...ping, signs: [...ping.signs, { means: "unknown", reason: "The ping has none of the job's keywords" }] };
}

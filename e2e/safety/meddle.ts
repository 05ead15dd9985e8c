import { setTimeout } from "node:timers/promises";
import type { Mishap } from "@/lib/rules/decision/testing/histories/mishaps";
import type { Meddler } from "../support/proxy";

/** Longer than a start waits. */
const HANG_MS = 4000;

const FOREIGN_REPLIES = [
  { status: 200, text: "" },
  { status: 200, text: '{"status": "ok"}' },
  { status: 401, text: "<html><body>Sign in to the proxy.</body></html>" },
  { status: 502, text: "<html><body>Bad gateway</body></html>" },
];

export interface Victims {
  /** Each gives whether it struck. */
  killRunner(path: string): Promise<boolean>;
  killServer(): Promise<boolean>;
  struck(fault: string): void;
}

/** The whole reply is read here, because the server may die while it sends one. */
export async function passOn(forward: Parameters<Meddler>[1], token?: string): Promise<Response | "drop"> {
  try {
    const reply = await forward(token);
    return new Response(await reply.text(), { status: reply.status });
  } catch {
    return "drop";
  }
}

/** Does one run's trouble to its requests. It counts once, however many of them it strikes. */
export function meddleWith(onLine: Mishap["onLine"], variant: number, victims: Victims): Meddler {
  let requests = 0;
  let hasStruck = false;
  return async (path, forward) => {
    const position = requests++ - (onLine?.after ?? Infinity);
    if (!onLine || position < 0 || position >= onLine.count) return passOn(forward);
    const { trouble } = onLine;
    const strike = () => {
      if (!hasStruck) victims.struck(trouble);
      hasStruck = true;
    };

    if (trouble === "outage" || trouble === "hung server") {
      strike();
      return setTimeout(trouble === "outage" ? 0 : HANG_MS, "drop", { ref: false });
    }
    if (trouble === "foreign reply") {
      strike();
      const { status, text } = FOREIGN_REPLIES[variant % FOREIGN_REPLIES.length]!;
      return new Response(text, { status });
    }
    const reply = passOn(forward, trouble === "refused token" ? "a-token-that-was-revoked" : undefined);
    if (trouble === "server killed") {
      // While it works on the request, or just after.
      await setTimeout(variant % 20);
      if (!hasStruck) hasStruck = await victims.killServer();
      return reply;
    }
    if ((await reply) === "drop") return "drop";
    if (trouble !== "runner killed at a request" || (!hasStruck && (await victims.killRunner(path)))) strike();
    return trouble === "lost reply" ? "drop" : reply;
  };
}

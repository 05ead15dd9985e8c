import { setTimeout as sleep } from "node:timers/promises";
import { SourceFault } from "@/lib/core/sources/connector";
import type { Reply } from "@/lib/platform/outgoing/post-once";
import { say } from "./say";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
/** GitHub's secondary limit is 900. */
const MOST_PER_MINUTE = 600;

/** GitHub's limits on one token or installation, as far as this server has been told of them. */
export class RateLimit {
  /** The requests that have counted against the hourly limit. */
  spent = 0;
  private hourly = { limit: NaN, remaining: NaN, resetAt: NaN };
  private blockedUntil = 0;
  private refusals = 0;
  private sentAt: number[] = [];

  /** Waits where requests come too fast, and throws while GitHub has asked for none. */
  async takeTurn(signal?: AbortSignal): Promise<void> {
    if (Date.now() < this.blockedUntil) throw this.fault();
    this.sentAt = this.sentAt.filter((at) => Math.abs(Date.now() - at) < MINUTE_MS);
    const oldest = this.sentAt.at(-MOST_PER_MINUTE);
    if (oldest) await sleep(oldest + MINUTE_MS - Date.now(), undefined, { signal });
    this.sentAt.push(Date.now());
  }

  /** Throws if the reply is a refusal for a limit. */
  note({ status, headers, body }: Reply): void {
    const now = Date.now();
    const header = (name: string): number => Number(headers[name] ?? NaN);
    const remaining = header("x-ratelimit-remaining");
    // The reset is a time on GitHub's clock.
    const resetAt = now + header("x-ratelimit-reset") * 1000 - (Date.parse(headers.date ?? "") || now);
    if (remaining >= 0) this.hourly = { limit: header("x-ratelimit-limit"), remaining, resetAt };
    if (status !== 304) this.spent += 1;

    const asked = [now + header("retry-after") * 1000, remaining === 0 ? resetAt + 1000 : NaN].filter(Number.isFinite);
    const isRefused = status === 429 || (status === 403 && (asked.length > 0 || /rate limit/i.test(body)));
    this.refusals = isRefused ? this.refusals + 1 : 0;
    if (isRefused && asked.length === 0) asked.push(now + MINUTE_MS * 2 ** (this.refusals - 1));
    if (isRefused || remaining === 0) this.blockedUntil = Math.min(Math.max(now, ...asked), now + HOUR_MS + MINUTE_MS);
    if (isRefused) throw this.fault();
  }

  /**
   * When to read again after a reading that cost so many requests. Once half of the hour's are gone, what is left is
   * spread over the rest of it, less a tenth for resumes and for others who use the token.
   */
  nextReading(cost: number): Date | undefined {
    const { limit, remaining, resetAt } = this.hourly;
    const left = resetAt - Date.now();
    if (!(remaining < limit / 2 && left > 0) || cost === 0) return undefined;
    return new Date(Date.now() + left * Math.min(1, cost / Math.max(1, remaining - limit / 10)));
  }

  private fault(): SourceFault {
    const until = new Date(this.blockedUntil);
    return new SourceFault(say("rateLimited", { time: until.toISOString().slice(11, 19) }), until);
  }
}

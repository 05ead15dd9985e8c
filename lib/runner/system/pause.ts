import { setTimeout as sleep } from "node:timers/promises";

/** Waits, but no longer than until `signal` aborts. */
export async function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  await sleep(milliseconds, undefined, { signal }).catch(() => undefined);
}

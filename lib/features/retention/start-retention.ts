import { setTimeout } from "node:timers/promises";
import { log } from "@/lib/base/log";
import { steadyTime } from "@/lib/platform/database/steady-time";
import { removeDeliveries } from "./remove-deliveries";
import { removeRecords } from "./remove-records";
import { retentionDays } from "./retention-days";

const SWEEP_EVERY_MS = 3_600_000;
/** Between batches, so that the first sweep of a large history leaves the database to everyone else. */
const REST_MS = 50;

const rest = (ms: number, signal: AbortSignal): Promise<boolean> => setTimeout(ms, true, { signal }).catch(() => false);

/** Any number of servers may sweep at once: each batch decides under its jobs' locks, and doing one twice does no harm. */
export async function sweep(days: number, now: Date, stopping: AbortSignal): Promise<void> {
  const before = new Date(Math.max(0, now.getTime() - days * 86_400_000));
  let record: string | null = "";
  while (record !== null && (await rest(REST_MS, stopping))) record = await removeRecords(record, before, now);
  let delivery: number | null = 0;
  while (delivery !== null && (await rest(REST_MS, stopping))) delivery = await removeDeliveries(delivery, before);
}

/** Gives the function that stops it. */
export function startRetention(): () => Promise<void> {
  const days = retentionDays();
  const stopping = new AbortController();
  const running = (async () => {
    if (days === null) return;
    do {
      await steadyTime(new Date())
        .then((now) => sweep(days, now, stopping.signal))
        .catch((error: unknown) => log.error(error, "Old records could not be removed. It is tried again in an hour."));
    } while (await rest(SWEEP_EVERY_MS, stopping.signal));
  })();
  return () => {
    stopping.abort();
    return running;
  };
}

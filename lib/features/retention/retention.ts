import { z } from "zod";
import { rest } from "@/lib/base/background";
import { parseInput } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { steadyTime } from "@/lib/platform/database/clock-skew";
import { read, write } from "@/lib/platform/database/database";
import { removePackedRecords, removeRecordRows, type PackedPlace } from "./remove-records";

// A day's summary is known to be sent by its delivery, which therefore has to outlive the day.
const WRONG_DAYS = "Give a whole number of days from 7 to 36500, or 0 to keep everything.";

export const retentionVariables = z.object({
  RESUMEGATE_RETENTION_DAYS: z
    .string()
    .optional()
    .transform((text) => Number(text || 400))
    .pipe(z.int({ error: WRONG_DAYS }).refine((days) => days === 0 || (days >= 7 && days <= 36_500), WRONG_DAYS))
    .describe("How long settled records are kept: 7 or more, or 0 for ever."),
});

/** Null where everything is kept. */
export function retentionDays(): number | null {
  return parseInput(retentionVariables, process.env).RESUMEGATE_RETENTION_DAYS || null;
}

const BATCH = 200;
const ENDED = ["sent", "failed", "cancelled"];

/** Removes one batch of messages whose story ended before `before`. Gives the ID to go on after, or null at the end. */
async function removeDeliveries(after: number, before: Date): Promise<number | null> {
  const found = await read().delivery.findMany({
    where: { id: { gt: after } },
    orderBy: { id: "asc" },
    take: BATCH,
    select: { id: true, createdAt: true, dueAt: true, open: true, status: true },
  });
  // An open one says where its alert's recovery has to go.
  const ended = found.filter(
    ({ open, status, createdAt, dueAt }) => !open && ENDED.includes(status) && createdAt < before && dueAt < before,
  );
  if (ended.length > 0)
    await write((tx) => tx.delivery.deleteMany({ where: { id: { in: ended.map(({ id }) => id) } } }));
  // IDs grow with time, so the first young one ends the search.
  const last = found[BATCH - 1];
  return last && last.createdAt < before ? last.id : null;
}

const SWEEP_EVERY_MS = 3_600_000;
/** Between batches, so that the first sweep of a large history leaves the database to everyone else. */
const REST_MS = 50;

/** Any number of servers may sweep at once: each batch decides under its jobs' locks, and doing one twice does no harm. */
export async function sweep(days: number, now: Date, stopping: AbortSignal): Promise<void> {
  const before = new Date(Math.max(0, now.getTime() - days * 86_400_000));
  let record: string | null = "";
  while (record !== null && (await rest(REST_MS, stopping))) record = await removeRecordRows(record, before, now);
  let run: PackedPlace | null = { packedAt: new Date(0), id: "" };
  while (run !== null && (await rest(REST_MS, stopping))) run = await removePackedRecords(run, before, now);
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

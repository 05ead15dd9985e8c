import type { Prisma, Tx } from "@/lib/db/driver";
import { driver } from "@/lib/db/database";
import { quoted } from "@/lib/db/tables";
import { MINUTE } from "@/lib/schedule/wall-clock";
import { horizon } from "./future";

type Column<Table extends Prisma.ModelName> = keyof Prisma.TypeMap["model"][Table]["payload"]["scalars"];

/** `reachMs` is how far ahead the column may rightly be. */
type TimeColumn = { [Table in Prisma.ModelName]: [Table, Column<Table>, reachMs?: number] }[Prisma.ModelName];

export const OUTBOX_TIMES: TimeColumn[] = [
  ["Delivery", "dueAt"],
  ["Delivery", "triedAt"],
  ["ChannelState", "busyUntil"],
  ["ChannelState", "okAt"],
];

/** Add a column here if work waits for it, or if it is a sign of life. */
export const OTHER_TIMES: TimeColumn[] = [
  ["Channel", "createdAt"],
  ["Delivery", "createdAt"],
  ["N8nPoll", "dueAt"],
  ["N8nPoll", "busyUntil"],
  ["N8nWorkflow", "watchedFrom"],
  ["Import", "heardAt"],
  ["Probe", "at"],
  ["AttemptCount", "until", 15 * MINUTE],
];

export async function pullBackColumns(tx: Tx, columns: TimeColumn[], now: Date): Promise<void> {
  for (const [table, column, reachMs = 0] of columns) {
    const furthest = new Date(now.getTime() + reachMs);
    const sql = `UPDATE ${quoted(table)} SET ${quoted(column)} = ? WHERE ${quoted(column)} > ?`;
    await tx.$executeRawUnsafe(driver().placeholders(sql), furthest, horizon(furthest));
  }
}

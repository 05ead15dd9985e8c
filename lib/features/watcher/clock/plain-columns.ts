import { driver } from "@/lib/platform/database/database";
import type { Prisma, Tx } from "@/lib/platform/database/driver";
import { horizon } from "@/lib/platform/database/future";
import { quoted } from "@/lib/platform/database/tables";
import { MINUTE } from "@/lib/rules/schedule/wall-clock";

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

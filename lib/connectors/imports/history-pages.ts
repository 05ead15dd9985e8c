import type { Period } from "@/lib/platform/database/driver";
import { query } from "@/lib/platform/database/sql";

export type ListedPeriod = Pick<Period, "id" | "name" | "sortAt">;

/** All of a job's periods, oldest first, so many at a time. */
export async function* historyPages(jobId: number, size: number): AsyncGenerator<ListedPeriod[]> {
  let last: ListedPeriod | undefined;
  do {
    const page: ListedPeriod[] = await query(
      `SELECT "id", "name", "sortAt" FROM "Period" WHERE "jobId" = ? ${last ? `AND "sortAt" >= ? AND ("sortAt" > ? OR "id" > ?)` : ""}
       ORDER BY "sortAt", "id" LIMIT ${size}`,
      ...[jobId, ...(last ? [last.sortAt, last.sortAt, last.id] : [])],
    );
    if (page.length > 0) yield page;
    last = page[size - 1];
  } while (last);
}

import { pacer } from "@/lib/base/slices";
import { query } from "@/lib/platform/database/sql";
import type { Window } from "./timeline/find-periods";

const ROWS_AT_ONCE = 1000;

/**
 * The rows whose `at` lies in the window, oldest first, read a page at a time. `select` names their table `t`, and ends
 * in a condition.
 */
export async function rowsInWindow<Row extends { id: string | number; at: Date }>(
  { from, to }: Window,
  select: string,
  ...parameters: unknown[]
): Promise<Row[]> {
  const pace = pacer();
  const rows: Row[] = [];
  for (;;) {
    const last = rows.at(-1);
    const page = await query<Row>(
      `${select} AND t."at" >= ? AND t."at" < ? ${last ? `AND (t."at" > ? OR t."id" > ?)` : ""}
       ORDER BY t."at", t."id" LIMIT ${ROWS_AT_ONCE}`,
      ...[...parameters, last?.at ?? from, to, ...(last ? [last.at, last.id] : [])],
    );
    rows.push(...page);
    if (page.length < ROWS_AT_ONCE) return rows;
    await pace();
  }
}

import type { Prisma } from "@/lib/platform/database/driver";
import { quietRank } from "./cache-columns";

/**
 * The indexes by rank leave out the periods that are `ok`, and SQLite uses them only where a statement says so word for
 * word. So add this to any condition on the rank, other than `< FIRST_QUIET_RANK` and `< WAITING_RANK`.
 */
export const NOT_OK = `"rank" <> ${quietRank("ok")}`;

/** The same for Prisma. */
export function ranked(rank: Prisma.IntFilter): { rank: Prisma.IntFilter } {
  return { rank: { ...rank, not: quietRank("ok") } };
}

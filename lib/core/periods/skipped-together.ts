import type { PeriodKey } from "@/lib/base/fields";
import { read } from "@/lib/platform/database/database";
import type { Prisma } from "@/lib/platform/database/driver";
import type { ActOf } from "@/lib/rules/decision/acts";
import { ranked } from "./by-rank";
import { quietRank } from "./cache-columns";
import { PERIOD_KEY, keyOf } from "./change-period";

/** One "Skip many" gives all its closures one author and one time, and a closed period dates from its closure. */
function batchOf({ at, by }: ActOf<"closure">): Prisma.PeriodWhereInput {
  const since = new Date(at);
  return {
    ...ranked({ equals: quietRank("closed") }),
    since,
    reason: "skipped",
    acts: { some: { at: since, byId: by.id } },
  };
}

/** The periods that were skipped with this closure and are still closed, its own included. None for any other closure. */
export async function skippedTogether(closure: ActOf<"closure">): Promise<PeriodKey[]> {
  if (closure.as !== "skipped") return [];
  return (await read().period.findMany({ where: batchOf(closure), ...PERIOD_KEY })).map(keyOf);
}

export function isSameBatch(one: ActOf<"closure">, other: ActOf<"closure">): boolean {
  return one.at === other.at && one.by.id === other.by.id;
}

import { FIRST_QUIET_RANK } from "@/lib/core/periods/cache-columns";
import { hasRole, requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Prisma } from "@/lib/platform/database/driver";
import { query } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import { HANDOFF_LISTS, type HandoffList, type HandoffsPage, type WaitingCounts } from "@/lib/protocol/handoffs";
import { readApprovals } from "./approvals";
import { listHandoffs } from "./list-handoffs";
import { otherLeadExists } from "./people";

type Where = Prisma.HandoffWhereInput;

const MOST_LISTED = 50;
const MOST_FINISHED = 20;

const STOPPED: Where = { period: { rank: { lt: FIRST_QUIET_RANK } } };
const STANDING: Where = { status: { in: ["open", "accepted"] } };
const NOTHING: Where = { id: { in: [] } };

/** The IDs of those that the same period has no later hand-off than. */
async function latest(where: Where): Promise<string[]> {
  const rows = await read().handoff.findMany({
    where: { ...where, ...STOPPED },
    select: {
      id: true,
      period: { select: { handoffs: { where: { status: { not: "withdrawn" } }, select: { id: true } } } },
    },
  });
  return rows.filter(({ id, period }) => period.handoffs.every((each) => each.id <= id)).map(({ id }) => id);
}

const sentBackTo = ({ id }: Actor): Promise<string[]> =>
  latest({ status: { in: ["sent_back", "returned"] }, fromId: id });
const toAccept = ({ id }: Actor): Where => ({ status: "open", toId: id, ...STOPPED });
const toSign = ({ id }: Actor, otherLead: boolean): Where => ({
  ...STANDING,
  leadReview: null,
  ...(otherLead && { fromId: { not: id } }),
});

/** What each list would hold, were it the only one. */
async function conditions(actor: Actor, otherLead: boolean): Promise<Record<HandoffList, Where>> {
  return {
    toAccept: toAccept(actor),
    sentBack: { id: { in: await sentBackTo(actor) } },
    toSign: hasRole(actor, "lead") ? toSign(actor, otherLead) : NOTHING,
    held: { id: { in: await latest({ status: "accepted", toId: actor.id }) } },
    others: { ...STANDING, OR: [{ leadReview: null }, STOPPED] },
    finished: { id: { not: "" } },
  };
}

export async function readHandoffs(actor: Actor, now: Date): Promise<HandoffsPage> {
  requireRole(actor, "viewer");
  const otherLead = await otherLeadExists(actor);
  const fits = await conditions(actor, otherLead);
  const lists = {} as HandoffsPage["lists"];
  for (const [position, name] of HANDOFF_LISTS.entries()) {
    const where = { AND: [fits[name], ...HANDOFF_LISTS.slice(0, position).map((earlier) => ({ NOT: fits[earlier] }))] };
    const [id, take] = name === "finished" ? (["desc", MOST_FINISHED] as const) : (["asc", MOST_LISTED] as const);
    const total = await read().handoff.count({ where });
    lists[name] = { total, items: total > 0 ? await listHandoffs({ where, orderBy: { id }, take }, now) : [] };
  }
  return { lists, ...(await readApprovals(actor, now)), otherLeadExists: otherLead };
}

/** What only this person, or a lead such as they, can move on. */
export async function countWaiting(actor: Actor, now: Date): Promise<WaitingCounts> {
  requireRole(actor, "viewer");
  const count = (where: Where): Promise<number> => read().handoff.count({ where });
  // Triage asks at each load, and most people have no hand-off at all.
  const own = await query(
    `SELECT "id" FROM "Handoff" WHERE "toId" = ? AND "status" = 'open'
     UNION ALL SELECT "id" FROM "Handoff" WHERE "fromId" = ? AND "status" IN ('sent_back', 'returned') LIMIT 1`,
    ...[actor.id, actor.id],
  );
  const { approvals, rulings } = await readApprovals(actor, now);
  return {
    toAccept: own.length > 0 ? await count(toAccept(actor)) : 0,
    sentBack: own.length > 0 ? (await sentBackTo(actor)).length : 0,
    toSign: hasRole(actor, "lead") ? await count(toSign(actor, await otherLeadExists(actor))) : 0,
    toApprove: approvals.filter(({ answeredByReader }) => !answeredByReader).length,
    approved: rulings.filter(({ declinedFor }) => declinedFor === null).length,
    declined: rulings.filter(({ declinedFor }) => declinedFor !== null).length,
  };
}

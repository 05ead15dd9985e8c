import { groupBy } from "@/lib/base/collections";
import { queuedAtSource } from "@/lib/connectors/hermes/queued-work";
import { findRows } from "@/lib/platform/database/sql";
import type { SkipCaution } from "@/lib/protocol/periods";
import { actsOf } from "@/lib/rules/decision/acts";
import { judgeRuns } from "@/lib/rules/decision/judge-runs";
import { factsOf, type Period } from "./period";

/** Gives, for each of these stops, the signs that somebody is working on it or that it left something behind. */
export async function readSkipCautions(periods: Period[], now: Date): Promise<(period: Period) => SkipCaution[]> {
  const ids = periods.map(({ row }) => row.id);
  const standing = (await findRows("Handoff", "periodId", ids)).filter(
    ({ status }) => status === "open" || status === "accepted",
  );
  const handoffs = groupBy(standing, ({ periodId }) => periodId);
  const retried = new Set<Period>();
  for (const period of periods) if ((await queuedAtSource(period, now)) === "retry") retried.add(period);

  return (period) => {
    const { row, acts } = period;
    const handoff = handoffs
      .get(row.id)
      ?.toSorted((a, b) => a.createdAt.getTime() - b.createdAt.getTime())
      .at(-1);
    const answer = actsOf(acts, "answer").at(-1);
    const note = actsOf(acts, "note").at(-1);
    const hasArtifact = judgeRuns(factsOf(period), now.getTime()).some(
      ({ artifact }) => Object.keys(artifact).length > 0,
    );

    const cautions: SkipCaution[] = [];
    if (retried.has(period)) cautions.push({ code: "retry_pending", person: null });
    if (handoff) cautions.push({ code: "handed_off", person: { id: handoff.toId, name: handoff.toName } });
    if (row.ownerId && row.ownerId !== handoff?.toId)
      cautions.push({ code: "taken", person: { id: row.ownerId, name: row.owner ?? "" } });
    if (answer) cautions.push({ code: "answered", person: answer.by });
    if (note) cautions.push({ code: "noted", person: note.by });
    if (hasArtifact) cautions.push({ code: "artifact", person: null });
    return cautions;
  };
}

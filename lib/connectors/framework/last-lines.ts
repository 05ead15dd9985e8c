import type { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { identifier, periodKey } from "@/lib/base/fields";
import { verbatim } from "@/lib/base/invalid";
import { maskSecrets } from "@/lib/base/mask-secrets";
import { statementOf } from "@/lib/base/statement";
import { changePeriod } from "@/lib/core/periods/change-period";
import { addAuditEntry } from "@/lib/core/periods/period";
import { readableOutput, runWithOutput } from "@/lib/core/probes/fetched-output";
import { SourceFault, connectorOf } from "@/lib/core/sources/connector";
import { attemptsOf } from "@/lib/core/sources/evidence";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { requireRole } from "@/lib/platform/access/actor";
import type { Actor } from "@/lib/protocol/access";
import type { LastLines } from "@/lib/protocol/attempts";
import { settingsOf } from "./manage-sources";

export const lastLinesInput = periodKey.extend({ runId: identifier.optional() });

/** The request is recorded before anything is fetched. What is fetched goes to the person, and is not stored. */
export async function fetchLastLines(
  actor: Actor,
  input: z.infer<typeof lastLinesInput>,
  now: Date,
): Promise<{ runId: string; parts: LastLines[] }> {
  requireRole(actor, "responder");
  const { runId, fetch } = await changePeriod(input, now, async ({ tx, period, decision }) => {
    const wanted = input.runId ?? runWithOutput(decision);
    const runId = period.runs.find((run) => run.runId === wanted)?.runId ?? "";
    const source = await tx.source.findFirst({ where: { id: period.job.sourceId ?? "" } });
    const [settings, lastLines] = source ? [settingsOf(source), connectorOf(source.kind).lastLines] : [];
    const { job, attempts } = await attemptsOf(period.job.id, runId ? [runId] : []);
    const attempt = attempts.get(runId);
    if (!settings || !lastLines || !job || !attempt) throw new Problem("conflict", sourceError("noLastLines"));
    addAuditEntry(period, { actor, action: "probe.output_requested", at: now, detail: { runId } });
    return { runId, fetch: () => lastLines({ settings, job, attempt }) };
  });
  const parts = await fetch().catch((error: unknown) => {
    if (!(error instanceof SourceFault)) throw error;
    throw new Problem("conflict", statementOf(error.phrase) ?? verbatim(error.message));
  });
  return {
    runId,
    parts: parts.map(({ name, text }) => ({ name: maskSecrets(name), text: text && readableOutput(text) })),
  };
}

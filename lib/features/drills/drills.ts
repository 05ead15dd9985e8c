import { z } from "zod";
import { label } from "@/lib/base/fields";
import { saying } from "@/lib/base/invalid";
import type { Job } from "@/lib/core/jobs/job";
import { findJob, lockJob } from "@/lib/core/jobs/load-jobs";
import { hostText } from "@/lib/core/probes/report-findings";
import { requestError } from "@/lib/i18n/en/request-errors";
import { requireJobAccess } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { read, write } from "@/lib/platform/database/database";
import { onlyPage } from "@/lib/platform/database/paging";
import type { Actor } from "@/lib/protocol/access";
import { DRILLS, type DrillInput, type DrillView } from "@/lib/protocol/drills";
import type { Page } from "@/lib/protocol/periods";
import { sentStatement, statementBeside } from "@/lib/protocol/statement-schema";

const HISTORY_LENGTH = 20;

export const drillInput = z.object({
  host: label(255),
  results: z
    .array(
      z.object({
        drill: z.enum(DRILLS),
        outcome: z.enum(["passed", "failed", "skipped", "cannot_tell"]),
        detail: hostText,
        detailStatement: sentStatement,
      }),
    )
    .refine(
      (results) =>
        results.length === DRILLS.length && DRILLS.every((name) => results.some(({ drill }) => drill === name)),
      saying(requestError("drillResults", { drills: DRILLS.join(", ") })),
    ),
  destinationRefusesDuplicates: z.boolean().nullable(),
}) satisfies z.ZodType<DrillInput>;

const stagesOf = ({ definition }: Job): string =>
  JSON.stringify(definition.stages.map(({ name, kind, needs }) => (needs ? [name, kind, needs] : [name, kind])));

export async function reportDrill(actor: Actor, name: string, sent: DrillInput, now: Date): Promise<void> {
  requireJobAccess(actor, name);
  const results = sent.results.map((each) => ({
    ...each,
    detailStatement: statementBeside(each.detail, each.detailStatement),
  }));
  const report = { ...sent, results };
  await write(async (tx) => {
    const job = await lockJob(tx, name);
    await tx.drill.create({
      data: { jobId: job.id, at: now, by: actor.name, stages: stagesOf(job), report: JSON.stringify(report) },
    });
    await audit(tx, { actor, action: "job.drilled", at: now, job: job.name });
  });
}

/** Newest first. */
export async function drillsOf(job: Job, take: number): Promise<DrillView[]> {
  const rows = await read().drill.findMany({ where: { jobId: job.id }, orderBy: { id: "desc" }, take });
  return rows.map(({ report, at, by, stages }) => ({
    ...(JSON.parse(report) as DrillInput),
    at: at.toISOString(),
    by,
    outdated: stages !== stagesOf(job),
  }));
}

export async function listDrills(actor: Actor, name: string): Promise<Page<DrillView>> {
  requireJobAccess(actor, name, "viewer");
  return onlyPage(await drillsOf(await findJob(name), HISTORY_LENGTH));
}

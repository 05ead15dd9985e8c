import { z } from "zod";
import { groupBy, mustGet } from "@/lib/base/collections";
import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { jobKey, label } from "@/lib/base/fields";
import { statements } from "@/lib/base/statement";
import { applyDefinition } from "@/lib/core/definitions/apply-definition";
import { setFieldOwner } from "@/lib/core/definitions/host-change";
import { safeToRunAgain } from "@/lib/core/definitions/safe-to-run-again";
import { findJobs, lockOrCreateJobs, takenKeys } from "@/lib/core/jobs/load-jobs";
import { ownEntries } from "@/lib/core/jobs/own-entries";
import { crontab as words } from "@/lib/i18n/en/crontab";
import { requireJobAccess, requireRole } from "@/lib/platform/access/actor";
import { keyedDigest } from "@/lib/platform/access/sealing";
import { audit } from "@/lib/platform/audit/audit";
import { read, write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import { LONGEST_CRONTAB, type CrontabImport } from "@/lib/protocol/crontab";
import { defaultDefinition, type JobDefinition } from "@/lib/protocol/job-definition";
import { REPEAT_SAFE_GROUNDS } from "@/lib/rules/decision/stages";
import { graceForRandomDelay } from "@/lib/rules/schedule/dialects";
import type { Existing, Named } from "./name-jobs";
import { planImport } from "./plan-import";
import { say } from "./say";

const lineProblem = statements("crontab.problem", words.problem);

const lineNumber = z.string().regex(/^\d+$/);

export const crontabInput = z.strictObject({
  crontab: z.string().max(LONGEST_CRONTAB),
  timeZone: label(100),
  userColumn: z.boolean().optional(),
  ignoreCronTz: z.boolean().optional(),
  prefix: label(100).optional(),
  host: label(255).optional(),
  sameJobs: z.boolean().optional(),
  names: z.record(lineNumber, z.string()).optional(),
  safeToRunAgain: z.record(lineNumber, z.enum(REPEAT_SAFE_GROUNDS)).optional(),
  runner: z.array(label(300)).min(1).max(5).optional(),
  dryRun: z.boolean().optional(),
});

type Input = z.infer<typeof crontabInput> & { address: string };

/** A line's mark is in the entry that defined its job, where no later change to the job can lose it. */
async function readExisting(): Promise<Existing> {
  // In this order, a job that another import has just made is known, and not mistaken for a stranger's.
  const keys = await takenKeys();
  const entries = await read().auditEntry.findMany({
    where: { action: "job.defined", detail: { startsWith: '{"crontabLine":' } },
    select: { job: true, detail: true, at: true },
    orderBy: { id: "asc" },
  });
  const jobs = await findJobs(entries.map(({ job }) => job ?? ""));
  const isOwn = await ownEntries([...jobs.values()]);
  const imports = entries.flatMap(({ job: name, detail, at }) => {
    const job = jobs.get(jobKey(name ?? ""));
    if (!job || !isOwn(job, { job: name, at })) return [];
    const { crontabLine, crontabHost } = JSON.parse(detail) as { crontabLine: string; crontabHost?: string };
    return { job: job.name, mark: crontabLine, hostMark: crontabHost };
  });
  return {
    keys,
    imported: groupBy(imports, ({ mark }) => mark),
    markOf: keyedDigest,
  };
}

/** One stage, as the runner reports a wrapped command. Cron starts a line while its last run goes on, so that stays. */
function definitionOf({ schedule, variables }: Named, now: Date): JobDefinition {
  const defaults = defaultDefinition(now);
  const graceSeconds = graceForRandomDelay(variables.RANDOM_DELAY) ?? defaults.graceSeconds;
  return { ...defaults, schedule, graceSeconds, stages: [{ name: "run", kind: "save" }], overlap: "allow" };
}

async function createJobs(tx: Tx, actor: Actor, lines: Named[], input: Input, now: Date): Promise<void> {
  const { jobs, created } = await lockOrCreateJobs(
    tx,
    lines.map(({ name }) => name),
    now,
  );
  for (const line of lines) {
    const job = mustGet(jobs, jobKey(line.name));
    // On PostgreSQL, another server can have made it between the look and the insert.
    if (!created.has(job.key) || job.createdAt.getTime() !== now.getTime() || job.definition.overlap === "allow") {
      throw new Problem("conflict", say("madeMeanwhile", { job: job.name }));
    }
    job.confirmed = actor.kind === "person";
    const ground = input.safeToRunAgain?.[line.line] ?? null;
    const definition = safeToRunAgain(definitionOf(line, now), ground);
    if (ground) await setFieldOwner(tx, job, ["catchUp"], "person");
    await applyDefinition(tx, job, definition, now);
    const detail = { crontabLine: line.mark, crontabHost: keyedDigest(input.host ?? input.address), definition };
    await audit(tx, { actor, action: "job.defined", at: now, job: job.name, detail });
  }
}

/** Of the crontab, only names, schedules and marks are kept. No job that exists is changed. */
export async function importCrontab(actor: Actor, input: Input, serverUrl: string, now: Date): Promise<CrontabImport> {
  if (actor.kind !== "job") requireRole(actor, "responder");
  const { answer, toCreate } = planImport(input, await readExisting(), serverUrl, now);
  for (const { name, status } of answer.jobs) if (status !== "wrapped") requireJobAccess(actor, name);
  for (const line of Object.keys(input.safeToRunAgain ?? {})) {
    if (actor.kind !== "person") throw new Problem("forbidden", say("onlyPeople"));
    if (!toCreate.some((job) => job.line === Number(line))) {
      throw badInput(fieldError(`safeToRunAgain.${line}`, say("notNew", { line })));
    }
  }
  if (input.dryRun) return answer;

  const badNames = answer.problems.filter(({ code }) => code === "badName" || code === "nameTaken");
  if (badNames.length > 0)
    throw badInput(...badNames.map(({ line, code }) => fieldError(`names.${line}`, lineProblem(code))));
  if (toCreate.length > 0) await write((tx) => createJobs(tx, actor, toCreate, input, now));
  return answer;
}

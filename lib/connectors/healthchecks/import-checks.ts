import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import { groupBy, chunks } from "@/lib/base/collections";
import { jobKey } from "@/lib/base/fields";
import { defineJob } from "@/lib/core/definitions/define-job";
import { findJob, lockJob, takenKeys } from "@/lib/core/jobs/load-jobs";
import { pings as words } from "@/lib/i18n/en/pings";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { read } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import { freeName, addCheck, changeChecks, uuidColumns } from "./checks";
import { readChecks, type Check, type checksReply } from "./read-checks";
import type { CheckNote, CheckRow, ChecksImported } from "./views";

interface Planned extends Pick<CheckRow, "job" | "action"> {
  check: Check;
  notes: CheckNote[];
}

/** What importing these would do. It changes nothing, so the preview and the import cannot differ. */
async function planImport(checks: Check[]): Promise<Planned[]> {
  const jobs = await read().job.findMany({ select: { id: true, name: true } });
  const nameById = new Map(jobs.map(({ id, name }) => [id, name]));
  const taken = await takenKeys();
  const rows = await read().pingCheck.findMany({
    select: { id: true, jobKey: true, slug: true, importedAs: true, standIn: true, keywords: true },
  });
  const here = rows.map(({ id, ...row }) => ({ ...row, job: nameById.get(id) ?? row.jobKey }));
  const imported = new Map(here.map((row) => [row.importedAs, row]));
  const bySlug = groupBy(here, (row) => row.slug);

  const plan = checks.map((check): Planned => {
    const { uniqueKey, slug } = check;
    const known = imported.get(uniqueKey);
    if (known) {
      const action = (known.standIn && check.uuid) || (check.keywords && !known.keywords) ? "link" : "known";
      known.standIn &&= !check.uuid;
      return { check, job: known.job, action, notes: [] };
    }
    // The client may have moved first, and made its job with `create=1`.
    const early = slug ? bySlug.get(slug)?.find((row) => !row.importedAs) : undefined;
    const job = early?.job ?? freeName(check.name, taken);
    const row = Object.assign(early ?? { job, jobKey: jobKey(job), slug }, {
      keywords: check.keywords && JSON.stringify(check.keywords),
      importedAs: uniqueKey,
      standIn: !check.uuid,
    });
    imported.set(uniqueKey, row);
    taken.add(row.jobKey);
    if (slug && !early) bySlug.set(slug, [...(bySlug.get(slug) ?? []), row]);
    const renamed = !early && job !== check.name;
    return {
      check,
      job,
      action: early ? "link" : "add",
      notes: renamed ? [...check.notes, "renamed"] : [...check.notes],
    };
  });
  for (const { check, notes } of plan)
    if (check.slug && (bySlug.get(check.slug)?.length ?? 0) > 1) notes.push("shared_slug");
  return plan;
}

export const importChecksQuery = z.object({ dryRun: z.stringbool().default(false) });

/** Keeps each commit short, so that pings are answered in between. */
const CHECKS_PER_COMMIT = 50;

async function importCheck(tx: Tx, actor: Actor, { check, job: name, action }: Planned, now: Date): Promise<void> {
  const existing = action === "link" ? await lockJob(tx, name) : null;
  // Its schedule starts now, so nothing is expected of the past and nobody is paged for it.
  if (!existing?.confirmed) await defineJob(actor, name, { ...check.definition, since: now.toISOString() }, now);
  const columns = {
    importedAs: check.uniqueKey,
    postOnly: check.postOnly,
    keywords: check.keywords && JSON.stringify(check.keywords),
  };
  const held = existing && (await tx.pingCheck.findUnique({ where: { id: existing.id } }));
  // The UUID that an earlier import gave may have been replaced since, on purpose.
  const keepsUuid = held?.importedAs && !held.standIn;
  const uuid = keepsUuid ? {} : check.uuid ? uuidColumns(check.uuid) : { standIn: true };
  if (existing) await tx.pingCheck.update({ where: { id: existing.id }, data: { ...columns, ...uuid } });
  else await addCheck(tx, await findJob(name), { ...columns, ...uuid, slug: check.slug });
  await audit(tx, { actor, action: "ping.check_imported", at: now, job: name, detail: { slug: check.slug } });
}

async function importSome(actor: Actor, checks: Check[], now: Date): Promise<Planned[]> {
  await setImmediate();
  return changeChecks(async (tx) => {
    // Planned again under the lock: someone else may be importing the same list.
    const plan = await planImport(checks);
    for (const planned of plan) if (planned.action !== "known") await importCheck(tx, actor, planned, now);
    return plan;
  });
}

/** Makes a job of each check. One that was imported before is left as it is, with whatever people have changed since. */
export async function importChecks(
  actor: Actor,
  reply: z.output<typeof checksReply>,
  { dryRun }: z.infer<typeof importChecksQuery>,
  now: Date,
): Promise<ChecksImported> {
  requireRole(actor, "responder");
  const plan = await planImport(readChecks(reply, now));
  for (const some of dryRun
    ? []
    : chunks(
        plan.filter(({ action }) => action !== "known"),
        CHECKS_PER_COMMIT,
      )) {
    const done = await importSome(
      actor,
      some.map(({ check }) => check),
      now,
    );
    done.forEach(({ job, action }, at) => Object.assign(some[at] as Planned, { job, action }));
  }
  const count = (wanted: Planned["action"]): number => plan.filter(({ action }) => action === wanted).length;
  return {
    added: count("add"),
    linked: count("link"),
    known: count("known"),
    checks: plan.map(({ check: { slug, definition }, job, action, notes }) => ({
      job,
      slug,
      action,
      schedule: definition.schedule ?? null,
      graceSeconds: definition.graceSeconds ?? 0,
      notes: notes.map((code) => ({ code, message: words.note[code] })),
    })),
  };
}

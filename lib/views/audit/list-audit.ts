import { z } from "zod";
import { chunks } from "@/lib/base/collections";
import { identifier, instant, jobName, periodName, prose } from "@/lib/base/fields";
import { pacer } from "@/lib/base/slices";
import { findJob, findJobs } from "@/lib/core/jobs/load-jobs";
import { LOCALES } from "@/lib/i18n/locales";
import { translator } from "@/lib/i18n/translator";
import { SYSTEM, requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Prisma } from "@/lib/platform/database/driver";
import { pageOf, paging, readCursor } from "@/lib/platform/database/paging";
import { containing, findRows, placesFor, query, IDS_AT_ONCE } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import { AUDIT_ACTIONS, RESUME_ENDINGS, type AuditAction, type AuditEntryView } from "@/lib/protocol/audit";
import { namesOf } from "@/lib/protocol/job-names";
import type { Page } from "@/lib/protocol/periods";

export const auditFilter = z.object({
  q: prose(200).optional(),
  /** The ID of a person, or of a job token. */
  actor: identifier.optional(),
  action: z.enum(AUDIT_ACTIONS).optional(),
  job: jobName.optional(),
  period: periodName.optional(),
  from: instant.optional(),
  /** Up to, and not including. */
  to: instant.optional(),
});

type AuditFilter = z.infer<typeof auditFilter>;

type Condition = [sql: string, ...parameters: unknown[]];

const like = (column: string, text: string): Condition => [
  `lower("${column}") LIKE lower(?) ESCAPE '!'`,
  containing(text),
];

function joined(conditions: Condition[], by: "AND" | "OR"): Condition {
  return [`(${conditions.map(([sql]) => sql).join(` ${by} `)})`, ...conditions.flatMap(([, ...values]) => values)];
}

/** People search for what the page shows, so an action matches by its words in either language too. */
function mentioning(word: string): Condition {
  const mentions = (text: string): boolean => text.toLowerCase().includes(word.toLowerCase());
  const translators = LOCALES.map((locale) => translator(locale));
  const actions = AUDIT_ACTIONS.filter(
    (action) => mentions(action) || translators.some((t) => mentions(t(`history.action.${action}`))),
  );
  const endings = RESUME_ENDINGS.filter(({ ending }) =>
    translators.some((t) => mentions(t(`history.resumeEnded.${ending}`))),
  ).map(({ field, ending }) => joined([[`"action" = 'order.ended'`], like("detail", `"${field}":"${ending}"`)], "AND"));
  return joined(
    [
      ...["actorName", "job", "period"].map((column) => like(column, word)),
      like("detail", JSON.stringify(word).slice(1, -1)),
      ...(actions.length > 0 ? [[`"action" IN (${placesFor(actions)})`, ...actions] as Condition] : []),
      ...endings,
    ],
    "OR",
  );
}

/** Under any of its names. A job that was deleted is known by the entry that says so. */
async function aboutJob(name: string): Promise<Condition> {
  const [job] = (await findJobs([name])).values();
  const deletion = !job && (await read().auditEntry.findFirst({ where: { job: name, action: "job.deleted" } }));
  const names = deletion
    ? namesOf({ name, ...(JSON.parse(deletion.detail) as { formerNames: string[] }) })
    : namesOf(job ?? (await findJob(name)));
  return [`"job" IN (${placesFor(names)})`, ...names];
}

const ENTRIES_AT_ONCE = 5000;

/** Gives a way to read the IDs of the matching entries, newest first. It throws if there is no such job. */
export async function searchAudit(filter: AuditFilter): Promise<(take: number, before?: number) => Promise<number[]>> {
  const { q = "", actor, action, job, period, from, to } = filter;
  const compared: Condition[] = [
    [`"actorId" = ?`, actor],
    [`"action" = ?`, action],
    [`"period" = ?`, period],
    [`"at" >= ?`, from && new Date(from)],
    [`"at" < ?`, to && new Date(to)],
  ];
  const conditions = [
    ...compared.filter(([, value]) => value),
    ...(job ? [await aboutJob(job)] : []),
    ...q.split(/\s+/).filter(Boolean).map(mentioning),
  ];
  async function find(take: number, from: number, before: number): Promise<number[]> {
    const bounds: Condition = from > 0 ? [`"id" >= ? AND "id" < ?`, from, before] : [`"id" < ?`, before];
    const [sql, ...parameters] = joined([...conditions, bounds], "AND");
    const rows = await query<{ id: number }>(
      `SELECT "id" FROM "AuditEntry" WHERE ${sql} ORDER BY "id" DESC LIMIT ${take}`,
      ...parameters,
    );
    return rows.map(({ id }) => id);
  }
  // No index finds words, or a period without its job, so such a search reads the log a part at a time.
  const part = q.trim() || (period && !job) ? ENTRIES_AT_ONCE : Infinity;
  return async (take, before = Infinity) => {
    const newest = (await read().auditEntry.findFirst({ orderBy: { id: "desc" }, select: { id: true } }))?.id ?? 0;
    const ids: number[] = [];
    const pace = pacer();
    for (let end = Math.min(before, newest + 1); end > 0 && ids.length < take; end -= part) {
      ids.push(...(await find(take - ids.length, end - part, end)));
      await pace();
    }
    return ids;
  };
}

export const auditQuery = paging.extend(auditFilter.shape);

/** A finding's text is kept apart from the log, so that it can be blanked. */
async function withFindings(entries: AuditEntryView[]): Promise<AuditEntryView[]> {
  const attached = entries.filter(({ action }) => action === "finding.attached");
  const ids = attached.map(({ detail }) => String(detail.findingId));
  const texts = new Map((await findRows("AssistantFinding", "id", ids)).map(({ id, text }) => [id, text]));
  for (const { detail } of attached) detail.text = texts.get(String(detail.findingId));
  return entries;
}

/** Newest first. */
export async function auditEntries(where: Prisma.AuditEntryWhereInput, take: number): Promise<AuditEntryView[]> {
  const rows = await read().auditEntry.findMany({ where, orderBy: { id: "desc" }, take });
  const entries = rows.map((row) => ({
    id: row.id,
    at: row.at.toISOString(),
    action: row.action as AuditAction,
    actor: { kind: row.actorKind, id: row.actorId, name: row.actorName, tokenId: row.tokenId },
    job: row.job,
    period: row.period,
    detail: JSON.parse(row.detail) as Record<string, unknown>,
  }));
  return withFindings(entries);
}

export async function entriesById(ids: number[]): Promise<AuditEntryView[]> {
  const entries: AuditEntryView[] = [];
  for (const some of chunks(ids, IDS_AT_ONCE)) entries.push(...(await auditEntries({ id: { in: some } }, some.length)));
  return entries;
}

export async function listAudit(actor: Actor, query: z.infer<typeof auditQuery>): Promise<Page<AuditEntryView>> {
  requireRole(actor, "lead");
  const ids = await (await searchAudit(query))(query.limit + 1, readCursor(z.int32(), query.cursor));
  return pageOf(await entriesById(ids), query.limit, (entry) => entry.id);
}

/** Whom the log can be narrowed to. People who were removed are still in it. */
export async function listAuditActors(actor: Actor): Promise<{ id: string; name: string }[]> {
  requireRole(actor, "lead");
  const people = await read().user.findMany({ select: { id: true, name: true }, orderBy: { name: "asc" } });
  return [...people, { id: SYSTEM.id, name: SYSTEM.name }];
}

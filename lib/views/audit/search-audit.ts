import { z } from "zod";
import { identifier, instant, jobName, periodName, prose } from "@/lib/base/fields";
import { findJob } from "@/lib/core/jobs/find-job";
import { LOCALES } from "@/lib/i18n/locales";
import { translator } from "@/lib/i18n/translator";
import { containing, placesFor, query } from "@/lib/platform/database/sql";
import { AUDIT_ACTIONS } from "@/lib/protocol/audit";
import { RESUME_ENDINGS } from "@/lib/protocol/resume-endings";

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

export type AuditFilter = z.infer<typeof auditFilter>;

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

/** Gives a way to read the IDs of the matching entries, newest first. It throws if there is no such job. */
export async function searchAudit(filter: AuditFilter): Promise<(take: number, before?: number) => Promise<number[]>> {
  const { q = "", actor, action, job, period, from, to } = filter;
  const compared: Condition[] = [
    [`"actorId" = ?`, actor],
    [`"action" = ?`, action],
    [`"job" = ?`, job && (await findJob(job)).name],
    [`"period" = ?`, period],
    [`"at" >= ?`, from && new Date(from)],
    [`"at" < ?`, to && new Date(to)],
  ];
  const conditions = [...compared.filter(([, value]) => value), ...q.split(/\s+/).filter(Boolean).map(mentioning)];
  return async (take, before) => {
    const [sql, ...parameters] = joined([...conditions, before === undefined ? ["true"] : [`"id" < ?`, before]], "AND");
    const rows = await query<{ id: number | bigint }>(
      `SELECT "id" FROM "AuditEntry" WHERE ${sql} ORDER BY "id" DESC LIMIT ${take}`,
      ...parameters,
    );
    return rows.map(({ id }) => Number(id));
  };
}

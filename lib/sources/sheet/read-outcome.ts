import { storable } from "@/lib/fields";
import { type RunRecord, recordSchema } from "@/lib/records/record-schema";
import { type Sign, judgeOutcome } from "@/lib/records/success";
import type { Field } from "./columns";
import { type CellSign, signsIn } from "./outcome-signs";
import { type Row, quote, refuse } from "./rows";

/** The fields that together give a row's status, and are not stored as they are. */
export const OUTCOME_FIELDS: Field[] = ["status", "outcome", "error"];

const STATUSES = "running (実行中), succeeded (成功), failed (失敗), unknown (状態不明), refused (拒否)";
const ASK = "Map this column to outcome if it tells how the run went, or else leave it out.";

interface FoundSign extends CellSign {
  field?: Field;
  header: string;
  value: unknown;
}

function ask({ place }: Row, { header, value }: FoundSign, cause: string): never {
  return refuse(`${quote(value)}: ${cause}`, `${place}, column ${quote(header)}`);
}

function signsOf({ cells }: Row): FoundSign[] {
  return cells.flatMap(({ column: { field, header }, value }) => {
    const reading = field === "error" || field === "exitCode" ? field : OUTCOME_FIELDS.includes(field) && "outcome";
    return reading ? signsIn(header, value, reading).map((sign) => ({ ...sign, field, header, value })) : [];
  });
}

/** A column that nobody has mapped is not read, so a row that it speaks against cannot pass for a success. */
function requireNoDoubt(row: Row, signs: FoundSign[]): void {
  const unread = signs.find(({ means }) => !means);
  if (unread) ask(row, unread, `This is no known outcome. Use one of ${STATUSES}, or leave this column out.`);
  const onlyCompleted = signs.length > 0 && signs.every(({ means }) => means === "completed");
  for (const { header, value, reading } of row.unknown) {
    const against = signsIn(header, value, reading).find(
      ({ means }) => means === "failure" || (onlyCompleted && (!means || means === "unknown" || means === "running")),
    );
    if (against) ask(row, { ...against, header, value }, `This may mean that the run did not succeed. ${ASK}`);
  }
}

const KEYS = Object.keys(recordSchema.shape) as (keyof RunRecord)[];

/** A record is known again by its JSON, so its fields keep the schema's order. */
function inOrder(record: RunRecord): RunRecord {
  return Object.fromEntries(
    KEYS.filter((key) => record[key] !== undefined).map((key) => [key, record[key]]),
  ) as RunRecord;
}

const instantOf = (time?: string): number | undefined => (time ? Date.parse(time) : undefined);

/** The record with the status that all of its row's signs give. Throws a `bad_input` problem where a person must say. */
export function withOutcome(record: RunRecord, row: Row): RunRecord {
  const found = signsOf(row);
  const stated = found.filter(({ field }) => field === "status");
  const unread = stated.find(({ means }) => !means);
  if (unread) ask(row, unread, `Use one of ${STATUSES}.`);
  if (stated.some(({ means }) => means === "refused")) return inOrder({ ...record, status: "refused" });
  const hasColumn = (...fields: Field[]): boolean => row.cells.some(({ column }) => fields.includes(column.field));
  const ended = stated.find(({ means }) => means === "ended");
  if (ended && stated.length === 1 && !hasColumn("outcome", "error", "exitCode"))
    ask(
      row,
      ended,
      "This says only that the run ended. Write succeeded or failed, or map the column that tells which to outcome.",
    );

  const signs = found.flatMap(({ means, reason, field }): Sign[] => {
    // Exit code 0 settles how a run ended. It does not say that one has.
    if (!means || (field === "exitCode" && means === "success" && found.length === 1)) return [];
    const standsAlone = (field !== "status" || !hasColumn("outcome")) && !record.reason && !record.failedStage;
    if (means === "completed" && standsAlone) return [{ means: "success" }];
    if (means === "completed" || means === "ended")
      return [{ means: "ended", reason: `${reason} Nothing says that it succeeded.` }];
    // A status of its own needs no explaining.
    return [{ means: means === "refused" ? "unknown" : means, reason: field === "status" ? undefined : reason }];
  });
  const verdict =
    signs.length > 0 &&
    judgeOutcome(signs, { startedAt: instantOf(record.startedAt), endedAt: instantOf(record.lastSeenAt) });
  // With no status and no reason, its stages alone can make it a success.
  if (verdict ? verdict.status === "succeeded" : !record.reason) requireNoDoubt(row, found);
  if (!verdict) return record;
  return inOrder({
    ...record,
    status: verdict.status,
    reason: record.reason ?? (verdict.reason && storable(verdict.reason)),
  });
}

import { storable } from "@/lib/base/fields";
import { recordSchema, type RunRecord } from "@/lib/protocol/record-schema";
import type { Field } from "@/lib/protocol/sheet-layout";
import { judgeOutcome, type Sign } from "@/lib/rules/decision/success";
import { signsIn, type CellSign } from "./outcome-signs";
import { Unsettled, quote, refuse, type Row } from "./rows";

/** The fields that together give a row's status, and are not stored as they are. */
export const OUTCOME_FIELDS: Field[] = ["status", "outcome", "error"];

const STATUSES = "running (実行中), succeeded (成功), failed (失敗), unknown (状態不明), refused (拒否)";
const ASK = "Map this column to outcome if it tells how the run went, or else leave it out.";
const ONLY_ENDED =
  "This says only that the run ended. Write succeeded or failed, or map the column that tells which to outcome.";

interface FoundSign extends CellSign {
  field?: Field;
  header: string;
  value: unknown;
}

function about({ place }: Row, { header, value }: FoundSign, cause: string): [message: string, place: string] {
  return [`${quote(value)}: ${cause}`, `${place}, column ${quote(header)}`];
}

const ask = (row: Row, sign: FoundSign, cause: string): never => refuse(...about(row, sign, cause));

function signsOf({ cells }: Row): FoundSign[] {
  return cells.flatMap(({ column: { field, header }, value }) => {
    const reading = field === "error" || field === "exitCode" ? field : OUTCOME_FIELDS.includes(field) && "outcome";
    const signs: CellSign[] = reading ? signsIn(header, value, reading) : [];
    if (field === "status" && signs.length === 0 && value !== null && typeof value === "object")
      signs.push({ means: undefined });
    return signs.map((sign) => ({ ...sign, field, header, value }));
  });
}

function requireReadableStatus(row: Row, found: FoundSign[]): void {
  const stated = found.filter(({ field }) => field === "status");
  const unread = stated.find(({ means }) => !means);
  if (unread) ask(row, unread, `Use one of ${STATUSES}.`);
  const couldTell = row.cells.some(
    ({ column: { field } }) => field === "outcome" || field === "error" || field === "exitCode",
  );
  // In JSON, any later record may bring the column that tells.
  if (stated[0] && !couldTell && stated.every(({ means }) => means === "ended"))
    throw new Unsettled(...about(row, stated[0], ONLY_ENDED));
}

/** `completed` is a success only where the row has no other place to say how it went. */
function settled({ means, reason, field, header }: FoundSign, { cells }: Row, record: RunRecord): Sign | null {
  if (means === "completed" && !record.reason && !record.failedStage) {
    if (!cells.some(({ column }) => column.field === "outcome" && column.header !== header))
      return { means: "success" };
  }
  if (means === "completed" || means === "ended")
    return { means: "ended", reason: `${reason} Nothing says that it succeeded.` };
  // A status of its own needs no explaining.
  return means
    ? { means: means === "refused" ? "unknown" : means, reason: field === "status" ? undefined : reason }
    : null;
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
  requireReadableStatus(row, found);
  if (found.some(({ field, means }) => field === "status" && means === "refused"))
    return inOrder({ ...record, status: "refused" });
  const signs = found.flatMap((sign) => settled(sign, row, record) ?? []);
  // Exit code 0 settles how a run ended. It does not say that one has.
  const saysNothing = found.every(({ field, means }) => !means || (field === "exitCode" && means === "success"));
  const nothingAgainst = signs.every(({ means }) => means === "success" || means === "ended");
  // With no status and no reason, its stages alone can make it a success.
  if (saysNothing ? !record.reason : nothingAgainst) requireNoDoubt(row, found);
  if (saysNothing) return record;
  const { status, reason } = judgeOutcome(signs, {
    startedAt: instantOf(record.startedAt),
    endedAt: instantOf(record.lastSeenAt),
  });
  return inOrder({ ...record, status, reason: record.reason ?? (reason && storable(reason)) });
}

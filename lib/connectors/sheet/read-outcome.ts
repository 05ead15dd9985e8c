import { badInput, type FieldError } from "@/lib/base/errors";
import { storable } from "@/lib/base/fields";
import { asReason, type Statement } from "@/lib/base/statement";
import { recordSchema, type RunRecord } from "@/lib/protocol/record-schema";
import type { Field } from "@/lib/protocol/sheet-layout";
import { judgeOutcome, type Sign } from "@/lib/rules/decision/success";
import { columnSays, report, signsIn, type CellSign } from "./outcome-signs";
import { Unsettled, cellError } from "./refusals";
import type { Cell, Row } from "./rows";
import { say } from "./say";

/** The fields that together give a row's status, and are not stored as they are. */
export const OUTCOME_FIELDS: Field[] = ["status", "outcome", "error"];
/** Those that can tell how a run went where its status says only that it ended. */
export const TELLING_FIELDS: Field[] = ["outcome", "error", "exitCode"];

interface FoundSign extends CellSign {
  field?: Field;
  header: string;
  value: unknown;
}

const errorOf = ({ place }: Row, { header, value }: FoundSign, cause: Statement): FieldError =>
  cellError(place, header, value, cause);

function ask(row: Row, sign: FoundSign, cause: Statement): never {
  throw badInput(errorOf(row, sign, cause));
}

/** The reason keeps the team's own word. */
function signsOfMeaning({ column: { header }, value, meaning }: Cell): CellSign[] {
  return signsIn(header, meaning, "outcome").map(({ means }) => ({ means, ...asReason(columnSays(header, value)) }));
}

function signsOf({ cells }: Row): FoundSign[] {
  return cells.flatMap((cell) => {
    const { column, value, meaning } = cell;
    const { field, header } = column;
    const reading = field === "error" || field === "exitCode" ? field : OUTCOME_FIELDS.includes(field) && "outcome";
    if (!reading) return [];
    const signs = meaning === undefined ? signsIn(header, value, reading) : signsOfMeaning(cell);
    if (field === "status" && signs.length === 0 && value !== null && typeof value === "object")
      signs.push({ means: undefined });
    return signs.map((sign) => ({ ...sign, field, header, value }));
  });
}

function requireReadableStatus(row: Row, found: FoundSign[]): void {
  const stated = found.filter(({ field }) => field === "status");
  const unread = stated.find(({ means }) => !means);
  if (unread) ask(row, unread, say("wordForOutcome"));
  const couldTell = row.cells.some(({ column }) => TELLING_FIELDS.includes(column.field));
  // In JSON, any later record may bring the column that tells.
  if (stated[0] && !couldTell && stated.every(({ means }) => means === "ended"))
    throw new Unsettled(say("wordForEnd"), errorOf(row, stated[0], say("wordForEnd")));
}

/** `completed` is a success only where the row has no other place to say how it went. */
function settled(
  { means, reasonStatement, reason = "", field, header }: FoundSign,
  { cells }: Row,
  record: RunRecord,
): Sign | null {
  if (means === "completed" && !record.reason && !record.failedStage) {
    if (!cells.some(({ column }) => column.field === "outcome" && column.header !== header))
      return { means: "success" };
  }
  if (means === "completed" || means === "ended")
    return { means: "ended", ...asReason(report("onlyEnded", { sign: reasonStatement ?? reason })) };
  // A status of its own needs no explaining.
  return means
    ? { means: means === "refused" ? "unknown" : means, ...(field !== "status" && { reason, reasonStatement }) }
    : null;
}

/** A column that nobody has mapped is not read, so a row that it speaks against cannot pass for a success. */
function requireNoDoubt(row: Row, signs: FoundSign[]): void {
  const unread = signs.find(({ means }) => !means);
  if (unread) ask(row, unread, say("wordForOutcome"));
  const onlyCompleted = signs.length > 0 && signs.every(({ means }) => means === "completed");
  for (const { header, value, reading } of row.unknown) {
    const against = signsIn(header, value, reading).find(
      ({ means }) => means === "failure" || (onlyCompleted && (!means || means === "unknown" || means === "running")),
    );
    if (against) ask(row, { ...against, header, value }, say("mayHaveFailed"));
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
  const { status, reason, reasonStatement } = judgeOutcome(signs, {
    startedAt: instantOf(record.startedAt),
    endedAt: instantOf(record.lastSeenAt),
  });
  return inOrder({ ...record, status, ...(!record.reason && reason && { reason: storable(reason), reasonStatement }) });
}

import type { Field } from "@/lib/protocol/sheet-layout";
import { DEFAULT_STAGES, stageIndex, stageKey } from "@/lib/rules/decision/stages";
import { readPeriod, type ValueContext } from "./period-names";
import { endOfJson } from "./read-json";
import { NO_RESULT, refuse } from "./rows";
import { readTime } from "./times";
import { isBlank, plainText, vocabulary } from "./words";

export const LONGEST_VALUE = 300;
/** A path that only looks the same names another file. */
const KEPT_AS_TYPED: Field[] = ["input.id", "artifact.location", "effects", "notepad", "notes", "log"];
const FORMULA_ERROR = /^#(?:N\/A|NAME\?|(?:REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC|ERROR)!|#{3,})$/;

type Reader = (text: string, context: ValueContext) => unknown;

function oneOf(spellings: Record<string, string[]>): (text: string) => string {
  const find = vocabulary(spellings);
  const choices = Object.entries(spellings).map(([name, [japanese]]) => `${name} (${japanese})`);
  return (text: string): string => find(text) ?? refuse(`Use one of ${choices.join(", ")}.`);
}

// "Failed" and "done" are left out: a failed send may have arrived, and a finished one may not have.
const readEffectState = oneOf({
  not_done: ["未実施", "未送信", "not sent"],
  confirmed: ["成功確認", "成功確認済み", "確認済み", "確認済"],
  unknown: ["状態不明", "不明"],
});

const readCheck = oneOf({
  passed: ["合格", "pass", "ok"],
  failed: ["不合格", "fail", "ng"],
  unchecked: ["未確認", "未検査", "not checked"],
});

const readTruth = oneOf({ true: ["はい", "yes", "1"], false: ["いいえ", "no", "0"] });

function readWholeNumber(text: string): number {
  const [, digits] = /^(-?\d+|[1-9]\d{0,2}(?:[, ]\d{3})+)(?:\.00?)?[件行]?$/.exec(text.normalize("NFKC")) ?? [];
  return digits ? Number(digits.replace(/[, ]/g, "")) : refuse("Give a whole number, such as 1204.");
}

function readDollars(text: string): number {
  const amount = text.normalize("NFKC").replace(/^\$/, "");
  if (/^[1-9]\d{0,2},\d{3}$/.test(amount)) refuse("The comma could mark thousands or decimals. Write it as 1234.5.");
  if (/^\d{1,3}(,\d{3})+\.\d+$/.test(amount)) return Number(amount.replaceAll(",", ""));
  return /^\d+([.,]\d+)?(e[+-]?\d\d?)?$/i.test(amount)
    ? Number(amount.replace(",", "."))
    : refuse("Give dollars, such as 0.42.");
}

function readJson(text: string): unknown {
  // This checks how deep it is nested.
  endOfJson(Buffer.from(text));
  try {
    return JSON.parse(text);
  } catch {
    return refuse("Give JSON, as in the API.");
  }
}

function readRunId(text: string, { typedByHand }: ValueContext): string {
  if (!typedByHand) return text;
  if (/^\d([.,]\d+)?E\+\d+$/i.test(text)) refuse("A spreadsheet has rounded this ID. Format the column as text.");
  return text.normalize("NFKC");
}

function readStage(text: string, { typedByHand }: ValueContext): string {
  const name = typedByHand ? text.toLowerCase() : text;
  return stageIndex(DEFAULT_STAGES, name) >= 0 ? stageKey(name) : text;
}

/** The fields that are not listed are plain text. */
const READERS: Partial<Record<Field, Reader>> = {
  period: readPeriod,
  runId: readRunId,
  startedAt: readTime,
  lastSeenAt: readTime,
  lastStage: readStage,
  failedStage: readStage,
  "input.modifiedAt": readTime,
  "input.rows": readWholeNumber,
  "input.emptyConfirmed": (text) => readTruth(text) === "true",
  "artifact.period": readPeriod,
  "artifact.check": readCheck,
  external: readEffectState,
  effects: readJson,
  notepad: readJson,
  notes: readJson,
  exitCode: readWholeNumber,
  costUsd: readDollars,
};

export const holdsDates = (field: Field): boolean =>
  field === "startDate" || READERS[field] === readTime || READERS[field] === readPeriod;

function refuseBrokenCell(text: string): void {
  if (!text.startsWith("#")) return;
  if (text === NO_RESULT) refuse("This formula has no saved result. Open the workbook in a spreadsheet and save it.");
  if (FORMULA_ERROR.test(text)) refuse("A spreadsheet has put an error in place of this value. Correct the cell.");
}

/** Undefined for a blank. Throws a `bad_input` problem that gives the cause. */
export function readValue(field: Field, value: unknown, context: ValueContext): unknown {
  const text = Number.isSafeInteger(value) ? String(value) : value;
  // JSON's other types are left for the record's schema to judge.
  if (typeof text !== "string") return text ?? undefined;
  const read = READERS[field];
  if (context.typedByHand) refuseBrokenCell(text);
  // No date, word or number is this long, and the patterns that read them are made for short texts.
  if (read && read !== readJson && text.length > LONGEST_VALUE) refuse("This is too long for its column.");
  const keptExactly = !context.typedByHand && (!read || read === readRunId);
  if (keptExactly ? text === "" : isBlank(text)) return undefined;
  const plain = context.typedByHand && !KEPT_AS_TYPED.includes(field) ? plainText(text) : text;
  return read ? read(plain.trim(), context) : plain;
}

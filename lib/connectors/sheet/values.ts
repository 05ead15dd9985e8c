import type { Field } from "@/lib/protocol/sheet-layout";
import { DEFAULT_STAGES, stageIndex, stageKey } from "@/lib/rules/decision/stages";
import { readPeriod, type ValueContext } from "./period-names";
import { endOfJson } from "./read-json";
import { refuse } from "./refusals";
import { NO_RESULT } from "./rows";
import { say } from "./say";
import { readTime } from "./times";
import { CIRCLES, CROSSES, isBlank, plainText, vocabulary } from "./words";

export const LONGEST_VALUE = 300;
/** A path that only looks the same names another file. */
const KEPT_AS_TYPED: Field[] = ["input.id", "artifact.location", "stageStates", "effects", "notepad", "notes", "log"];
const FORMULA_ERROR = /^#(?:N\/A|NAME\?|(?:REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC|ERROR)!|#{3,})$/;

type Reader = (text: string, context: ValueContext) => unknown;

// "Failed", "done", 済 and ○ are left for a person: a failed send may have arrived, and a finished one may not have.
export const effectStateOf = vocabulary({
  not_done: ["未実施", "未送信", "not sent"],
  confirmed: ["成功確認", "成功確認済み", "確認済み", "確認済", "実施済み", "実施済"],
  unknown: ["状態不明", "不明"],
});

export const validationOf = vocabulary({
  passed: ["合格", "pass", "ok", ...CIRCLES],
  failed: ["不合格", "fail", "ng", ...CROSSES],
  unchecked: ["未確認", "未検査", "未検証", "not checked"],
});

export const truthOf = vocabulary({ true: ["はい", "yes", "1"], false: ["いいえ", "no", "0"] });

function readWholeNumber(text: string): number {
  const [, digits] = /^(-?\d+|[1-9]\d{0,2}(?:[, ]\d{3})+)(?:\.00?)?[件行]?$/.exec(text.normalize("NFKC")) ?? [];
  return digits ? Number(digits.replace(/[, ]/g, "")) : refuse(say("notWholeNumber"));
}

function readDollars(text: string): number {
  const amount = text.normalize("NFKC").replace(/^\$/, "");
  if (/^[1-9]\d{0,2},\d{3}$/.test(amount)) refuse(say("unclearComma"));
  if (/^\d{1,3}(,\d{3})+\.\d+$/.test(amount)) return Number(amount.replaceAll(",", ""));
  return /^\d+([.,]\d+)?(e[+-]?\d\d?)?$/i.test(amount) ? Number(amount.replace(",", ".")) : refuse(say("notDollars"));
}

function readJson(text: string): unknown {
  // This checks how deep it is nested.
  endOfJson(Buffer.from(text));
  try {
    return JSON.parse(text);
  } catch {
    return refuse(say("cellNotJson"));
  }
}

function readRunId(text: string, { typedByHand }: ValueContext): string {
  if (!typedByHand) return text;
  if (/^\d([.,]\d+)?E\+\d+$/i.test(text)) refuse(say("roundedId"));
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
  stageStates: readJson,
  "input.modifiedAt": readTime,
  "input.rows": readWholeNumber,
  "input.emptyConfirmed": (text) => (truthOf(text) ?? refuse(say("wordForTruth"))) === "true",
  "artifact.period": readPeriod,
  "artifact.bytes": readWholeNumber,
  "artifact.check": (text) => validationOf(text) ?? refuse(say("wordForValidation")),
  external: (text) => effectStateOf(text) ?? refuse(say("wordForExternal")),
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
  if (text === NO_RESULT) refuse(say("formulaWithoutResult"));
  if (FORMULA_ERROR.test(text)) refuse(say("formulaError"));
}

/** Undefined for a blank. Throws a `bad_input` problem that gives the cause. */
export function readValue(field: Field, value: unknown, context: ValueContext): unknown {
  const text = Number.isSafeInteger(value) ? String(value) : value;
  // JSON's other types are left for the record's schema to judge.
  if (typeof text !== "string") return text ?? undefined;
  const read = READERS[field];
  if (context.typedByHand) refuseBrokenCell(text);
  // No date, word or number is this long, and the patterns that read them are made for short texts.
  if (read && read !== readJson && text.length > LONGEST_VALUE) refuse(say("tooLong"));
  const keptExactly = !context.typedByHand && (!read || read === readRunId);
  if (keptExactly ? text === "" : isBlank(text)) return undefined;
  const plain = context.typedByHand && !KEPT_AS_TYPED.includes(field) ? plainText(text) : text;
  return read ? read(plain.trim(), context) : plain;
}

import { asReason, statements, type Statement } from "@/lib/base/statement";
import { sheetReports } from "@/lib/i18n/en/sheet-reports";
import type { Meaning, Sign } from "@/lib/rules/decision/success";
import { fieldNamed } from "./columns";
import { shown } from "./refusals";
import { CIRCLES, CROSSES, vocabulary, isBlank, wordKey } from "./words";

/** People write `completed` for a success, and GitHub Actions and Azure Pipelines for any end. */
type OutcomeWord = Meaning | "completed" | "refused";

const list = (words: string): string[] => words.split(/,\s+/);

/** Ours, and those of GitHub Actions, Azure Pipelines, Jenkins, GitLab and Rundeck. */
export const outcomeWord = vocabulary<OutcomeWord>({
  success: [...list("succeeded, successful, ok, passed, 成功, 正常, 正常終了"), ...CIRCLES],
  completed: list("完了, 済, 済み"),
  ended: list("complete, finished, done, terminated, 終了"),
  failure: list(
    `failed, fail, error, errored, fault, faulted, ng, timed out, timeout, startup failure, cancelled, canceled, aborted,
     killed, crashed, unstable, partially succeeded, succeeded with issues, completed with errors, failed with retry,
     失敗, 異常, 異常終了, エラー, エラー終了, 一部失敗, タイムアウト, キャンセル, 中止, 中断, ${CROSSES.join(", ")}`,
  ),
  running: list(
    `in progress, queued, requested, waiting, pending, not started, postponed, cancelling, canceling, created, preparing,
     scheduled, waiting for resource, 実行中, 処理中, 待機中`,
  ),
  unknown: list(
    `skipped, neutral, stale, action required, abandoned, not built, manual, missed, incomplete, other, warning,
     状態不明, 結果不明, 不明, スキップ, 警告, 警告終了`,
  ),
  refused: list("拒否"),
});

export const truthWord = vocabulary({ true: ["yes", "はい", "あり", "有"], false: ["no", "いいえ"] });

/** How a value is to be read. Of `other`, only a word for failure says anything. */
export type Reading = "outcome" | "error" | "exitCode" | "other";

export interface CellSign extends Omit<Sign, "means"> {
  /** Undefined for a value that should tell the outcome, and is not understood. */
  means: OutcomeWord | undefined;
}

const LONGEST_WORD = 40;
const LONGEST_NAME = 200;
const NAME_ENDS: [RegExp, Reading][] = [
  [/((exit|return|error)(code|status|level)|^rc|^exit|終了コード|戻り値)$/, "exitCode"],
  [
    /(errors?|exceptions?|failures?|failed|エラー|失敗)(message|msg|text|details?|count|reason|内容|件数|数|有無)?$/,
    "error",
  ],
  [/(result|outcome|conclusion|status|state|success|successful|^ok|結果|状態|ステータス)$/, "outcome"],
];

/** By the name of a column, or of a field inside a JSON value: `build_result`, `lastError`. */
export function readingOf(name: string): Reading {
  if (name.length > LONGEST_NAME) return "other";
  const field = fieldNamed(name);
  if (field === "outcome" || field === "error" || field === "exitCode") return field;
  const key = wordKey(name);
  return NAME_ENDS.find(([end]) => end.test(key))?.[1] ?? "other";
}

export const report = statements("hostSays.sheet", sheetReports);

export const columnSays = (header: string, value: unknown): Statement =>
  report("columnSays", { header: shown(header), value: shown(value) });

function signOfText(name: string, text: string, reading: Reading): CellSign[] {
  const word = text.length <= LONGEST_WORD ? outcomeWord(text) : undefined;
  if (reading === "other" && word !== "failure") return [];
  const truth = text.length <= LONGEST_WORD ? truthWord(text) : undefined;
  const reason = columnSays(name, text);
  const number = /^-?\d+$/.test(text) ? Number(text) : undefined;
  if (reading === "error") {
    if (number === 0 || truth === "false" || word === "success") return [];
    return [{ means: "failure", ...asReason(number === undefined && !truth && !word ? text : reason) }];
  }
  if (reading === "exitCode" && number !== undefined)
    return [{ means: number === 0 ? "success" : "failure", ...asReason(reason) }];
  return [{ means: word ?? (truth && (truth === "true" ? "success" : "failure")), ...asReason(reason) }];
}

/** All that a value says of how its run went, at any depth of JSON. */
export function signsIn(name: string, value: unknown, reading: Reading): CellSign[] {
  if (value === null || value === undefined) return [];
  if (typeof value !== "object") {
    const text = String(value).trim();
    return isBlank(text) ? [] : signOfText(name, text, reading);
  }
  if (reading === "error")
    return Object.keys(value).length === 0 ? [] : [{ means: "failure", ...asReason(columnSays(name, value)) }];
  if (Array.isArray(value)) return value.flatMap((each) => signsIn(name, each, reading));
  return Object.entries(value).flatMap(([key, each]) => signsIn(`${name}.${key}`, each, readingOf(key)));
}

import type { Meaning } from "@/lib/rules/decision/success";
import { vocabulary } from "./words";

/** People write `completed` for a success, and GitHub Actions and Azure Pipelines for any end. */
export type OutcomeWord = Meaning | "completed" | "refused";

const list = (words: string): string[] => words.split(/,\s+/);

/** Ours, and those of GitHub Actions, Azure Pipelines, Jenkins, GitLab and Rundeck. */
export const outcomeWord = vocabulary<OutcomeWord>({
  success: list("succeeded, successful, ok, passed, 成功, 正常, 正常終了, ○, 〇"),
  completed: list("完了"),
  ended: list("complete, finished, done, terminated, 終了, 済, 済み"),
  failure: list(
    `failed, fail, error, errored, fault, faulted, ng, timed out, timeout, startup failure, cancelled, canceled, aborted,
     killed, crashed, unstable, partially succeeded, succeeded with issues, completed with errors, failed with retry,
     失敗, 異常, 異常終了, エラー, エラー終了, 一部失敗, タイムアウト, キャンセル, 中止, 中断, ×`,
  ),
  running: list(
    `in progress, queued, requested, waiting, pending, not started, postponed, cancelling, canceling, created, preparing,
     scheduled, waiting for resource, 実行中, 処理中, 待機中`,
  ),
  unknown: list(
    `skipped, neutral, stale, action required, abandoned, not built, manual, missed, incomplete, other, warning,
     状態不明, 不明, スキップ, 警告, 警告終了`,
  ),
  refused: list("拒否"),
});

export const truthWord = vocabulary({ true: ["yes", "はい", "あり", "有"], false: ["no", "いいえ"] });

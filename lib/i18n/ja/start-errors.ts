import type { startErrors as english } from "../en/start-errors";
import type { Translation } from "./translation";

export const startErrors: Translation<typeof english> = {
  running: "{period} はすでに実行中です。",
  done: "{period} はすでに完了しています。",
  closed: "{period} はクローズされています。",
  resuming: "{period} には再開リクエストが出ています。",
  may_have_written: "{period} の以前の実行が書き込みをした可能性があるため、人の判断が必要です。",
  stopped: "{period} は停止しており、誰かが対応中の可能性があります。",
  other_period_running: "このジョブは {period} を実行中です。",
  earlier_effect_unknown:
    "{period} の外部操作が行われたかどうか不明で、ノートパッドの内容はその結果によって変わります。",
  notepad_restored:
    "このジョブのノートパッドはバックアップから復元されました。ジョブの「ノートパッド」タブで値を確定してください。",
  upstream_stopped: "先に必要な {needed} が停止しています。",
  upstream_skipped: "先に必要な {needed} がスキップまたは一時停止されたため、人の判断が必要です。",
  upstream_not_done: "先に必要な {needed} が完了していません。",
  needs_rejected: "先に必要なジョブの一覧が却下されました。",
};

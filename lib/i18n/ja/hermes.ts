import type { hermes as english } from "../en/hermes";
import type { Translation } from "../translation";

export const hermes: Translation<typeof english> = {
  title: "Hermesの記録",
  unlisted: "このジョブはHermesの一覧にもうないため、再実行できません。",
  ledger: {
    title: "実行台帳",
    none: "最後に同期した時点で、この対象期間の実行は台帳にありませんでした。",
    attempt: "実行ID",
    claimed: "受付",
    finished: "終了",
    noticed: "検知",
    process: "プロセス",
    alive: "{pid}（動作中）",
    gone: "{pid}（終了済み）",
    delivery: "配信",
  },
  status: { claimed: "受付済み", running: "実行中", completed: "完了", failed: "失敗", unknown: "不明" },
  cutOff: "{status}のまま中断",
  delivery: {
    failed: "失敗",
    no_target: "配信先なし",
    queued: "送信待ち",
    unconfirmed: "未確認",
    delivered: "配信済み",
    none: "配信対象なし",
    not_recorded: "記録なし",
  },
  output: {
    title: "出力",
    saved: "保存された出力",
    none: "出力ファイルがありません。異常終了した実行は出力を残さず、古い出力はHermesが削除します。",
    notYet: "実行が終わると書き出されます。",
    noAttempt: "実行がないため、出力もありません。",
    silent: "報告する内容はありませんでした。",
    cut: "表示は冒頭のみです。続きはファイルを参照してください。",
  },
  send: {
    title: "処理は完了しています。残っているのは配信だけです。",
    body: "{target} に届いているか確認してください。届いていなければ、保存された出力を手作業で送ってから、この対象期間をクローズします。",
    target: "配信先",
    masked: "機密情報らしき部分は伏せてあります。全文は {host} のファイルにあります。",
  },
  notepad: {
    title: "ノートパッド",
    empty: "何も書かれていません。",
    unread: "読み取れませんでした。",
    now: "この実行の時点ではなく、現在の内容です。",
    more: "ほか{count, number}件",
  },
  incidents: {
    title: "このジョブのインシデント（{count, number}件）",
    state: { detected: "検知", alerted: "通知済み", closed: "確認済み", resolved: "解消" },
    closed: "「確認済み」は、直ったという意味ではありません。",
  },
  doctor: {
    title: "hermes cron doctor の指摘（参考）",
    clean: "hermes cron doctor の指摘はありません。この実行の成否を示すものではありません。",
    silent: "このジョブについて、hermes cron doctor の結果は得られていません。",
  },
  add: {
    title: "Hermes Agent を接続する",
    lead: "Hermesのホストで、Hermesと同じユーザーとして実行してください。すべてのジョブを対象とするジョブトークンが必要です。各プロファイルのジョブと実行を読み取るだけで、何も書き換えません。",
    command: "コマンド",
    resumes: "再開もこのプロセスが行うため、起動したままにしてください。",
  },
};

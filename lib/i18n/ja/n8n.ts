import type { n8n as english } from "../en/n8n";
import type { Translation } from "./translation";

export const n8n: Translation<typeof english> = {
  workflows: "ワークフロー",
  empty: { title: "ワークフローはまだありません", body: "n8nで有効にするか実行すると、ここに表示されます。" },
  shape: {
    confirmed: "ノード確定済み",
    unconfirmed: "ノード未確定",
    oneStage: "全体で1工程",
  },
  about: {
    confirmed: "再開にはn8nの再試行を使います。実行当時のワークフローで、失敗したノードから始まります。",
    unconfirmed: "書き込むノードを確定するまでは、すべてのノードが書き込むものとして扱い、再試行はできません。",
    staysOneStage:
      "このジョブは全体を1つの工程として確定されており、再開は手作業です。書き込むノードを確定すると、各ノードが工程になり、以後の実行はn8nの再試行で再開できます。",
    oneStage:
      "ループや複数のトリガー、旧方式の実行順序でのMergeなどがあるため、ノードごとの進み具合を追えません。再開はn8n上で行ってください。",
  },
  inactive: "n8nで無効になっています。意図したものであれば、ジョブを一時停止してください。",
  noSchedule: {
    no_trigger: "スケジュールトリガーがないため、実行漏れは監視しません。",
    not_exact: "スケジュールをcron式で正確に表せません。実行漏れを検知するには、ジョブのページで設定してください。",
    not_saved: "成功した実行を保存しない設定のため、実行漏れを検知できません。",
  },
  confirm: {
    open: "ノードを確定…",
    again: "ノードを見直す…",
    title: "書き込むノードはどれですか",
    description: "保存や送信を行うノードは、出力先を確認するまで再実行しません。迷ったら「保存」のままにしてください。",
    emptyIsFine: "0件なら「処理対象なし」とする",
    emptyIsFineHint: "オフの場合、最初の書き込みより前に0件で終わった実行は停止として扱います。",
    submit: "確定",
  },
  evidence: {
    title: "n8nの記録",
    execution: "実行{id}",
    retryOf: "実行{id}の再試行",
    notEnded: "ノードは実行が終わると表示されます。",
    noNodes: "n8nからノードの記録を取得できませんでした。データが大きい実行では省略されます。",
    expired: "ノードの記録は、ここにはもう残っていません。",
    none: "この対象期間の実行は、n8nから届いていません。",
    times: "{count, number}回",
    fromEditor: "その後、n8nのエディターから実行されています",
    fromEditorBody: "定期実行には数えませんが、保存や送信を行った可能性があります。",
  },
  status: {
    new: "順番待ち",
    running: "実行中",
    waiting: "待機中",
    success: "成功",
    error: "失敗",
    crashed: "異常終了",
    canceled: "キャンセル",
    gone: "n8nに記録なし",
    unknown: "不明",
  },
  node: { finished: "完了", failed: "失敗", cut_off: "中断", withheld: "非表示のため成否不明" },
};

import type { graph as english } from "../en/graph";
import type { Translation } from "./translation";

export const graph: Translation<typeof english> = {
  drawing: "工程のつながり",
  stoppedBesideWrite: "書き込みのない「{stage}」で止まりました。ほかの工程は書き込み済みか、その可能性があります。",
  needs: "先行工程: {stages}",
  more: "ほか{count, number}工程",
  rough:
    "並行して実行できる工程を1つの枠にまとめています。線は枠内の一部の工程にだけ当てはまることがあります。工程ごとの先行工程は一覧で確認できます。",
  list: {
    open: "全{count, number}工程の一覧",
    label: "すべての工程",
  },
  mark: {
    willRun: "実行予定",
    reused: "再利用",
    notRun: "実行しない",
    repeatSafe: "再実行可",
  },
  said: {
    running: "実行中: {stages}",
    succeeded: "成功: {stages}",
    failed: "失敗: {stages}",
    skipped: "未実行: {stages}",
    not_needed: "不要: {stages}",
    reused: "再利用: {stages}",
  },
  moreCauses: "ほかに{count, number}件の理由があります。上の質問を確認してください。",
  alsoStopped: "ほかに失敗または結果不明の工程: {stages}",
  resume: {
    ready: "{stages} を実行します。{others, plural, =0 {} other {ほかの#工程は実行しません。}}",
    usualReason: "チェックリストを確認済み。{stages} の実行が必要。",
    byHand: "いつもの場所で、{period} の次の工程だけを手動で実行してください。",
    sentBy: "{period} の分の {stages} を1回送信します。",
    start: "{stage}（{count, number}工程を実行）",
    startHint: "書き込みのない完了済みの工程をどこまで再利用するかが変わります。",
  },
  named: {
    gate: { resumeFrom: "{count, number}工程を再開" },
    resume: {
      confirm: "{count, number}工程の再開をリクエスト",
      last: {
        declined: "前回の再開（{stages}）はホストに拒否されました",
        cancelled: "前回の再開（{stages}）は開始されませんでした",
        expired: "前回の再開（{stages}）は開始前に期限切れになりました",
        unknown: "前回の再開（{stages}）の結果は分かりません",
        succeeded: "前回の再開（{stages}）は実行され、成功が報告されています",
        failed: "前回の再開（{stages}）は実行されましたが、失敗しました",
      },
      webhook: {
        issued: "{stages} の再開リクエストを、まもなくWebhookに送信します。",
        claimed: "{stages} の再開リクエストをWebhookに送信しました。実行の報告はまだありません。",
      },
      called: {
        issued: "{stages} の再開リクエストを、まもなく{system}に送信します。",
        claimed: "{stages} の再開リクエストを{system}に送信しました。新しい実行はまだ確認できていません。",
      },
      byHand: { issued: "{stages} の再開は、手動での実行を待っています。" },
    },
    states: {
      sentence: {
        issued: "{stages} の再開をリクエストしました。まだ始まっていません。",
        claimed: "ホストが {stages} の再開リクエストを受信しました。",
        started: "{stages} を再開しています。新しい実行が成功を報告するまでは完了になりません。",
      },
    },
    timeline: { event: { resume: "{time}に{name}が {stages} の再開をリクエスト。" } },
    plans: { steps: { fromStage: "{stages} を実行します。" } },
    handoffs: {
      approvals: { from: "{stages} を再開できる状態です。" },
      message: {
        approve: "チェックリスト上は {stages} を再開できます。どの質問にも回答していない責任者が承認できます。",
        resumeNow: "{stages} を再開できます。再開をリクエストするまで何も実行されません。",
      },
    },
  },
  picker: {
    search: "名前で絞り込む",
    show: "表示",
    all: "すべて ({count, number})",
    selectAll: "{count, plural, =0 {該当する工程はありません} other {#工程をすべて選択}}",
  },
  questions: {
    lead: "工程ごとの質問が{count, number}問あります。まとめて回答できます。",
    hidden: "残りの{count, number}問を表示",
    fewer: "質問を折りたたむ",
    open: "複数の工程にまとめて回答…",
    title: "複数の工程にまとめて回答",
    description:
      "この対象期間の結果を、各工程がもれなく1回だけ保存または送信しましたか？ 記録で分かるのは工程の終わり方だけで、何を書き込んだかは分かりません。確認した工程だけを選んでください。",
    answer: "選択した工程への回答",
    choose: "回答を選択",
    yes: "はい: 実施済みなので再実行しない",
    no: "いいえ: 何も書き込んでいないので実行する",
    cannot_tell: "分からない",
    answered: "「{answer}」と回答済み",
    submit: "{count, plural, =0 {回答} other {#工程に回答}}",
  },
  kinds: {
    spare:
      "{system}の工程は、人が指定するまですべて書き込みを行うものとして扱います。読み取りだけの工程や繰り返しても安全な工程を一度指定すると、その工程については質問されなくなります。",
    open: "工程の種類を指定…",
    title: "工程の種類を指定",
    description:
      "読み取りや計算だけの工程と、繰り返しても安全な工程は、質問なしで再実行できます。分からない場合は「保存」のままにしてください。",
    of: "{stage} の種類",
    forSelected: "{count, plural, =0 {選択した工程の種類} other {選択した#工程の種類}}",
    choose: "選択してください",
    save: "{count, plural, =0 {保存} other {#件の変更を保存}}",
    keep: "{count, plural, =0 {反映} other {#件の変更を反映}}",
    role: {
      input: "読み取りのみ",
      compute: "計算のみ",
      save: "保存",
      external: "外部への送信",
      read_only: "再実行可: 読み取りのみ",
      same_result: "再実行可: 毎回同じ結果になる",
      content_keyed: "再実行可: 内容をキーにしている",
      idempotency_key: "再実行可: 冪等キーがある",
      unique_constraint: "再実行可: 一意制約がある",
      checks_destination: "再実行可: 出力先を先に読み取る",
    },
  },
  form: {
    fromSource: "工程とその先行工程は{system}で定義されています。ここでは各工程の種類を指定します。",
    notWrapped:
      "ラップしたコマンドの工程は一列にしかできません。この工程で実行するには、次のような resumegate.yaml を用意してください。",
    needsNothing: "先行工程なし",
    chooseNeeds: "この工程より先に完了している必要がある工程",
    waitsForThis: "この工程の後続です。",
    unnamed: "工程{number, number}",
    showAll: "全{count, number}工程を表示",
  },
  change: {
    same: "ほかの{count, number}工程は変わりません。",
    reordered: "工程は同じで、並び順だけが変わります。",
    only: { now: "削除", proposed: "追加" },
  },
};

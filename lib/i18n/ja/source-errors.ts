import type { sourceErrors as english } from "../en/source-errors";
import type { Translation } from "./translation";

export const sourceErrors: Translation<typeof english> = {
  jobNameTaken: "「{name}」という名前のジョブがすでにあります。{source} で名前を変更してください。",
  noSourceOfKind: "{kind} の取り込み元「{id}」は存在しません。",
  nameTaken: "同じ名前の {title} がすでにあります。",
  keyAgain: "URLを変更するときは、キーをもう一度入力してください。",
  noSource: "取り込み元「{id}」は存在しません。",
  notStored: "実行の記録を保存できませんでした。サーバーのログを確認してください。",
  busy: "この {title} は現在読み取り中です。少し待ってから、もう一度お試しください。",
  askedToWait: "{title}から、しばらく呼び出さないよう求められています。約{minutes}分後に再び同期します。",
  listsNoJob: "この認証情報で参照できる定期ジョブが{title}にありません。",
  unfitJob: "「{job}」の定義を取り込めませんでした。{cause}",
  unfitJobs: "「{job}」ほか{others}件の定義を取り込めませんでした。{cause}",
  noLastLines: "この実行の出力は取り込み元から取得できません。",
  hermesToken: "Hermesの同期には、すべてのジョブに使えるジョブトークンが必要です。",
  hermesNoJobs: "ジョブが1件もないプロファイルは、障害として報告してください。",
  hermesStrayAttempt: "ジョブの一覧にないジョブの実行が含まれています。",
  badKey: "キーに使えるのは、半角の英数字と記号だけです。",
  n8nKeyRefused: "n8nがAPIキーを拒否しました（HTTP 401）。期限が切れている可能性があります。",
  n8nScopeMissing: "APIキーに必要なスコープがありません（HTTP 403）。",
  n8nRedirects: "このURLはリダイレクトされます（HTTP {status}）。リダイレクト先のURLを指定してください。",
  n8nStatus: "n8nが HTTP {status} を返しました。",
  n8nNotJson: "応答が完全なJSONではありません。n8nのURLかどうか確認してください。",
  n8nUnreachable: "n8nに接続できませんでした（{cause}）。",
  n8nNotUnderstood: "{path} に対するn8nの応答を解釈できません（場所:「{place}」）。",
  n8nNoApi: "このURLには公開APIがありません（HTTP 404）。",
  n8nSamePage: "n8nが同じページを2回返しました。",
  n8nNoWorkflow: "このAPIキーで参照できるワークフローがありません。",
  n8nNotWorkflow: "ジョブ「{job}」はn8nのワークフローではありません。",
  n8nNotLinear: "ループや複数のトリガーなどがあるため、このワークフローのノードは工程として扱えません。",
  n8nChanged: "ワークフローが変更されました。内容を確認し直してください。",
  n8nKinds: "{count}個のノードそれぞれに、種類を1つ指定してください。",
  n8nReusedId:
    "n8nが実行IDを別の実行に再利用しています。n8nを構築し直した場合は、新しい取り込み元として追加してください。",
  n8nWorkflowsLost:
    "次のワークフローをAPIキーで参照できなくなりました。削除したものは、ジョブを一時停止してください: {names}",
  n8nExecutionGone: "実行 {id} はn8nに残っていません。",
  n8nRetried: "実行 {id} は、n8nですでに実行 {retry} としてリトライされています。",
  n8nCannotRetry:
    "この実行は、n8nでその位置からリトライできません。リトライ済みか、その後ワークフローが変更されています。",
  pausedOnRemoval: "取り込み元「{name}」が削除されました。",
};

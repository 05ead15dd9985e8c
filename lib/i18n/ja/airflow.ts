import type { airflow as english } from "../en/airflow";
import type { Translation } from "./translation";

export const airflow: Translation<typeof english> = {
  badToken: "トークンに使えるのは、空白を除くASCII文字だけです。",
  unreachable: "Airflowに接続できませんでした（{cause}）。",
  noApi: "このアドレスにAirflow 3のAPIが見つかりません。Airflow 2には対応していません。",
  passwordRefused: "Airflowがユーザー名またはパスワードを拒否しました。",
  tokenRefused: "Airflowがトークンを拒否しました。有効期限が切れている可能性があります。",
  forbidden: "このAirflowユーザーには{path}の権限がありません。",
  noAuditLog:
    "このAirflowユーザーは監査ログを閲覧できません。タスクが成功としてマークされただけかどうかの確認に必要です。「can read on Audit Logs」の権限を付与してください。",
  redirects: "Airflowがリダイレクトを返しました（HTTP {status}）。転送先のアドレスを指定してください。",
  status: "Airflowが{path}に対してHTTP {status}を返しました。",
  notJson: "{path}に対するAirflowの応答が、完全なJSONではありません。",
  tooLarge: "{path}に対するAirflowの応答が大きすぎて読み取れません。Airflowで開いてください。",
  notUnderstood: "{path}に対するAirflowの応答を解釈できませんでした（{place}）。",
  cutShort: "Airflowが返した{path}の一覧に欠けがあります。",
  noDags: "このユーザーに見えるDAGがAirflowにありません。権限を確認してください。",
  dagUnreadable: "DAG「{dag}」を読み取れませんでした。{cause}",

  schedulerStopped: "Airflowのスケジューラーが止まっているため、タスクは実行されません。起動し直してください。",
  paused: "AirflowでDAGが一時停止されているため、タスクは実行されません。Airflowで一時停止を解除してください。",
  stale:
    "AirflowのファイルにこのDAGが見つからないため、タスクは実行されません。ファイルを戻すか、このジョブをアーカイブしてください。",
  importError: "DAGのファイルにインポートエラーがあるため、タスクは実行されません。ファイルを修正してください。",
  pastEndDate: "DAGの終了日を過ぎています。",
  tooManyActive: "実行中のDAG実行の数がmax_active_runsに達しているため、次の実行は待機しています。",
  scheduleUnknown:
    "Airflowでのスケジュール（{schedule}）は、cron式や間隔として読み取れません。起動されなくても検知できません。",
  zoneUnknown:
    "スケジュール（{schedule}）のタイムゾーンを特定できないため、起動されなくても検知できません。DAGのファイルか、このソースの設定にタイムゾーン名を指定してください。",
  catchesUp:
    "Airflowでキャッチアップが有効です。一時停止や障害のあと、実行されなかった分をAirflowがすべて自動で実行します。",
  tooManyTasks: "DAGのタスクが{most}個を超えるため、全体を1つの工程として扱います。",
  retriesAdvice: "防ぐには、Airflowでそれらのタスクにretries=0を設定してください。",

  tasksFailed: "Airflowで失敗したタスク: {tasks}",
  tasksMarked: "Airflowで手動でマークされ、成功を確認できないタスク: {tasks}",
  tasksNotRun: "Airflowで実行されなかったタスク: {tasks}",
  runFailed: "AirflowでDAG実行が失敗としてマークされました。",
  timedOut: "DAG実行がdagrun_timeoutを超えました。",
  runDeleted: "このDAG実行は、もうAirflowにありません。",
  noTasks: "AirflowがこのDAG実行のタスクを1件も返さないため、何が行われたかは不明です。",
  laterAttempt: "リトライまたはタスクのクリアによる、このDAG実行の{number}回目の試行です。",
  backfill: "バックフィルで開始されたDAG実行です。",
  byAsset: "アセットの更新で開始されたDAG実行です。",
  byHand: "スケジュール外でトリガーされたDAG実行です。",
  byPerson: "{name}がスケジュール外でトリガーしたDAG実行です。",
  willRetry: "Airflowがリトライする予定のタスク: {tasks}",
  marked: "Airflowで成功としてマークされたタスク（作業が済んだ証拠にはなりません）: {tasks}",
  successHidesFailure:
    "末尾のタスクの結果により、AirflowではこのDAG実行は成功と表示されますが、途中のタスクが失敗しています。",
  partlyDone:
    "{task}のインスタンス{all}件のうち、{left}件が成功していません。再開で実行するのはその分だけなので、その分について回答してください。",
  setupUndone: "ティアダウンのタスクが実行済みのため、再開ではセットアップのタスクも再実行する必要があります: {tasks}",
  dagChanged:
    "この実行のあとにDAGのタスク構成が変わっており、Airflowは新しい構成で実行します。済んだ作業を確かめてから、Airflowで直接タスクをクリアしてください。",
  pinnedVersion:
    "再開では、この実行と同じバンドルのバージョン（{version}）のコードを実行します。その後の修正を使うには、Airflowで最新のバージョンを指定してタスクをクリアしてください。",
  markedPart: "成功としてマーク",
  earlierPart: "以前の試行の結果",
  tryPart: "{number}回目",
  manyParts: "インスタンス{count}件",

  notFromAirflow: "この実行は、Airflowから読み取ったものではありません。",
  runningAgain: "DAG実行がAirflowで再び実行中です。誰かがAirflowでクリアした可能性があります。",
  runChanged: "最後に読み取ったあとで、誰かがAirflowでこのDAG実行のタスクをクリアまたはマークしました。",
  otherTasks: "再開リクエストが、Airflowの実行する内容と合いません。食い違うタスク: {tasks}",
  dryRunDiffers:
    "Airflowのドライランが再開リクエストと一致しなかったため、何もクリアしていません。食い違うタスク: {tasks}",
  alreadyRun: "この時刻のDAG実行は、すでにAirflowにあります: {run}",
  runExists: "この時刻のDAG実行は、すでにAirflowにあります。",
  runRefused: "Airflowがリクエストを拒否しました。時刻がDAGの期間外か、DAGにパラメーターが必要な可能性があります。",
  aboutToStart: "AirflowがまもなくこのDAGを自動で開始します。",
  notScheduledTime: "この対象期間は、AirflowでのDAGの予定時刻ではありません。",
  intervalUnknown: "この時刻のデータ間隔を確実には求められません。Airflowでバックフィルを開始してください。",
};

import type { kubernetes as english } from "../en/kubernetes";
import type { Translation } from "./translation";

export const kubernetes: Translation<typeof english> = {
  badNamespaces:
    "Namespaceの名前をカンマで区切って入力してください。名前に使えるのは英小文字、数字、ハイフンだけです。",
  dashboardNeedsName: "入力例のように、URLに名前の入る場所を含めてください。",
  notKubeconfig: "kubeconfigとして読み取れません。clusters、users、contextsを含むファイル全体を貼り付けてください。",
  kubeconfigNoContext: "kubeconfigに、クラスターを指すcurrent-contextがありません。",
  kubeconfigRunsCommand:
    "このkubeconfigは {field} で認証しますが、Resumegateはkubeconfigのコマンドを実行しません。マニュアルのKubernetesのページに従って、サービスアカウントのトークンを使うものを作成してください。",
  kubeconfigReadsFile:
    "このkubeconfigは {field} でファイルを指定していますが、Resumegateはkubeconfigのファイルを読みません。内容を直接埋め込んでください。証明書は kubectl config view --minify --flatten で埋め込めます。",
  kubeconfigUnsupported:
    "kubeconfigの {field} には対応していません。サービスアカウントのトークンで直接接続してください。",
  kubeconfigBadField: "kubeconfigの {field} の値が正しくありません。",
  kubeconfigRedacted:
    "このkubeconfigは秘密の値が伏せられています。kubectl config view --minify --flatten で出力してください。",
  kubeconfigNoCredentials: "kubeconfigに、トークンも、クライアント証明書と鍵もありません。",
  kubeconfigPlainHttp: "kubeconfigのserverがhttpのため、トークンが暗号化されずに送られます。httpsを使ってください。",
  badCertificate: "kubeconfigの証明書または鍵を使用できません（{code}）。",
  notInCluster: "ResumegateはKubernetesのPod内で動いていません。kubeconfigで接続してください。",
  noServiceAccount:
    "このPodのサービスアカウントのトークンを読み取れません（{code}）。automountServiceAccountTokenが無効になっていないか確認してください。",

  unreachable: "Kubernetesに接続できませんでした（{cause}）。",
  credentialsRefused: "Kubernetesが認証情報を拒否しました（HTTP 401）。期限が切れている可能性があります。",
  mayNotList: "Namespace {namespace} の {resource} を一覧する権限がありません（HTTP 403）。",
  mayNotListAll:
    "すべてのNamespaceの {resource} を一覧する権限がありません（HTTP 403）。deploy/kubernetes.yaml を適用するか、読み取るNamespaceを指定してください。",
  mayNotReadLogs: "Namespace {namespace} のPodのログを読む権限がありません（HTTP 403）。",
  tooManyRequests: "Kubernetesが混雑しているため、待つよう求められました（HTTP 429）。",
  redirects: "このURLはリダイレクトされます（HTTP {status}）。APIサーバー自体のURLを指定してください。",
  badStatus: "Kubernetesが HTTP {status} を返しました。",
  notJson: "応答が完全なJSONではありません。KubernetesのAPIサーバーのURLかどうか確認してください。",
  notUnderstood: "{resource} についての応答を解釈できません（場所:「{place}」）。",
  samePage: "Kubernetesが同じページを2回返しました。",
  noCronJob: "CronJobが見つかりません。クラスターとNamespaceの名前を確認してください。",

  readOnly:
    "Namespace {namespace} でJobを作成する権限がないため、Resumegateからは再開できません。許可するには、このNamespaceにロール resumegate-resume をバインドしてください。",
  scheduleNotRead:
    "スケジュール「{schedule}」またはそのタイムゾーンを解釈できないため、開始されなかったことを検知できません。",
  offSchedule:
    "前回の開始時刻が、{zone} でのスケジュールと合いません。スケジュールを変更した直後でなければ、CronJobにtimeZoneを設定するか、取り込み元のタイムゾーンを修正してください。",
  removedAtOnce:
    "終了したJobがResumegateの読み取りより先に削除されるため、結果が不明になることがあります。履歴の上限は成功・失敗とも1以上に、ttlSecondsAfterFinishedは120以上にしてください。",
  reportsItself:
    "コンテナがResumegateのランナーからも報告しているため、同じ処理が2つのジョブとして表示されます。ランナーが報告するほうだけを残すには、CronJobにアノテーション resumegate/ignore=true を付け、このジョブをアーカイブしてください。",
  retries: "{field} が {count} になっています。0にすると、失敗のたびに人が判断できます。",
  retriesOnFailure: "restartPolicyをNeverに、backoffLimitを0にすると、失敗のたびに人が判断できます。",
  retriesIgnored: "podFailurePolicyのIgnoreルールは、backoffLimitにかかわらずPodを作り直します。",
  suspended: "CronJobが一時停止（suspend）されています。",
  resumeSuspended: "CronJobが一時停止されている間、ResumegateはJobを作成しません。",
  forbidden: "concurrencyPolicyがForbidで、Job {job} が終了していませんでした。",
  deadlinePassed:
    "startingDeadlineSeconds（{seconds}秒）以内に開始できなかったため、Kubernetesは開始を取りやめました。",
  notCreated: "直近の予定時刻のJobがありません。理由はCronJobのイベントで分かることがあります。",
  startOwed:
    "Kubernetesは、直近の予定時刻の分を可能になり次第開始します。その対象期間を別の方法で実行すると、二重になります。",
  skipped: "Kubernetesは {time} の開始をスキップしました。その時点の原因: {cause}",

  exitCode: "終了コード {code}",
  containerFailed: "コンテナ {container} が終了コード {code} で終了しました（{cause}）。",
  containerRestarted: "コンテナが失敗し、再起動されました。詳細はKubernetesに残っていません。",
  podFailed: "Podが失敗しました（{cause}）。",
  podStopped: "Podは外部から停止されたため、終了コードが0でも処理が完了したとは限りません。",
  podNeverStarted: "コンテナが1つも起動しないままPodが終了しました（{cause}）。",
  podWaits: "Podは待機中です（{cause}）。",
  noPodYet: "JobのPodがまだありません。理由はJobのイベントで分かることがあります。",
  jobSuspended: "Jobが一時停止（suspend）されています。",
  waitsTooLong: "{minutes}分たっても何も起動していません。{cause}",
  nodeLost: "Podは削除されましたが、ノードから停止の報告がありません。まだ動いている可能性があります。",
  podRemoved: "終了を確認する前にPodが削除されました。",
  podRemovedWaiting: "コンテナの起動を待っていたPodが削除されました。削除の前に起動していた可能性があります。",
  podNeverSeen: "Jobの集計に、確認する前に削除されたPodが含まれています。",
  podsFailed: "Jobが失敗しました。失敗した試行は{failed}回、担当分を終えたPodは{succeeded}個です。",
  podsRanAgain: "Kubernetesが処理の一部を再実行しました。失敗した試行は{failed}回です。",
  jobFailed: "Jobが失敗しました（{cause}）。",
  jobRemoved: "終了を確認する前にJobが削除されました。",
  jobNeverSeen: "Kubernetesがこの予定時刻のJobを実行し、確認する前に削除した可能性があります。",
  succeededByJob: "Podからは結果が分かりませんが、Jobは成功を示しています。",
  succeededByCronJob: "Jobは削除されています。CronJobは成功を示していますが、何回目の試行で成功したかは分かりません。",
  toStopRetries: "Kubernetesの再試行を止めるには、Jobを削除してください。CronJobを一時停止しても止まりません。",
  madeByHand: "このJobは、スケジュールとは別にKubernetes側で作成されました。",

  cronJobGone: "CronJobが存在しません。",
  cronJobReplaced: "CronJobが削除され、作り直されています。内容を確認してから、もう一度再開してください。",
  otherJob: "Job {job} が実行中か、実行されたばかりです。この対象期間のものである可能性があります。",
  oneAtATime: "Job {job} がまだ実行中で、concurrencyPolicyが {policy} です。終了してから、もう一度再開してください。",
  stillToCome: "この対象期間の予定時刻はまだ先です。いま実行すると、予定時刻にKubernetesがもう一度実行します。",
  ranSince: "前回の同期のあとに、KubernetesがこのCronJobのJobを実行しています。",
  jobRefused: "KubernetesがJobの作成を拒否しました（HTTP {status}）。{message}",
};

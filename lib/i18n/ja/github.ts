import type { github as english } from "../en/github";
import type { Translation } from "./translation";

export const github: Translation<typeof english> = {
  notInstallationId: "インストールIDは数字だけで入力してください。",
  notRepositories: "リポジトリは OWNER/NAME の形式で入力してください。オーナーのすべてのリポジトリは OWNER/* です。",
  notPrivateKey: "Appの秘密鍵として読み取れません。.pemファイルの内容をすべて貼り付けてください。",

  unreachable: "GitHubに接続できませんでした（{cause}）。",
  credentialsRefused: "GitHubがトークンを拒否しました（HTTP 401）。期限が切れている可能性があります。",
  appRefused: "GitHubがAppを拒否しました（HTTP 401）。AppのID、秘密鍵、このサーバーの時計を確認してください。",
  noInstallation: "このAppには、そのIDのインストールがありません（HTTP 404）。",
  refused: "GitHubが HTTP {status} を返しました: {message}",
  status: "GitHubが HTTP {status} を返しました。",
  notFound: "存在しないか、トークンまたはAppにアクセス権がありません（HTTP 404）。",
  rateLimited: "GitHubのレート制限に達しました。{time}（UTC）までリクエストを送りません。",
  notJson: "応答が完全なJSONではありません。GitHubのアドレスかどうか確認してください。",
  notUnderstood: "GitHubの応答を解釈できません（場所:「{place}」）。",
  samePage: "GitHubが同じページを2回返しました。",
  pageElsewhere: "次のページが別のアドレスを指しています。GitHub自身に設定されているアドレスを指定してください。",
  listCutShort: "GitHubが不完全な一覧を返しました。",
  noRepository: "トークンまたはAppから参照できるリポジトリがありません。",
  noRepositories:
    "トークンまたはAppから参照できるリポジトリが1つもありません。スケジュール実行のワークフローがあるリポジトリへのアクセスを許可してください。",
  noWorkflow: "対象のリポジトリに、スケジュール実行のワークフローがありません。",
  workflowNotListed: "このワークフローがGitHubの一覧にありません。リポジトリでActionsが有効か確認してください。",
  cannotRead: "{subject} を読み取れませんでした。{cause}",
  andOthers: "{first} ほかに{count}件を読み取れませんでした。",
  logTooLong: "ログの末尾を取得できませんでした。GitHubでジョブを開いてください。",

  noSchedule: "予定時刻を正確に決められないため、未起動を検知できません。{cause}",
  notScheduled: "ワークフローからスケジュールがなくなりました。",
  severalZones: "cronの行ごとにタイムゾーンが異なります。1つにそろえてください。",
  unclearCron: "{zone} の「{cron}」は、GitHubの文書に意味が定められていないか、一度も起動しません。",
  tooManyCrons: "cronの行が合計で200文字を超えています。",
  tooFrequent: "5分未満の間隔が指定されていますが、GitHubはその間隔では起動しません。",
  cronsCoincide:
    "2つのcronの行が同じ時刻に重なるため、それぞれの実行を区別できません。どちらかの時刻をずらしてください。",
  lookAlikes:
    "ワークフローのジョブ {jobs} は名前で区別できないため、失敗した実行は全体でしか再実行できません。それぞれの名前の先頭に、固有の文字列を付けてください。",
  fileGone: "ワークフローのファイルが、デフォルトブランチからなくなりました。",
  fileNotValid: "デフォルトブランチのファイルを、ワークフローとして読み取れません。GitHubで確認してください。",
  archived: "リポジトリがアーカイブされているため、GitHubは何も起動しません。",
  disabledManually: "このワークフローは、GitHubで手動で無効にされています。",
  disabledInactivity:
    "リポジトリに60日間動きがなかったため、GitHubがこのワークフローを無効にしました。GitHubで有効に戻してください。",
  notActive: "GitHubでのワークフローの状態は {word} です。",

  stepFailed: "ジョブ「{job}」がステップ「{step}」で失敗しました。",
  jobFailed: "ジョブ「{job}」が失敗しました。",
  jobTimedOut: "ジョブ「{job}」がタイムアウトしました。",
  jobCancelled: "ジョブ「{job}」はキャンセルされたか、制限時間に達しました。",
  jobEnded: "ジョブ「{job}」は {word} で終了しました。",
  runEnded: "実行は {word} で終了しました。",
  failureTolerated:
    "ジョブ「{job}」は成功していません。continue-on-error などにより、GitHubは実行全体を成功として扱っています。",
  jobsMissing: "GitHubは実行を成功としていますが、ジョブの一覧からは確認できません。",
  startupFailure:
    "GitHubが実行を開始できませんでした。この実行は再実行できません。理由はGitHubの実行ページにあります。",
  actionRequired: "この実行には、GitHubでの承認などの操作が必要です。",
  allSkipped: "すべてのジョブが条件によりスキップされ、何も実行されませんでした。",
  runDeleted: "終了を確認する前に、実行がGitHubで削除されました。",
  otherBranch: "この実行は {branch} で手動で起動され、成功しました。予定の作業が行われたか確認してください。",
  mayDifferByHand:
    "この実行は手動で起動され、成功しました。ただし、このワークフローは手動起動では別の処理をする場合があります。予定の作業が行われたか確認してください。",
  mayBeForOther:
    "GitHubは、実行がどの予定時刻のものかを示しません。この実行は {time}（UTC）の分だった可能性もあります。",
  partlyDone:
    "{stage} のうち、{done} は成功済みで、再開しても繰り返されません。その成果物は削除しないでください。質問には、残りの {left} についてだけ回答してください。",
  rerunBy: "{who} がこの再実行を起動しました。",
  startedBy: "{who} がスケジュール外でこの実行を起動しました。",
  waitsForApproval: "GitHubで、環境の承認または待機時間の経過を待っています。",
  fileAtCommitUnread: "この実行のコミットのワークフローファイルを読み取れないため、工程がわかりません。",
  jobsUnmatched:
    "この実行のジョブを、名前からワークフローファイルのジョブに対応付けられません。そのため、どの工程も結果が不明です。",
  noRerunsLeft: "GitHubで再実行できるのは{most}回までです。",
  copied: "以前の試行の結果",
  neverBegan: "ランナーに割り当てられていません",

  cannotRunThose: "GitHubでは、これらの工程だけを実行できません。ワークフローが変更された可能性があります。",
  enableFirst: "ワークフローがGitHubで無効になっています。先にGitHubで有効にしてください。",
  startedMeanwhile: "GitHubで実行 #{number} が起動されたばかりです。同じ作業をしている可能性があります。",
  rerunMeanwhile: "この実行は、すでにGitHubで再実行されています。",
  runGone: "この実行はGitHubに残っていません。",
  mayStillStart:
    "GitHubの起動は数時間遅れることがあり、これから起動される可能性があります。予定時刻の4時間後以降にやり直してください。",
};

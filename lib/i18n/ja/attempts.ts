import type { attempts as english } from "../en/attempts";
import type { Translation } from "./translation";

export const attempts: Translation<typeof english> = {
  title: "{system}での状況",
  open: "{system}で開く",
  none: "{system}には、この対象期間の実行が見つかっていません。",
  earlier: "これまでの試行",
  expired: "この試行の詳細は、もう保存されていません。",
  command: "この実行を確認するコマンド",
  jobs: "ジョブ",
  noJobs: "ジョブはまだ見つかっていません。",
  notStarting: "{system}は現在このジョブを開始しません",
  cannotResume: "現在、このジョブは{system}経由では再開できません",
  willRetry: {
    title: "{system}が自動で再試行します",
    body: "結果を待ってください。それまでは、この対象期間を再開することもクローズすることもできません。",
  },
  retries: {
    title: "{system}は、書き込み済みかどうかを確認せずにこのジョブを再試行します",
    stages: "書き込む工程のうち、再試行が設定されているもの: {names}{others, plural, =0 {} other { ほか#件}}",
  },
  unlisted: {
    title: "このジョブは{system}の一覧にありません",
    body: "{system}で削除した場合は、ここでもアーカイブしてください。そうでない場合は、認証情報でこのジョブを参照できるか確認してください。",
  },
  lines: {
    show: "出力の末尾を表示",
    again: "もう一度取得",
    onRequest: "{system}から取得し、保存はしません。秘密情報はマスクされ、表示したことは履歴に残ります。",
    fetched: "{system}から取得した出力です。",
    nothing: "この試行では、まだ何も失敗していません。出力は{system}で確認してください。",
    gone: "この出力は、もう{system}に残っていません。",
    empty: "何も出力していません。",
    needsResponder: "ジョブの出力は、対応者以上の権限で確認できます。",
  },
};

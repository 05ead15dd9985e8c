import type { importing as english } from "../en/importing";
import type { Translation } from "../translation";

export const importing: Translation<typeof english> = {
  title: "ファイルを取り込む",
  lead: "別の場所にある実行記録を取り込みます。プレビューを確認するまで何も保存されません。",
  file: "ファイル",
  fileHint: "UTF-8のCSV、JSON、JSON Lines（5 MBまで）。",
  timeZone: "タイムゾーン",
  timeZoneHint: "時差の表記がない時刻に使います。",
  preview: "プレビュー",
  refused: "ファイルを読み取れなかったため、何も保存していません。",
  found: "プレビュー: {count, number}件（未保存）",
  more: "ほか{count, number}件",
  submit: "{count, number}件を取り込む",
  warnings: "注意 {count, number}件",
  done: "{accepted, number}件を取り込みました。{duplicates, plural, =0 {} other {#件は取り込み済みでした。}}",
  doneHint: "新しいジョブは、工程を人が確認するまで未確認のままです。",
  toTriage: "トリアージへ",
  column: {
    job: "ジョブ",
    period: "対象期間",
    runId: "実行ID",
    status: "状態",
    startedAt: "開始",
    lastStage: "最後に成功した工程",
    external: "外部操作",
  },
  format: {
    title: "ファイルの形式",
    body: "1行に1回の実行を、ジョブ名と実行IDを付けて書きます。見出しは日本語（ジョブ名、対象期間、実行ID、停止理由など）でも構いません。同じファイルを2回取り込んでも重複しません。",
  },
};

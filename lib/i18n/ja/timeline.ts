import type { timeline as english } from "../en/timeline";
import type { Translation } from "./translation";

export const timeline: Translation<typeof english> = {
  title: "タイムライン",
  lastNight: "昨夜のタイムライン",
  summary:
    "{open, plural, =0 {未対応の停止があるジョブはありません。} other {#件のジョブに未対応の停止があります。}}{waiting, plural, =0 {} other {#件のジョブは他のジョブやプランを待機中です。}}{settled, plural, =0 {} other {#件のジョブは停止しましたが、もう判断は必要ありません。}}全体ではジョブ{jobs, number}件、対象期間{periods, number}件です。",
  group: {
    open: "要対応（ジョブ{count, number}件）",
    waiting: "他のジョブやプランを待機中（ジョブ{count, number}件）",
    settled: "停止したが対応済み（ジョブ{count, number}件）",
    active: "停止の記録なし（ジョブ{count, number}件）",
    idle: "予定も実行もなし（ジョブ{count, number}件）",
  },
  zone: "時刻はお使いの端末の {zone}（{offset}）",
  utc: "時刻は UTC",
  legend: {
    title: "記号の意味",
    due: "予定時刻",
    ok: "成功",
    reported: "成功（結果は未確認）",
    unconfirmed: "未確定の新規ジョブ",
    running: "実行中",
    noRun: "実行なし",
    stop: "停止（アイコンは種類）",
    resume: "再開リクエスト",
    merged: "複数の対象期間をまとめて表示",
    unwatched: "監視の中断",
  },
  howTo:
    "記号を選ぶとその対象期間が開き、ジョブを選ぶと対象期間の一覧が開きます。矢印キーで記号やジョブの間を移動できます。",
  event: {
    due: "予定時刻は{time}。",
    started: "{time}に開始。",
    ran: "{time}から{duration}実行。",
    running: "{time}から実行中（{duration}経過）。",
    stopped: "{time}に停止: {reason}。",
    outOfRange: "{time}に結果が想定範囲外と判定。",
    waiting: "{time}から、停止した先行ジョブを待機。",
    stoppedIn: "{time}に「{stage}」で停止。",
    resume: "{time}に{name}が「{stage}」からの再開をリクエスト。",
  },
  merged: "{from}〜{to}の対象期間{count, number}件",
  periods: "{count, number}件",
  openSince: "{time}から要対応。",
  waitingSince: "{time}から待機中。",
  waitingCount: "待機中の対象期間は{count, number}件。",
  resumedAt: "{time}に再開をリクエスト。",
  openCount: "未対応の停止は{count, number}件。",
  moreStopped: "ほかに{count, number}件の対象期間も停止。",
  nothingInRow: "この時間帯には予定も実行もありません。",
  openJob: "ジョブを開く",
  oneJob: "ジョブ「{job}」だけを表示しています。",
  archivedJob: "ジョブ「{job}」はアーカイブ済みのため、タイムラインには表示されません。",
  notWatching:
    "サーバーは現在スケジュールを監視していないため、実行漏れがこのタイムラインに載っていない可能性があります。",
  noJobs: {
    title: "ジョブはまだありません",
    body: "ジョブを接続すると、予定時刻、実行にかかった時間、止まった工程がここに表示されます。",
  },
};

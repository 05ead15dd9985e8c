import type { digests as english } from "../en/digests";
import type { Translation } from "./translation";

export const digests: Translation<typeof english> = {
  item: "・{text}",
  more: "ほか{count, number}件",
  openTriage: "トリアージを開く",
  refused: "この通知先に送れなかったResumegateの通知があります",
  burst: {
    title: {
      opened: "{count, number}件のジョブが止まりました",
      reminder: "{count, number}件のジョブが止まったままです",
      escalated: "【エスカレーション】{count, number}件のジョブが止まったままです",
      taken: "止まっている{count, number}件のジョブの担当者が決まりました",
      recovered: "{count, number}件のジョブの対応が終わりました",
    },
    warning:
      "まとめて再実行しないでください。保存や送信が済んでいるものがあるかもしれません。それぞれの停止のページで確認してください。",
    left: "同時に止まったジョブのうち、{count, number}件はまだ対応が必要です。",
  },
  summary: {
    title: {
      stops: "日次サマリー {day}：未対応の停止が{stops, number}件あります",
      doubts: "日次サマリー {day}：停止はありませんが、確認できていない点があります",
      nothing: "日次サマリー {day}：停止も、確認済みの完了もありません",
      well: "日次サマリー {day}：すべて正常です",
    },
    checked: "{from} から {to} まで（{zone}）の、ジョブ{jobs, number}件が対象です。",
    ended:
      "成功（確認済み）{verified, number}件、成功（結果は未確認）{reported, number}件、未確定ジョブの成功 {unconfirmed, number}件、クローズ {closed, number}件、進行中 {underWay, number}件。",
    count: {
      stopped: "{count, number}件のジョブが止まっています。停止のページを確認するまで、再実行しないでください。",
      waiting: "{count, number}件のジョブが、止まった先行ジョブの完了か、実行プランの順番を待っています。",
      parts: "監視の仕組みのうち{count, number}件は、正常だと確認できていません。",
      unwatched: "監視できていなかった時間帯が{count, number}回あります。",
      paused: "{count, number}件のジョブが一時停止中です。",
      unconfirmed: "{count, number}件の新規ジョブが未確定です。",
      unscheduled: "{count, number}件のジョブはスケジュールがないため、実行漏れを検知できません。",
      returned: "アーカイブ済みのジョブ{count, number}件が再び実行されたため、アーカイブを解除しました。",
    },
    list: {
      stopped: "【未対応の停止】",
      waiting: "【実行待ち】",
      parts: "【監視の状態】",
      unwatched: "【監視できていなかった時間帯】",
      paused: "【一時停止中】",
      unconfirmed: "【未確定のジョブ】",
      unscheduled: "【スケジュールなし】",
      returned: "【アーカイブから戻ったジョブ】",
    },
    stop: "{job}（{period}）：{state}（{reason}）、{since} から。担当：{owner}。{others, plural, =0 {} other {ほかに#件の停止あり。}}",
    withCounts: "{reason}／{counts}",
    pause: "{job}：{since} から",
    pauseWithReason: "{job}：{since} から（{reason}）",
    span: "{from} 〜 {to}",
    faulty: "{part}：異常",
    unknown: "{part}：動作未確認",
    unheard: "どの通知先にも届いていないアラートがあります",
  },
};

import type { wall as english } from "../en/wall";
import type { Translation } from "./translation";

export const wall: Translation<typeof english> = {
  title: "ウォール",
  summary: "{stopped, plural, =0 {止まっているジョブはありません} other {#件のジョブが止まっています}}",
  stoppedPlans: "{count, number}件の実行プランが止まっています",
  onlyWaiting: "{count, number}件のジョブが実行を待っています",
  waitingJobs: "{count, number}件が待機",
  age: "{duration}前に更新",
  checked: "スケジュールの最後の監視は{duration}前",
  never: "データ未受信",
  connecting: "接続中…",
  counts: "状態別の未対応の停止",
  stops: "未対応の停止",
  items: "アイテム",
  nobody: "担当者なし",
  handedOff: "引き継ぎ: {name}",
  otherTeam: "他チームのジョブ",
  moreStops: "ほかに停止{count, number}件",
  moreJobs: "ほかに{count, number}件のジョブが止まっています",
  jobs: "全{count, number}ジョブ",
  otherJobs: "その他のジョブ",
  noJobs: "ジョブが未登録のため、何も監視していません。",
  unknownTag: "このタグのジョブはありません",
  noSuchTag: "このウォールは何も監視していないため、停止があっても表示されません。アドレスのタグを確認してください。",
  trouble: {
    lost: { title: "更新停止", body: "サーバーから応答がありません。表示は古い可能性があります。再接続中…" },
    watcher: { title: "監視停止", body: "サーバーがスケジュールの監視を止めているため、実行漏れは表示されません。" },
    catchingUp: {
      title: "判定中",
      body: "監視が中断していた間の予定を判定しています（{total, number}件中{done, number}件）。まだ出ていない停止があるかもしれません。",
    },
  },
  refused: {
    title: "この画面には表示する権限がありません",
    body: "ウォールのリンクが未設定か、誤っているか、失効しています。ジョブに問題がないという意味ではありません。新しいリンクは、管理者が「設定」で発行できます。",
    signIn: "ログインして表示",
  },
  link: {
    description:
      "表示する端末で、リンクを一度開いてください。リンクとトークンは二度と表示されないので、いまコピーしてください。",
    label: "ウォールのリンク",
    language: "ウォールの表示言語",
    tag: "表示するタグ",
    tagHint:
      "空欄ならすべてのジョブを表示します。タグは表示を絞り込むだけで、このリンクではどのジョブの状態も読めます。",
  },
  problem: {
    notWallToken: "ウォール用のトークンではないか、すでに失効しています。",
  },
};

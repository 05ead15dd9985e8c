import type { health as english } from "../en/health";
import type { Translation } from "./translation";

export const health: Translation<typeof english> = {
  title: "稼働状況",
  lead: "Resumegate自体が正常に動いているかを表示します。異常がある間は、ジョブが止まっても通知されないことがあります。",
  sign: "異常あり：{kinds}",
  unheard: "動作未確認：{kinds}",
  see: "稼働状況を見る",
  lastGood: "最後の正常確認：<ago></ago>",
  noGoodSign: "正常動作は未確認",
  status: { ok: "稼働中", unknown: "未確認", error: "異常" },
  kind: {
    watcher: "スケジュール監視",
    sender: "通知の配信",
    channel: "通知先",
    agent: "エージェント",
    source: "取り込み元",
    clock: "時計",
    dead_mans_switch: "外部の死活監視",
  },
  meaning: {
    watcher: {
      ok: "実行漏れと応答のない実行を監視しています。",
      unknown: "最初の巡回がまだ終わっていません。",
      error: "実行漏れや応答のない実行を検知できません。データベースとサーバーのログを確認してください。",
    },
    sender: {
      ok: "通知を順次送信しています。",
      unknown: "最初の送信処理がまだ終わっていません。",
      error: "通知が送信されていません。データベースとサーバーのログを確認してください。",
    },
    channel: {
      ok: "直近の通知は送信に成功しました。",
      unknown: "まだ何も送信していません。管理者はテスト送信ができます。",
      error: "この通知先に通知が届いていません。管理者は送信履歴を確認できます。",
    },
    agent: {
      ok: "接続中で、再開リクエストを待ち受けています。",
      unknown: "エージェントで再開するジョブのうち、一度も接続がないものがあります。ホストで起動してください。",
      error: "接続が途絶えたため、ホスト調査も再開もできません。ホストで起動し直してください。",
    },
    source: {
      ok: "実行記録を同期しています。",
      unknown: "まだ同期していません。",
      error: "実行記録を同期できていません。ジョブの表示が古い可能性があります。",
    },
    clock: {
      ok: "サーバーの時計と合っています。",
      unknown: "まだ比較していません。",
      error:
        "対象期間はホストの時計で決まるため、実行が早すぎる・遅すぎる・実行漏れと表示されることがあります。両方の時刻を確認してください。",
    },
    dead_mans_switch: {
      ok: "外部の監視サービスに生存通知が届いています。",
      unknown: "まだ生存通知を送っていません。",
      error: "生存通知に失敗しているか、通知を届けられない状態のため送信を止めています。",
    },
  },
  clock: {
    title: "ホストとサーバーの時計がずれています",
    ahead: "{host} の時計は、サーバーより{gap}進んでいます。",
    behind: "{host} の時計は、サーバーより{gap}遅れています。",
    measured: "（{time} に計測）",
  },
  serverClock: {
    title: "このサーバーの時計",
    body: "データベースに記録された時刻より遅れているため、実行漏れの検知や再通知が止まるおそれがあります。各サーバーの時刻を確認してください。",
  },
  unrouted: {
    title: "通知先のないアラート",
    body: "どの通知先にも送られていないアラートがあります。管理者が通知先を追加するか、対象のジョブやタグを広げてください。",
  },
  missing: {
    channel: "通知先が未設定のため、誰にも通知されません。",
    dead_mans_switch:
      "外部の死活監視が未設定のため、このサーバーが止まっても誰にも通知されません。RESUMEGATE_PING_URL に監視サービスのURLを設定してください。",
  },
  noChannel: "通知先が未設定です",
};

import type { serverNotes as english } from "../en/server-notes";
import type { Translation } from "./translation";

export const serverNotes: Translation<typeof english> = {
  removed: "［保存期間を過ぎたため削除］",
  blanked: "［管理者が消去］",
  covered: "対象期間 {period} の実行が、この分も処理しました。",
  outputEmptied:
    "ジョブの2回目の起動は拒否されましたが、コマンドラインの > により、この対象期間の出力ファイルはすでに空になっていました。",
  periodNamedLater: "後から届いた記録で対象期間が指定されました。",
  reportedWithFastClock: "この実行が報告した時点で、サーバーの時計が進んでいました。",
  closedWithFastClock: "サーバーの時計が進んでいる間にクローズされた対象期間です。",
  noSigningSecret: "このジョブには署名用シークレットがありません。管理者がジョブのページで設定できます。",
  noWebhookAddress: "このジョブにはWebhookのアドレスがありません。管理者がジョブのページで設定できます。",
  noAnswer: "{seconds}秒以内に応答がありませんでした",
  connectionClosed: "接続が切断されました",
  processGone:
    "ジョブの次の起動時に、この実行のプロセスがホストに見つかりませんでした。強制終了されたか、ホストが再起動しました。",
  sourceRemoved: "このジョブの取り込み元は削除されています。",
  sourceUnreadable: "{source} の保存済み設定を復号できません。管理者が設定画面で入力し直してください。",
};

import type { history as english } from "../en/history";
import type { Translation } from "./translation";

export const history: Translation<typeof english> = {
  title: "操作の履歴",
  empty: "この対象期間への操作はまだありません。",
  notes: {
    title: "メモ",
    label: "次の担当者へのメモ",
    add: "追加",
  },
  runs: {
    title: "実行の一覧",
    resume: "再開",
    replaced: "置き換え済み",
    inferred: "対象期間は推定",
    log: "ログ",
    latest: "全 {total, number} 件のうち最新の {shown, number} 件",
    older: "さらに前を表示",
  },
  move: {
    open: "別の対象期間へ移す…",
    title: "この実行を移す",
    description: "記録に対象期間がないため、開始時刻から推定しています。移すと、両方の対象期間を判定し直します。",
    toPeriod: "移動先の対象期間",
    toPeriodHint: "{period} と同じ形式で入力します。",
    reason: "理由",
  },
  records: {
    title: "受信した記録",
    running: "実行中",
    noStatus: "状態なし",
    after: "「{stage}」まで成功",
    voided: "無効",
    void: {
      open: "無効にする…",
      title: "この記録を無効にする",
      description: "履歴には残りますが判定には使われず、対象期間を判定し直します。",
      reason: "誤りである理由",
    },
    unvoid: {
      open: "無効化を取り消す…",
      title: "この記録を有効に戻す",
      description: "この記録を含めて対象期間を判定し直します。どちらの操作も履歴に残ります。",
      reason: "有効に戻す理由",
    },
    blank: {
      open: "自由記述を消去…",
      title: "この記録の自由記述を消去する",
      description: "秘密情報や個人情報が紛れ込んだ場合に使います。停止理由やログなどの自由記述を完全に消去します。",
    },
  },
  items: {
    counted:
      "{group, select, in_doubt {結果不明の} refused {拒否された} not_tried {未着手の} vanished {リストから消えた} open {未完了の} other {}}{count, number}件",
    named: "{counted}（{ids}{more, plural, =0 {} other { ほか#件}}）",
    exported:
      "{state, select, done {完了分のみ} in_doubt {結果不明のみ} refused {拒否された分のみ} not_tried {未着手のみ} vanished {リストから消えた分のみ} left_out {除外分のみ} other {チェックリストの対象のみ}}",
  },
  resumeEnded: {
    finished: "が再開した実行の終了を記録しました",
    cancelled: "が再開を取り消しました",
    declined: "が再開の実行を拒否しました",
    expired: "が再開リクエストを期限切れにしました",
    unknown: "が再開の結果を不明として記録しました",
  },
  action: {
    answer: {
      given: "が回答しました",
    },
    items: {
      answered: "が結果不明のアイテムについて回答しました",
      left_out: "がアイテムを除外しました",
      put_back: "が除外したアイテムを元に戻しました",
      exported: "がアイテムを書き出しました",
    },
    approval: {
      given: "が再開を承認しました",
      declined: "が再開を却下しました",
    },
    cap: {
      raised: "が上限を引き上げました",
    },
    repeat: {
      allowed: "が繰り返しを許可しました",
    },
    note: {
      added: "がメモを追加しました",
    },
    clock: {
      set_back: "がサーバーの時計の巻き戻りを検知しました",
    },
    database: {
      restored: "がデータベースをバックアップから復元しました",
    },
    period: {
      restored: "がこの対象期間をバックアップから復元しました",
      closed: "がクローズしました",
      reopened: "がクローズを取り消しました",
      verified: "が結果を確認しました",
      disputed: "が異議を出しました",
    },
    resume: {
      ordered: "が再開をリクエストしました",
    },
    order: {
      claimed: "が再開リクエストを受信しました",
      started: "が新しい実行を開始しました",
      ended: "が再開リクエストを終了しました",
    },
    plan: {
      requested: "が実行プランの許可を責任者に依頼しました",
      started: "が実行プランを開始しました",
      stopped: "が実行プランを停止しました",
      continued: "が実行プランを続行しました",
      cancelled: "が実行プランを取り消しました",
      finished: "が実行プランを完了しました",
    },
    handoff: {
      created: "が引き継ぎを依頼しました",
      accepted: "が引き継ぎを受領しました",
      withdrawn: "が引き継ぎを取り下げました",
      signed_off: "が引き継ぎをサインオフしました",
      sent_back: "が引き継ぎを差し戻しました",
      returned: "が引き継ぎを依頼者に戻しました",
    },
    stop: {
      taken: "が対応を引き受けました",
      released: "が担当を外しました",
    },
    channel: {
      created: "が通知先を追加しました",
      changed: "が通知先を変更しました",
      removed: "が通知先を削除しました",
      tested: "が通知先をテストしました",
    },
    source: {
      added: "が取り込み元を追加しました",
      changed: "が取り込み元を変更しました",
      removed: "が取り込み元を削除しました",
    },
    ping: {
      check_imported: "がHealthchecksのチェックを取り込みました",
      address_set: "が ping のアドレスを設定しました",
      uuid_rotated: "が ping の UUID を作り直しました",
      key_set: "が ping キーを設定しました",
    },
    calendar: {
      saved: "がカレンダーを保存しました",
      removed: "がカレンダーを削除しました",
    },
    shift: {
      signed_off: "がシフト報告をサインオフしました",
    },
    audit: {
      exported: "が監査ログを書き出しました",
    },
    record: {
      voided: "が記録を無効にしました",
      unvoided: "が記録の無効化を取り消しました",
      exported: "が記録を書き出しました",
      blanked: "が記録の自由記述を消去しました",
    },
    run: {
      moved: "が実行を移しました",
    },
    file: {
      import_begun: "が大きなファイルの取り込みを始めました",
      imported: "がファイルを取り込みました",
      mapping_saved: "が取り込み用の列の対応を保存しました",
      mapping_forgotten: "が保存済みの列の対応を削除しました",
    },
    job: {
      defined: "がジョブの設定を保存しました",
      confirmed: "がジョブを確定しました",
      paused: "がジョブを一時停止しました",
      unpaused: "が一時停止を解除しました",
      pause_planned: "がジョブの一時停止を予約しました",
      pause_cancelled: "が一時停止の予約を取り消しました",
      renamed: "がジョブの名前を変更しました",
      archived: "がジョブをアーカイブしました",
      unarchived: "がジョブのアーカイブを解除しました",
      returned: "が、再び使われたジョブのアーカイブを解除しました",
      deleted: "がジョブを削除しました",
      ranges_confirmed: "がジョブの想定範囲を確定しました",
      webhook_secret_made: "がWebhookの署名シークレットを作成しました",
      drilled: "が障害テストを実行しました",
      change_proposed: "が変更を提案しました",
      change_accepted: "が変更を反映しました",
      change_rejected: "が変更を却下しました",
      unconfirmed: "がジョブの確定を取り消しました",
    },
    notepad: {
      changed: "がノートパッドを変更しました",
      confirmed: "が復元されたノートパッドを確認済みにしました",
    },
    finding: {
      attached: "が所見を添付しました",
      blanked: "がアシスタントの所見を消去しました",
    },
    probe: {
      output_requested: "が出力を要求しました",
      requested: "がホストの再調査をリクエストしました",
    },
    user: {
      invited: "がメンバーを招待しました",
      joined: "が参加しました",
      corrected: "がメンバーの名前またはメールアドレスを修正しました",
      password_changed: "がパスワードを変更しました",
      reset_link_made: "がパスワード再設定のリンクを発行しました",
      password_reset: "がパスワードを再設定しました",
      access_reviewed: "が復元後のメンバーとトークンを確認しました",
      linked: "がシングルサインオンのアカウントを連携しました",
      role_changed: "が権限を変更しました",
      removed: "がメンバーを削除しました",
    },
    token: {
      created: "がトークンを作成しました",
      revoked: "がトークンを失効させました",
    },
  },
};

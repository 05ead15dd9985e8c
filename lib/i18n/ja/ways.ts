import type { ways as english } from "../en/ways";
import type { Translation } from "./translation";

export const ways: Translation<typeof english> = {
  title: "再開しない場合",
  lead: "どれを選んでも何も実行されません。",
  reason: "理由",
  outdated: {
    title: "入力中に状況が変わりました",
    detached: "この操作の対象は、ページ上で変更されたか表示されなくなりました。続けてよいか確認してください。",
    edited: "編集中の内容を、ほかの人が変更しました。保存すると、その変更はあなたの入力で置き換えられます。",
    record: "現在の実行記録",
    seen: "確認しました",
  },
  tooLate: {
    action: "この操作はできなくなりました",
    save: "入力内容をメモとして保存",
  },
  notepadChanged: {
    title: "このキーには未確認の値があります",
    holds: "現在の値: <value></value>",
    deleted: "このキーは削除されました。",
    keep: "そのままにする",
    replace: "入力した値で置き換える",
  },
  reopen: {
    open: "クローズを取り消す…",
    title: "クローズを取り消す",
    description:
      "この対象期間はトリアージに戻り、チェックリストと通知が最初からやり直しになります。何も実行されず、クローズした記録は履歴に残ります。",
    batch: {
      open: "{count, number}件すべて取り消す…",
      title: "まとめて取り消す",
      description:
        "まとめてスキップした{count, number}件がトリアージに戻り、通知も再び始まります。何も実行されません。",
      lead: "ほかの{count, number}件とまとめてスキップされました。",
    },
  },
  done: {
    title: "完了済みとしてクローズ",
    description: "すべての結果が出力先にあります。何も実行せず、そのことを記録します。",
    usualReason: "出力先で確認。すべて1回ずつ届いている。",
  },
  by_hand: {
    open: "手作業で対応した…",
    title: "手作業で対応済みとしてクローズ",
    description: "自分で処理を終えた場合に使います。トリアージからは外れますが、緑にはなりません。",
    reference: "参照先",
    referenceHint: "対応を確認できるもの（チケット、リンク、メッセージIDなど）。",
  },
  skipped: {
    open: "スキップ…",
    title: "この対象期間をスキップ",
    description: "未処理の分は実行されないままになります。トリアージからは外れますが、緑にはなりません。",
  },
  repeat: {
    open: "繰り返しを許可…",
    title: "工程の繰り返しを許可",
    description: "完了済みの工程を、再開時にもう一度実行します。誤ったレポートを送り直す場合などに使います。",
    stage: "工程",
    needsLead: "完了済みの工程をやり直す必要があれば、責任者が許可できます。",
  },
  raiseCap: {
    open: "上限を引き上げる…",
    title: "上限を引き上げる",
    description: "この対象期間だけに適用します。ジョブの上限は変わりません。",
    resumes: "新しい上限（回）",
    durationSeconds: "新しい上限（秒）",
    costUsd: "新しい上限（米ドル）",
    usage: "上限 {limit} のうち {used} を使用済み。",
  },
  verify: {
    open: "確認済みにする…",
    title: "結果を確認済みにする",
    description: "出力先を見て、結果が1回だけあることを確かめた場合に使います。",
    note: "確認した内容（任意）",
  },
  dispute: {
    open: "異議を出す…",
    title: "結果に異議を出す",
    description: "この対象期間は「処理中か失敗か分からない」としてトリアージに戻ります。",
    reason: "問題の内容",
  },
  handoff: {
    open: "引き継ぐ…",
    title: "引き継ぐ",
    description:
      "受領されるか取り下げるまで、再開はできません。確認済みの点と不明な点を添えて、引き継ぎ先に通知します。",
    to: "引き継ぎ先",
    myself: "自分（{name}）があとで対応",
    condition: "再開条件",
    usualCondition: "次の点を確認できたら再開: {questions}",
  },
};

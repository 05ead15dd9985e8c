import type { ways as english } from "../en/ways";
import type { Translation } from "../translation";

export const ways: Translation<typeof english> = {
  title: "再開しない場合",
  lead: "どれを選んでも何も実行されません。",
  reason: "理由",
  outdated: {
    title: "入力中に新しい記録が届きました",
    seen: "確認しました",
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
    open: "見送る…",
    title: "この対象期間を見送る",
    description: "足りない処理はそのまま残ります。トリアージからは外れますが、緑にはなりません。",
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
      "受領されるか取り下げるまで、再開はできません。確認済みの点と不明な点をそのまま残し、引き継ぎ先に知らせます。",
    to: "引き継ぎ先",
    myself: "自分（{name}）があとで対応",
    condition: "再開条件",
    usualCondition: "次の点を確認できたら再開: {questions}",
  },
};

import type { resume as english } from "../en/resume";
import type { Translation } from "../translation";

export const resume: Translation<typeof english> = {
  title: "{job} を再開",
  description: "対象期間 {period} について、新しい実行を1回だけ行います。",
  reason: "理由",
  usualReason: "チェックリストを確認済み。「{stage}」以降の実行が必要。",
  startAt: "開始する工程",
  startAtHint: "後の工程を選ぶと、書き込みのない完了済みの工程を再利用します。",
  confirm: "「{stage}」からの再開を確定",
  leave: "閉じる",
  cancel: "再開を取り消す",
  expires: "<time></time> までに始まらなければ失効します。",
  lastOne: "前回の再開（「{stage}」から）では完了しませんでした",
  lastUnknown: "前回の再開（「{stage}」から）の結果は分かりません",
  webhook: {
    issued: "「{stage}」からの再開指示を、まもなくWebhookに送信します。",
    claimed: "「{stage}」からの再開指示をWebhookに送信しました。実行の報告はまだありません。",
    sent: "送信済みのため取り消せません。タイムアウトした場合や実行の報告がない場合は、状態不明として扱います。",
  },
  called: {
    issued: "「{stage}」からの再開を、{system}に依頼するところです。",
    claimed: "「{stage}」からの再開を{system}に依頼しました。新しい実行はまだ確認できていません。",
    step: "{system}に依頼",
    sent: "依頼済みのため取り消せません。新しい実行を確認できない場合は、状態不明として扱います。",
    agentAway: "Hermesのホストで「resumegate sync hermes --watch」が起動されるまで待機します。",
  },
  byHand: {
    issued: "「{stage}」からの再開は、手動での実行を待っています。",
    lead: "いつもの場所で、「{stage}」以降だけを手動で実行してください。",
    counts:
      "{period} の次の実行が成功として記録されると完了です（ping、取り込み元の次の同期、シートの新しい行のいずれか）。",
    otherwise: "記録が届かない場合は、作業のあとでこの再開を取り消し、手作業で対応済みとしてクローズしてください。",
  },
  shut: {
    title: "この再開はできなくなりました",
    body: "入力中に状況が変わりました。閉じてページを確認し直してください。",
  },
  way: {
    manual: "再開するときは、ジョブのホストでコマンドを1つ実行します。",
    online: "再開はエージェント {agent}（オンライン）が実行します。",
    offline: "エージェント {agent} はオフラインです（最終応答は<ago></ago>）。代わりにコマンドで再開できます。",
    webhook: "再開の指示はジョブのWebhookに送信します。",
    unsigned: "Webhookの署名シークレットが未設定のため、再開の指示を送れません。管理者が作成できます。",
    neverSeen: "このジョブのエージェントは未接続です。代わりにコマンドで再開できます。",
    by_hand: "このジョブはここからは起動できません。再開するときは、いつもの場所で手動で実行します。",
    hermes: "再開はエージェント {agent}（オンライン）が「hermes cron run」で行い、ジョブ全体を再実行します。",
    hermesAway:
      "再開は「hermes cron run」でジョブ全体を再実行しますが、ホストで「resumegate sync hermes --watch」が動いていません。",
    n8n: "再開はn8nに依頼し、失敗したノードから再試行します。",
  },
  plan: {
    stages: "実行する工程",
    reused: "再利用（実行しない）",
    runs: "実行する",
    saves: "実行して保存する",
    sends: "実行して送信する",
    repeats: "もう一度実行する",
    sent: "送信するもの",
    sentBy: "{period} の「{stages}」を1回。",
    nothingSent: "なし",
    caps: "上限までの残り",
    webhook:
      "送信は1回だけで、再送はしません。タイムアウトしても処理が始まっている可能性があるため、状態不明として扱います。",
    hermes: "Hermesの呼び出しは1回だけです。新しい実行が完了して初めて、成功として扱います。",
    n8n: "n8nの呼び出しは1回だけです。タイムアウトしても再試行が始まっている可能性があるため、状態不明として扱います。",
    by_hand: "確定しても何も起動しません。判断を記録し、手動で始めた実行の記録を待ちます。",
    noCaps: "上限はありません。",
    left: {
      resumes: "再開 {left}回（上限 {limit}回）",
      durationSeconds: "時間 {left}（上限 {limit}）",
      costUsd: "費用 {left}（上限 {limit}）",
    },
  },
  step: {
    ordered: "{name}が再開を指示",
    claimed: "ホストが受領",
    claimedBy: "{agent}が受領",
    posted: "Webhookに送信",
    started: "新しい実行を開始",
    ended: "新しい実行が終了",
    notYet: "未了",
  },
  manual: {
    lead: "ジョブのホストで（resumegate.yaml があればそのフォルダーから）実行してください。RESUMEGATE_URL と RESUMEGATE_TOKEN の設定が必要です。",
    agentAway:
      "オンラインのエージェントがありません。起動するか、ジョブのホストで（resumegate.yaml があればそのフォルダーから）次を実行してください。",
    command: "コマンド",
    orByHand:
      "ランナーがない場合は、その工程から手動でジョブを実行してください。この対象期間の次の実行が、この再開として扱われます。",
  },
  endCause: {
    run_ended: "実行が終了しました。",
    new_facts: "開始前に新しい記録が届いたため、取り消されました。",
    day_passed:
      "開始前に日付が変わったか次の予定時刻が来たため、取り消されました。今実行すると、別の対象期間を処理するおそれがあります。",
    newer_period_saved: "開始前に後の対象期間が保存されたため、取り消されました。",
    job_paused: "開始前にジョブが一時停止されたため、取り消されました。",
    by_person: "手動で取り消されました。何も実行されていません。",
    declined: "ホストが実行を断りました。何も実行されていません。",
    answers_lapsed: "回答の有効期限までに始まらなかったため、失効しました。",
    restored: "データベースがバックアップから復元されました。実行された可能性があるため、自動では再送しません。",
    claimant_silent: "ホストが受領したあと応答が途絶えました。実行された可能性があるため、自動では再送しません。",
    probe_disagrees: "ホストでの確認結果が回答と食い違ったため、開始前に取り消されました。",
    webhook_not_sent: "Webhookに送信できませんでした。何も実行されていません。",
    webhook_unanswered:
      "Webhookがタイムアウトしたか、エラーを返しました。処理が始まっている可能性があるため、再送しません。",
    source_down: "開始前に取り込み元を読み取れなくなったため、取り消されました。",
    call_not_sent: "ジョブを動かすシステムに依頼できなかったか、断られました。何も実行されていません。",
    call_unanswered:
      "ジョブを動かすシステムに依頼しましたが、新しい実行を確認できませんでした。始まっている可能性があるため、再依頼はしません。",
    run_silent: "実行の開始後に応答が途絶えました。書き込み済みの可能性があります。",
  },
};

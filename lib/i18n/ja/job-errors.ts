import type { jobErrors as english } from "../en/job-errors";
import type { Translation } from "./translation";

export const jobErrors: Translation<typeof english> = {
  badSlug: "スラッグは、a〜z、0〜9、ハイフン、アンダースコアで100文字以内にしてください。",
  slugTaken: "スラッグ「{slug}」はジョブ「{job}」が使っています。別のものを指定してください。",
  badPingKey: "pingキーは、英数字、ハイフン、アンダースコアで22〜128文字です。",
  uuidNotPingKey: "これはHealthchecksのチェックのUUIDです。プロジェクトのpingキーを入力してください。",
  apiKeyNotPingKey: "これはAPIキーです。プロジェクトのpingキーを入力してください。",
  notepadNotHeld: "このジョブのノートパッドは確定待ちではありません。",
  notepadMasked: "{mask} の部分を実際の秘密の値に置き換えて、値の全体を入力してください。",
  notepadUnreadable:
    "ノートパッドの「{key}」は、別のサーバーシークレットで暗号化されています。元のシークレットに戻すか、ジョブの「ノートパッド」タブで値を設定し直してください。",
  notepadChanged: "ノートパッドの「{key}」の値が変わっています。内容を確認し直してください。",
  leadTurnsApprovalOff: "再開の承認をオフにできるのは責任者だけです。",
  leadRaisesLimit: "この上限を引き上げられるのは責任者だけです。",
  sinceTooEarly: "その日時から現在までの予定時刻が{most}件を超えています。もっと後の日時を指定してください。",
  changeReplaced: "この変更はすでに処理されたか、ホストから別の変更が届いています。内容を確認し直してください。",
  notOfSource: "このジョブは {via} で実行されていないため、{via} からは再開できません。",
  personMarksStage: "ステージ「{name}」の repeatSafe は、トークンからは設定できません。",
  personAnswers: "{field} には、トークンからは回答できません。",
  adminSetsWebhook: "WebhookのURLを設定できるのは管理者だけです。",
  webhookNeedsAddress: "WebhookのURLを入力してください。",
  neededJobUnknown: "「{name}」というジョブはありません。先にそのジョブを作成してください。",
  circle: "ジョブの依存関係が循環しています: {way}",
  repeatSafeNeedsWrite: "やり直しても安全と指定できるのは、保存または外部操作のステージだけです。",
  calendarNeedsCron: "カレンダーを指定できるのは、cronのスケジュールだけです。",
  cronOrInterval: "cron式とタイムゾーンの両方か、実行間隔だけを指定してください。",
  addressNeedsWebhook: "URLを指定できるのはWebhookだけです。",
  stageTwice: "同じ名前の工程が2つあります。",
  stageNeedsList: "[fetch] のように、工程名のリストを指定してください。",
  neededStageUnknown: "工程「{stage}」が「{name}」に依存していますが、その名前の工程はありません。",
  stageCircle: "工程の依存関係を循環させることはできません: {way}。",
  stageCircleByDefault:
    "工程の依存関係を循環させることはできません: {way}。needs のない工程は直前の工程に依存します。依存先がない工程には needs: [] を指定してください。",
  otherStagesRun: "この再開で実行される工程が変わりました: {stages}。対象期間を読み込み直してください。",
  leadDropsNeed: "工程「{stage}」の「{name}」への依存を外せるのは責任者だけです。",
  hostKnowsNoGraph:
    "この再開は分岐のある工程の一部を再利用しますが、ホスト側の工程は一列に並んでいます。ホストのランナーと設定ファイルを更新してください。",
  tooManyStates: "1件の記録に状態を含められる工程は{most}個までです。",
  questionTwice: "同じIDの追加の質問が2つあります。",
  needsList: "[extract] のように、ジョブ名のリストを指定してください。",
  jobTwice: "同じジョブが2回指定されています。",
};

import type { accessErrors as english } from "../en/access-errors";
import type { Translation } from "./translation";

export const accessErrors: Translation<typeof english> = {
  noSingleSignOn: "このサーバーにはシングルサインオンが設定されていません。",
  tokenNotForJob: "このトークンはジョブ「{job}」には使えません。",
  needsRole: "この操作には「{needed}」以上の権限が必要です。現在の権限は「{own}」です。",
  needsPerson: "この操作には「{needed}」以上の権限が必要です。個人用ではないトークン（{kind}）では実行できません。",
  notForAssistants:
    "アシスタント用トークンでは実行できません。できるのは、停止の閲覧と、/mcp でのホスト調査の依頼と所見の添付です。それ以外は人が行います。",
  onlyAssistants: "アシスタント用トークンが必要です。管理者が設定画面で作成できます。",
  wrongSignIn: "メールアドレスまたはパスワードが正しくありません。",
  locked: "データベースがバックアップから復元されたため、管理者が見直すまでメンバーとトークンはロックされています。",
  nothingToReview: "見直しを待っているメンバーやトークンはありません。",
  alreadyInvited: "{email} はすでに招待されています。",
  linkSpent: "このリンクは期限切れか、使用済みです。管理者に新しいリンクを依頼してください。",
  signOnNeedsThis: "シングルサインオンにはこの設定も必要です。",
  notAnAddressRange: "「{entry}」はIPアドレスでも、10.0.0.0/8 のような範囲でもありません。",
  notProviderAddress: "プロバイダーの https のURLを指定してください。",
  needsHttps: "このホスト以外では https を使ってください。",
  tooManyAttempts: "試行回数が多すぎます。{minutes}分後にもう一度お試しください。",
  providerDown: "認証サービスに接続できませんでした。原因はサーバーのログに記録されています。",
  noPerson: "このメンバーは存在しません。",
  noToken: "このトークンは存在しません。",
  lastAdmin: "最後の管理者です。先にほかのメンバーを管理者にしてください。",
  noPassword:
    "このアカウントにはパスワードがありません。シングルサインオンの場合は、認証サービス側で変更してください。",
  wrongPassword: "パスワードが違います。",
  passwordsDiffer: "新しいパスワードと一致しません。",
  samePassword: "現在とは違うパスワードにしてください。",
  nothingToChange: "名前、メールアドレス、権限のいずれかを指定してください。",
  emailTaken: "このメールアドレスは{name}さんが使っています。",
  emailOfRemoved: "削除済みの{name}さんのメールアドレスです。このアドレスを招待すると、そのメンバーが復帰します。",
  lastAdminSignOn:
    "最後の管理者にパスワードがないため、アドレスを誤ると誰も管理できなくなります。先にほかのメンバーを管理者にしてください。",
};

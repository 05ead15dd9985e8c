import type { access as english } from "../en/access";
import type { Translation } from "./translation";

export const access: Translation<typeof english> = {
  name: "名前",
  email: "メールアドレス",
  password: "パスワード",
  passwordHint: "{length, number}文字以上で入力してください。",
  signIn: {
    title: "ログイン",
    lead: "止まったジョブと、安全な次の一手を確認します。",
    wrong: "メールアドレスまたはパスワードが違います。",
    forgot: "アカウントがない場合やパスワードを忘れた場合は、管理者にリンクを発行してもらってください。",
    noAdmin: "初期設定がまだです",
    useSetupLink: "サーバーの起動時に表示された初期設定リンクを開いてください。",
  },
  tooMany: {
    title: "試行回数が上限に達しました",
    body: "最長で15分ほど待ってから、もう一度お試しください。お急ぎの場合は、管理者にリンクを発行してもらってください。",
  },
  signOn: {
    named: "{name}でログイン",
    unnamed: "シングルサインオンでログイン",
    or: "または",
    unreachable: "認証サービスが応答しません。もう一度試すか、パスワードでログインしてください。",
    refused: "シングルサインオンでログインできませんでした",
    notInvited: "このアカウントのメールアドレスは招待されていません。管理者に招待を依頼してください。",
    unverified:
      "確認済みのメールアドレスを取得できませんでした。認証サービス側で確認を済ませてから、もう一度お試しください。",
    denied: "認証サービス側でキャンセルされたか、Resumegateの利用が許可されていません。",
    expired: "時間切れになったか、別のタブやブラウザーで開始されたログインです。この画面からやり直してください。",
    failed:
      "認証サービスの応答を処理できませんでした。もう一度お試しください。原因はサーバーのログで管理者が確認できます。",
  },
  setup: {
    title: "Resumegateの初期設定",
    lead: "最初の管理者を作成します。ほかのメンバーはあとから招待できます。",
    submit: "アカウントを作成",
  },
  invitation: {
    title: "パスワードの設定",
    lead: "{name}さん、ようこそ。権限は「{role}」です。",
    submit: "保存してログイン",
  },
  deadLink: {
    title: "このリンクは使えません",
    lead: "使用済みか、有効期限が切れています。管理者に再発行を依頼してください。初期設定リンクは、サーバーを再起動すると再発行されます。",
  },
};

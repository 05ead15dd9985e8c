import type { access as english } from "../en/access";
import type { Translation } from "../translation";

export const access: Translation<typeof english> = {
  name: "名前",
  email: "メールアドレス",
  password: "パスワード",
  passwordHint: "{length, number}文字以上。",
  signIn: {
    title: "ログイン",
    lead: "止まったジョブと、安全な次の一手を確認します。",
    wrong: "メールアドレスまたはパスワードが違います。",
    forgot: "アカウントがない場合やパスワードを忘れた場合は、管理者にリンクを発行してもらってください。",
    noAdmin: "初期設定がまだです",
    useSetupLink: "サーバーの起動時に表示された初期設定リンクを開いてください。",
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

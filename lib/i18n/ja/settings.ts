import type { settings as english } from "../en/settings";
import type { Translation } from "./translation";

export const settings: Translation<typeof english> = {
  title: "設定",
  lead: "ログインできるメンバーと、APIを使えるプログラムを管理します。",
  tab: { people: "メンバーとトークン", channels: "通知先", sources: "取り込み元", calendars: "カレンダー" },
  people: {
    title: "メンバー",
    role: "権限",
    you: "自分",
    invited: "招待中",
    can: {
      viewer: "ジョブと停止を閲覧できます。",
      responder: "加えて、回答・再開・クローズ・引き継ぎ・ジョブの編集ができます。",
      lead: "加えて、再開の承認、上限の引き上げ、完了済みステージのやり直しの許可ができます。",
      admin: "加えて、メンバー、トークン、通知先を管理できます。",
    },
    invite: {
      title: "メンバーを招待",
      description: "相手に渡すリンクを発行します。メールは送信されません。",
      submit: "リンクを発行",
    },
    correct: {
      open: "編集",
      title: "{name}を編集",
      description: "名前やメールアドレスを修正します。履歴には当時の名前が残ります。",
      submit: "保存",
      invited: "アドレスを変更すると、発行済みの招待リンクは使えなくなります。変更後にリンクを再発行してください。",
      joined:
        "アドレスを変更すると、新しいアドレスと今までのパスワードでログインします。未使用のリンクは使えなくなります。",
      linked:
        "アドレスを変更すると、本人はログアウトされ、シングルサインオンは新しいアドレスのアカウントでのみ使えます。未使用のリンクは使えなくなります。",
    },
    changeRole: {
      open: "権限を変更",
      title: "{name}の権限を変更",
      description: "本人のトークンも含め、すぐに適用されます。",
    },
    newLink: {
      open: "リンクを再発行",
      title: "{name}のリンクを再発行",
      description: "パスワードを設定し直すためのリンクです。招待の紛失やパスワード忘れに使います。",
    },
    remove: {
      open: "削除",
      title: "{name}を削除",
      description: "ログインできなくなり、本人のトークンも使えなくなります。操作の履歴は残ります。",
    },
  },
  tokens: {
    title: "APIトークン",
    none: "トークンはまだありません。ジョブのホストが実行を報告するには、トークンが必要です。",
    name: "トークン名",
    person: "対象のメンバー",
    jobs: "対象のジョブ",
    jobsHint: "ジョブ名を1行に1つ入力します。空欄にすると、すべてのジョブに使えます。",
    allJobs: "すべてのジョブ",
    kind: {
      label: "種類",
      job: "ジョブ用",
      user: "個人用",
      wall: "ウォール用",
      assistant: "AIアシスタント用",
    },
    can: {
      job: "実行の報告と、再開リクエストの実行ができます。チェックリストへの回答、再開リクエストの作成、クローズはできません。",
      user: "本人として、本人と同じ操作ができます。",
      wall: "共有ディスプレイ用です。何も変更できません。",
      assistant:
        "閲覧者と同じ範囲で停止を読み、ホスト調査を依頼し、所見を添付できます。チェックリストへの回答、再開リクエストの作成、クローズはできません。",
    },
    create: {
      title: "トークンを作成",
      description: "作成直後に一度だけ表示されます。",
      submit: "作成",
    },
    revoke: {
      open: "失効",
      title: "{name}を失効させる",
      description: "このトークンは直ちに使えなくなります。元には戻せません。",
    },
  },
  secret: {
    done: "コピーしました",
    link: {
      title: "{name}のリンク",
      description: "本人だけに渡してください。使えるのは1回だけで、有効期限は7日間です。二度と表示されません。",
      label: "リンク",
    },
    webhook: {
      title: "{name} の署名シークレット",
      description: "二度と表示されないので、今コピーしてWebhookの受信側に設定してください。",
      label: "シークレット",
    },
    token: {
      title: "新しいトークン「{name}」をコピー",
      description: "二度と表示されないので、今コピーしてください。",
      label: "トークン",
    },
  },
};

import type { ResumeWords, SourceForm } from "@/lib/protocol/sources";

const WITH_APP = { field: "auth", is: "app" };

export const FORM: SourceForm = {
  add: { en: "Add GitHub Actions", ja: "GitHub Actionsを追加" },
  lead: {
    en: "Each scheduled workflow becomes a job, and its runs are read every 30 seconds. Logs are fetched only when someone asks.",
    ja: "スケジュール実行のワークフローをジョブとして登録し、実行履歴を30秒ごとに読み取ります。ログは、求められたときにだけ取得します。",
  },
  page: { en: "Workflows", ja: "ワークフロー" },
  fields: [
    {
      name: "url",
      type: "url",
      label: { en: "Address", ja: "アドレス" },
      hint: {
        en: "https://github.com, or the address of your GitHub Enterprise.",
        ja: "https://github.com、またはGitHub Enterpriseのアドレスです。",
      },
      placeholder: "https://github.com",
    },
    {
      name: "auth",
      type: "choice",
      label: { en: "Sign in with", ja: "認証方法" },
      hint: {
        en: "It needs read access to Actions and Contents. To resume from here, it also needs write access to Actions.",
        ja: "ActionsとContentsの読み取り権限が必要です。ここから再開するには、Actionsの書き込み権限も必要です。",
      },
      choices: [
        { value: "token", label: { en: "A token", ja: "トークン" } },
        { value: "app", label: { en: "A GitHub App", ja: "GitHub App" } },
      ],
    },
    { name: "token", type: "secret", when: { field: "auth", is: "token" }, label: { en: "Token", ja: "トークン" } },
    {
      name: "appId",
      type: "text",
      when: WITH_APP,
      label: { en: "Client ID or App ID", ja: "Client IDまたはApp ID" },
    },
    {
      name: "installationId",
      type: "text",
      when: WITH_APP,
      label: { en: "Installation ID", ja: "インストールID" },
      hint: {
        en: "The number at the end of the address of the installation's settings page.",
        ja: "インストールの設定ページのアドレスの末尾にある数字です。",
      },
    },
    {
      name: "privateKey",
      type: "secret",
      multiline: true,
      when: WITH_APP,
      label: { en: "Private key", ja: "秘密鍵" },
      hint: { en: "The whole text of the .pem file.", ja: ".pemファイルの内容をすべて貼り付けます。" },
    },
    {
      name: "repositories",
      type: "text",
      optional: true,
      label: { en: "Repositories", ja: "リポジトリ" },
      hint: {
        en: "With commas between them. OWNER/* means all of an owner's. Leave it empty for all that the token or App can see.",
        ja: "カンマで区切ります。OWNER/* は、そのオーナーのすべてのリポジトリです。空欄にすると、トークンまたはAppから参照できるものをすべて読み取ります。",
      },
      placeholder: "acme/billing, acme-data/*",
    },
  ],
};

export const RESUME_WORDS: ResumeWords = {
  choice: { en: "GitHub Actions, which reruns the failed jobs", ja: "GitHub Actions（失敗したジョブを再実行する）" },
  how: {
    en: "A resume asks GitHub to rerun only the jobs that are left, at the same commit. For a period with no run, it starts the workflow once, if the workflow allows that.",
    ja: "再開はGitHubに依頼し、残りのジョブだけを同じコミットで再実行します。実行がない対象期間には、ワークフローが対応していれば1回だけ起動します。",
  },
  once: {
    en: "GitHub is called once and never again. A timeout counts as Unknown, since the rerun may have begun.",
    ja: "GitHubの呼び出しは1回だけです。タイムアウトしても再実行が始まっている可能性があるため、状態不明として扱います。",
  },
  outOfScope: {
    en: "For 30 days, GitHub can rerun a run's failed jobs, one job or all jobs, always with the jobs that need them. A missed run can be started from here only if the workflow has the input resumegate_request. If none of the work is done, press Run workflow in GitHub. Otherwise do the rest by hand, then close this period.",
    ja: "GitHubが再実行できるのは、実行から30日間、失敗したジョブ・1つのジョブ・全ジョブのいずれかで、後続のジョブも必ず実行されます。未起動の回をここから起動できるのは、入力 resumegate_request があるワークフローだけです。何も済んでいなければ、GitHubで「Run workflow」を押してください。一部が済んでいれば、残りを手作業で済ませてからクローズしてください。",
  },
};

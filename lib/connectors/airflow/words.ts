import type { ResumeWords, SourceForm } from "@/lib/protocol/sources";

export const FORM: SourceForm = {
  add: { en: "Add an Airflow", ja: "Airflowを追加" },
  lead: {
    en: "Each DAG of an Airflow 3 becomes a job, and its tasks become stages. Runs are read every 30 seconds. Only names, states and times are kept.",
    ja: "Airflow 3のDAGをジョブ、タスクを工程として登録し、実行履歴を30秒ごとに読み取ります。保存するのは名前、状態、時刻だけです。",
  },
  page: { en: "DAGs", ja: "DAG" },
  fields: [
    { name: "url", type: "url", label: { en: "Address", ja: "アドレス" }, placeholder: "https://airflow.example.com" },
    {
      name: "signIn",
      type: "choice",
      label: { en: "Sign in with", ja: "認証方法" },
      choices: [
        { value: "password", label: { en: "A user name and password", ja: "ユーザー名とパスワード" } },
        { value: "token", label: { en: "A token", ja: "トークン" } },
      ],
    },
    {
      name: "username",
      type: "text",
      when: { field: "signIn", is: "password" },
      label: { en: "User name", ja: "ユーザー名" },
      hint: {
        en: "To watch, it needs the role Viewer and the right to read audit logs. To resume, it also needs the role User.",
        ja: "監視にはViewerロールと監査ログの閲覧権限が必要です。再開にはUserロールも必要です。",
      },
    },
    {
      name: "password",
      type: "secret",
      when: { field: "signIn", is: "password" },
      label: { en: "Password", ja: "パスワード" },
    },
    {
      name: "token",
      type: "secret",
      when: { field: "signIn", is: "token" },
      label: { en: "Token", ja: "トークン" },
      hint: {
        en: "Airflow's own tokens last one day by default, and Resumegate cannot renew one.",
        ja: "Airflowが発行するトークンの有効期間は既定で1日です。Resumegateはトークンを更新できません。",
      },
    },
    {
      name: "timeZone",
      type: "timeZone",
      optional: true,
      label: { en: "Usual time zone of your DAGs", ja: "DAGでよく使うタイムゾーン" },
      hint: {
        en: "For a DAG whose own file does not name its zone. It is used only where it fits the DAG's next run.",
        ja: "DAGのファイルにタイムゾーン名がない場合に使います。DAGの次回の実行時刻と合うときにだけ採用します。",
      },
    },
    {
      name: "linkUrl",
      type: "text",
      optional: true,
      label: { en: "Address for links", ja: "リンク用のアドレス" },
      hint: {
        en: "Only if people open Airflow at another address than the one above.",
        ja: "ブラウザーで開くアドレスが上のものと異なる場合にだけ入力します。",
      },
    },
  ],
};

export const RESUME_WORDS: ResumeWords = {
  choice: { en: "Airflow, which runs the cleared tasks again", ja: "Airflow（クリアしたタスクを再実行する）" },
  how: {
    en: "A resume clears the tasks that are left, and Airflow runs them. For a period with no run, it triggers one DAG run.",
    ja: "再開すると、残っているタスクをクリアし、Airflowが再実行します。実行がない対象期間には、DAG実行を1件トリガーします。",
  },
  once: {
    en: "Resumegate first checks that nothing has changed in Airflow, and then calls it once. After a timeout the outcome is unknown, and the call is not repeated.",
    ja: "Airflow側に変化がないことを確かめてから、1回だけ呼び出します。タイムアウトした場合は状態不明として扱い、呼び出しは繰り返しません。",
  },
  outOfScope: {
    en: "Airflow has to run every task that it shows as failed. If such a task's work is done, mark it as success in Airflow, which then goes on by itself. For any other cause, see the notes from Airflow on this page.",
    ja: "Airflowで失敗しているタスクは、すべて再実行の対象にする必要があります。作業が済んでいるタスクは、Airflowで成功としてマークすると続きが実行されます。ほかの原因は、このページのAirflowの情報を確認してください。",
  },
};

import type { ResumeWords, SourceForm } from "@/lib/protocol/sources";

export const FORM: SourceForm = {
  add: { en: "Add an n8n", ja: "n8nを追加" },
  lead: {
    en: "Each active workflow becomes a job, and its executions are read every 30 seconds. Only node names, times and errors are kept.",
    ja: "有効なワークフローをジョブとして登録し、実行履歴を30秒ごとに読み取ります。保存するのはノード名、時刻、エラーだけです。",
  },
  page: { en: "Workflows", ja: "ワークフロー" },
  fields: [
    { name: "url", type: "url", label: { en: "Address", ja: "アドレス" }, placeholder: "https://n8n.example.com" },
    {
      name: "apiKey",
      type: "secret",
      label: { en: "API key", ja: "APIキー" },
      hint: {
        en: "From Settings, n8n API. It needs workflow:list, execution:list, execution:read and execution:retry, and is never shown again.",
        ja: "n8nの「Settings」→「n8n API」で作成します。workflow:list、execution:list、execution:read、execution:retryが必要です。保存後は表示されません。",
      },
    },
    {
      name: "timeZone",
      type: "timeZone",
      label: { en: "n8n's time zone", ja: "n8nのタイムゾーン" },
      hint: {
        en: "Its GENERIC_TIMEZONE, for workflows with no zone of their own. If that is unset: America/New_York.",
        ja: "GENERIC_TIMEZONEの値です（未設定ならAmerica/New_York）。個別の指定がないワークフローに使います。",
      },
    },
  ],
};

export const RESUME_WORDS: ResumeWords = {
  choice: { en: "n8n, which retries from the failed node", ja: "n8n（失敗したノードから再試行する）" },
  how: {
    en: "A resume asks n8n to retry the failed execution, from the node that failed. It also runs the branches that had not started.",
    ja: "再開はn8nに依頼し、失敗したノードから再試行します。まだ実行されていない分岐も続けて実行されます。",
  },
  once: {
    en: "n8n is called once and never again. A timeout counts as Unknown, since the retry may have begun.",
    ja: "n8nの呼び出しは1回だけです。タイムアウトしても再試行が始まっている可能性があるため、状態不明として扱います。",
  },
  outOfScope: {
    en: "It can only retry a failed execution of the unchanged workflow, once, from the node that failed, and only if no node is partly done. Do what is left by hand, then close this period.",
    ja: "再試行できるのは、ワークフローが変わっていない失敗した実行を、失敗したノードから1回だけです。途中まで処理したノードがある場合は再試行できません。残りの作業を手作業で済ませてから、クローズしてください。",
  },
};

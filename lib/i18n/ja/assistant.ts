import type { assistant as english } from "../en/assistant";
import type { Translation } from "./translation";

export const assistant: Translation<typeof english> = {
  mark: "AIアシスタント",
  findings: "AIアシスタントの所見",
  count: "AIアシスタントの所見 {count, number}件",
  caution: "アシスタントは間違えることがあります。所見は回答にはなりません。根拠にする前にご自身で確認してください。",
  outdated: {
    new_facts: "その後、状況が変わりました",
    lapsed: "古いため根拠にできません",
  },
  notAsked: "現在は回答が不要な質問について: {question}",
  arrived: "{name} が所見を添付しました。",
  blank: {
    open: "消去",
    title: "この所見を消去",
    description:
      "シークレットや個人情報が含まれているときに使います。本文は履歴と監査ログからも消えます。元には戻せません。",
  },
  connect: {
    description:
      "アシスタントのクライアントにこのMCPサーバーを追加し、トークンをBearerトークンとして設定してください。トークンは二度と表示されません。",
    address: "URL（Streamable HTTP）",
    settings: "JSONで設定するクライアント向け",
  },
  errors: {
    noFinding: "この所見は存在しません。",
    noSuchVersion: "この対象期間は、まだそのバージョンになっていません。読み取ったバージョンを指定してください。",
    notAsked: "この停止にその質問はありません。表示中の質問を指定するか、停止全体についてなら指定を省いてください。",
    tooManyFindings: "この対象期間の所見は、上限の{most}件に達しています。",
    tooManyOnQuestion: "この質問の所見は、現在の状況に対する上限の{most}件に達しています。",
  },
};

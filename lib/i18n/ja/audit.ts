import type { audit as english } from "../en/audit";
import type { Translation } from "./translation";

export const audit: Translation<typeof english> = {
  title: "監査ログ",
  lead: "誰が何をしたかを新しい順に表示します。記録は誰も変更・削除できません。",
  export: { csv: "CSVで出力", jsonl: "JSON Linesで出力" },
  search: "ログを検索",
  filter: {
    title: "絞り込み",
    actor: "操作者",
    anyone: "全員",
    action: "操作",
    anyAction: "すべての操作",
    job: "ジョブ",
    period: "対象期間",
    from: "この日時から",
    to: "この日時より前",
    zone: "日時は{zone}で指定します",
    apply: "絞り込む",
    clear: "条件をクリア",
  },
  column: { at: "日時", what: "操作内容", where: "ジョブと対象期間", entry: "記録番号" },
  viaToken: "APIトークン",
  jobToken: "ジョブトークン",
  stageDone: "「{stage}」は完了していますか",
  showEntry: "記録{id}の保存内容を表示",
  none: { title: "操作の記録はまだありません", body: "回答、再開、引き継ぎ、設定の変更がここに記録されます。" },
  noMatch: { title: "該当する記録はありません", body: "検索語を減らすか、条件をクリアしてください。" },
  noJob: {
    title: "この名前のジョブはありません",
    body: "「ジョブ」には名前全体を入力します。一部で探すときは検索欄を使ってください。",
  },
};

import type { jobLife as english } from "../en/job-life";
import type { Translation } from "./translation";

export const jobLife: Translation<typeof english> = {
  facts: {
    owner: "オーナー:",
    runbook: "手順書",
    formerly: "旧名: {names}。ホストは旧名のままでも動きます。",
  },
  rename: {
    open: "名前を変更…",
    title: "「{job}」の名前を変更",
    description: "履歴、未対応の停止、ノートパッドはそのまま残ります。同じ対象期間が二度実行されることはありません。",
    name: "新しい名前",
    hint: "旧名を使っているホスト、トークン、リンクはそのまま使えます。旧名をほかのジョブに付けることはできません。",
    submit: "名前を変更",
  },
  archive: {
    open: "アーカイブ…",
    title: "「{job}」をアーカイブ",
    description:
      "一覧・ウォール・アラートの対象から外します。履歴は残ります。ホスト側のジョブは止まりません。再び実行された場合は、実行を妨げず、「アーカイブから復帰」と表示して一覧に戻します。",
    reason: "理由",
    submit: "アーカイブ",
    blocked: "このジョブはまだアーカイブできません。",
    hasStops: "未対応の停止が{count, number}件あります。先に再開するか、スキップするか、手作業で対応してください。",
    toStops: "{count, number}件の停止を見る",
    isWaiting: "他のジョブやプランを待機中の対象期間が{count, number}件あります。完了を待つか、スキップしてください。",
    toWaiting: "待機中の対象期間を見る",
    isNeeded: "次のジョブの先行ジョブになっています。それぞれの設定から外すか、先にアーカイブしてください。",
  },
  archived: {
    title: "このジョブはアーカイブ済みです",
    body: "実行漏れを検知せず、一覧・ウォール・アラートの対象にもなりません。再び実行されると、「アーカイブから復帰」と表示して一覧に戻します。",
    unarchive: "アーカイブを解除",
  },
  returned: {
    title: "このジョブはアーカイブから復帰しました",
    body: "{time}に再び動きがあったため、監視しています。実行すべきでない場合は、ホスト側で止めてから、もう一度アーカイブしてください。",
    archivedBy: "{name}が{time}にアーカイブ: {reason}",
    keep: "このまま使う",
  },
  delete: {
    open: "削除…",
    title: "「{job}」を削除",
    description:
      "対象期間、記録、ノートパッドを削除します。元には戻せません。監査ログは残ります。ホストが再び起動すると、履歴のない新しいジョブとして表示されます。",
    name: "削除するにはジョブ名を入力してください",
    submit: "ジョブを削除",
  },
};

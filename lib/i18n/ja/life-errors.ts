import type { lifeErrors as english } from "../en/life-errors";
import type { Translation } from "./translation";

export const lifeErrors: Translation<typeof english> = {
  noSuchJob: "「{name}」という名前のジョブはありません。",
  secretInName: "ジョブ名は全員に表示されるため、パスワードやトークンを含められません。",
  nameTaken: "「{name}」という名前のジョブがすでにあります。",
  nameWasTaken:
    "「{name}」はジョブ「{job}」の以前の名前で、ホストがまだ使っている可能性があります。別の名前にしてください。",
  nameArchived:
    "アーカイブ済みのジョブが「{name}」という名前を使っています。そのジョブを削除するか名前を変更してください。または、別の名前にしてください。",
  nameInAddress: "このアドレスは「{name}」のものです。名前を変えるには、ジョブの名前の変更を使ってください。",
  tooManyNames: "ジョブの名前を変更できるのは{most}回までです。",
  hasStops:
    "このジョブには未対応の停止が{count}件あります。再開するか、スキップするか、手作業で対応してからアーカイブしてください。",
  isRunning: "このジョブは{period}を実行中です。実行が終わってからアーカイブしてください。",
  isInPlan: "このジョブのステップが残っている実行プランがあります。プランの完了を待つか、取り消してください。",
  isNeeded:
    "このジョブを先行ジョブにしているジョブがあります: {jobs}。それらの設定から外すか、先にそれらをアーカイブしてください。",
  isNeededByArchived:
    "このジョブを先行ジョブにしているジョブがあります: {jobs}。それらの設定から外すか、先にそれらを削除してください。",
  needsArchived: "ジョブ「{name}」はアーカイブ済みです。先行ジョブにする前に、アーカイブを解除してください。",
  notArchived: "削除できるのはアーカイブ済みのジョブだけです。先にアーカイブしてください。",
  timePassed: "その時刻はすでに過ぎています。これより後の時刻を指定するか、空欄にしてください。",
  endsBeforeStart: "一時停止の終了は、開始より後にしてください。",
  emptyRange: "下限と上限の少なくとも一方を指定してください。",
  reversedRange: "上限を下限より小さくすることはできません。",
};

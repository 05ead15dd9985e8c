import type { planErrors as english } from "../en/plan-errors";
import type { Translation } from "./translation";

export const planErrors: Translation<typeof english> = {
  tooManySteps: "プランのステップ数が上限の{most}を超えます。範囲を短くしてください。",
  namedLike: "対象期間は {example} のように指定します。",
  noSchedule: "このジョブにはcronのスケジュールがないため、指定できるのは過去にあった対象期間だけです。",
  notAPeriod: "「{period}」は {job} の対象期間ではありません。{hint}",
  backwards: "範囲の前後が逆です。{from} は {to} より後です。古い対象期間を先に指定してください。",
  noPlan: "プラン「{id}」は存在しません。",
  needsFirst: "最初の対象期間を指定してください。",
  notStopped: "続行できるのは止まっているプランだけです。現在の状態は「{status}」です。",
  inOtherPlan: "{job}（{period}）は別のプラン {plan} に含まれています。その完了を待つか、キャンセルしてください。",
  previewChanged: "プレビューの後に状況が変わったため、何も開始していません。内容を確認し直してください。",
  needsChecklist: "先に {job}（{period}）のチェックリストに回答してください。",
  notConfirmed: "確認が済んでいない項目があります（{items}）。",
  needsLead: "このプランは書き込みをやり直すため、許可できるのは責任者だけです。",
  nothingToRun: "すべてのステップがスキップされるため、このプランには実行するものがありません。",
  needsNoLead: "このプランは書き込みをやり直さないため、責任者の許可は必要ありません。",
  needsStopped:
    "このプランの残りに必要な {job}（{period}）が停止しています。先にその停止を解決するか、プランをキャンセルしてください。",
  notRunning: "止められるのは実行中のプランだけです。現在の状態は「{status}」です。",
  ended: "このプランはすでに終了しています（{status}）。",
};

import type { drillResults as english } from "../en/drill-results";
import type { Translation } from "./translation";

export const drillResults: Translation<typeof english> = {
  count: "「{stage}」の出力{count}件",
  countOne: "「{stage}」の出力1件",
  nothing: "なし",
  rehearsalFailed: "リハーサルに失敗したため、障害テストは行っていません。{why}",
  stoppedUnbroken: "障害を起こしていないのに、ジョブが停止しました。{why}",
  nothingArrived:
    "ジョブは完了しましたが、テスト用の出力先に「{stage}」の結果がありません。本番の出力先に書き込んでいないか確認してください。",
  noWritingStage: "このジョブには書き込みを行う工程がありません。",
  noSuchStage: "このジョブには種類が {kind} の工程がありません。",
  wroteWithoutInput: "入力がないのに書き込みました（出力先: {counts}）。",
  succeededWithoutInput: "入力がなく何も書き込みませんでしたが、成功として終了したため、誰にも通知されません。",
  stoppedWithoutInput: "「{stage}」で停止し、出力先には何も書き込みませんでした。",
  stoppedWith: "「{stage}」で停止しました（出力先: {counts}）。",
  noSecondWrite: "二重には書き込みませんでした。",
  resumeFailed: "「{stage}」からの再開は完了しませんでした。{why}",
  resumeLeft: "「{stage}」から再開した結果、出力先は {counts} になりました。",
  resumeLeftWrong: "「{stage}」から再開した結果、出力先は {counts} になりました。正しくは {wanted} です。",
  wroteTwice: "「{stage}」が失敗したとき、二重に書き込みました（出力先: {counts}）。",
  breakTooShort:
    "「{stage}」の break ではジョブが停止しませんでした（出力先: {counts}）。repair まで障害が続く break を指定してください。",
  wentOn: "「{stage}」が失敗したのに、処理を続けました（出力先: {counts}）。",
  falseSuccess: "「{stage}」が失敗したのに、成功として終了しました（出力先: {counts}）。",
  deniedWrite: "「{stage}」は何も書き込んでいないと報告しましたが、実際には書き込んでいます（出力先: {counts}）。",
  resultLost: "「{stage}」が失敗したとき、「{lost}」の結果が失われました（出力先: {counts}）。",
  togetherWrong: "同時に2回、その後にもう1回起動した結果、出力先は {counts} になりました。正しくは {wanted} です。",
  earlyStageWrites:
    "input または compute の工程が書き込んでいます。最初の書き込み工程の前で停止させた時点で、出力先は {early} でした。この場合は2回目の起動が許可され、その結果は {counts} になりました。",
  secondStartWrong:
    "書き込み前に停止した後でもう一度起動した結果、出力先は {counts} になりました。正しくは {wanted} です。",
  doubleStartSafe: "同時に2回起動しても、書き込み前の停止後にもう一度起動しても、出力先は {counts} でした。",
  notEmpty: "setUp の後もテスト用の出力先が空ではありません（{counts}）。",
  serveEnded: "障害テストの serve コマンドが終了したか、1行も出力しませんでした。",
  notANumber: "「{stage}」の count の出力「{printed}」は数値ではありません。",
  command: "障害テストの {name}: {did}",
  commandFor: "{name}（{stage}）",
};

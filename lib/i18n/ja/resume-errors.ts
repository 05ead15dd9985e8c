import type { resumeErrors as english } from "../en/resume-errors";
import type { Translation } from "./translation";

export const resumeErrors: Translation<typeof english> = {
  alreadySent: "この再開リクエストは送信済みで、すでに実行中の可能性があります。",
  sentByServer: "この再開リクエストは {via} で送信されるため、ホストからは取得できません。",
  byHand: "この再開リクエストは手動で実行します。この対象期間の次の実行が再開として扱われます。",
  noOverlap: "このジョブは {period} を実行中で、同時には実行できません。再開リクエストは待機します。",
  otherClaim: "この再開リクエストは、別のホストが取得しています。",
  noRequest: "再開リクエスト「{id}」は存在しません。",
  wrongStatus: "この再開リクエストは{wanted}できません。現在の状態は「{status}」です。",
  wrongStatusBecause: "この再開リクエストは{wanted}できません。現在の状態は「{status}」です。{cause}",
  toCancel: "キャンセル",
  toEnd: "結果不明として終了",
  toDecline: "拒否",
  toClaim: "取得",
  toStart: "開始",
  issued: "ホスト待ち",
  claimed: "ホストが取得済み",
  started: "開始済み",
  finished: "終了",
  cancelled: "キャンセル済み",
  expired: "期限切れ",
  unknown: "結果不明",
  runExists: "この対象期間には、実行「{runId}」がすでにあります。",
  notWaiting: "再開リクエスト {id} は、この対象期間の開始を待っていません。",
};

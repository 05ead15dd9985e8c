import type { errors as english } from "../en/errors";
import type { Translation } from "./translation";
import { requestErrors } from "./request-errors";
import { accessErrors } from "./access-errors";
import { scheduleErrors } from "./schedule-errors";
import { decisionErrors } from "./decision-errors";
import { planErrors } from "./plan-errors";
import { jobErrors } from "./job-errors";
import { channelErrors } from "./channel-errors";
import { sourceErrors } from "./source-errors";
import { resumeErrors } from "./resume-errors";
import { startErrors } from "./start-errors";

export const errors: Translation<typeof english> = {
  start: startErrors,
  resume: resumeErrors,
  source: sourceErrors,
  channel: channelErrors,
  job: jobErrors,
  plan: planErrors,
  decision: decisionErrors,
  schedule: scheduleErrors,
  access: accessErrors,
  request: requestErrors,
  invalid: {
    required: "入力してください。",
    empty: "空欄にはできません。",
    notValid: "この値は使えません。",
    notText: "文字列で入力してください。",
    notNumber: "数値で入力してください。",
    notWholeNumber: "整数で入力してください。",
    notBoolean: "true か false を指定してください。",
    notList: "リストで指定してください。",
    notObject: "項目名を持つオブジェクトで指定してください。",
    tooShort: "{least}文字以上で入力してください。",
    tooLong: "{most}文字以内で入力してください。",
    tooFew: "{least}件以上指定してください。",
    tooMany: "指定できるのは{most}件までです。",
    tooSmall: "{least}以上にしてください。",
    tooBig: "{most}以下にしてください。",
    notAbove: "{least}より大きい値にしてください。",
    notBelow: "{most}より小さい値にしてください。",
    notOneOf: "次のいずれかを指定してください: {choices}",
    unknownField: "「{name}」という項目はありません。",
    wrongFormat: "形式が正しくありません。",
    notEmail: "name@example.com のようなメールアドレスを入力してください。",
    notUrl: "https://example.com/ のような完全なURLを入力してください。",
    notWebAddress: "http または https のURLを入力してください。",
    notDate: "2026-10-03 のような日付を入力してください。",
    notTime: "09:00 のような時刻を入力してください。",
    notInstant: "2026-10-03T09:00:00+09:00 のように、時差を含む日時（RFC 3339）を指定してください。",
    timeOutOfRange: "1970年から9998年までの日時を指定してください。",
    controlCharacters: "制御文字と改行は使えません。",
    unstorable: "NUL文字と、対になっていないサロゲートは使えません。",
    dotName: "「.」と「..」はジョブ名にできません。",
    normalisedTooLong: "この名前は、正規化すると長さの上限を超えます。",
    tooManyFields: "オブジェクトの項目数が上限の{most}を超えています。",
    tooDeep: "JSONの入れ子が上限の{most}階層を超えています。",
    tooManyContainers: "オブジェクトとリストの数が上限の{most}を超えています。",
    tooMuchWaiting:
      "このトークンまたはアドレスからのリクエストが多数処理待ちのため、実行しませんでした。少し待ってから送り直してください。",
    serverFault: "サーバーで処理できませんでした。原因はサーバーのログに記録されています。",
    together: "{first}{rest}",
    verbatim: "{text}",
  },
};

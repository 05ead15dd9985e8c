import type { requestErrors as english } from "../en/request-errors";
import type { Translation } from "./translation";

export const requestErrors: Translation<typeof english> = {
  databaseDown:
    "データベースの容量が不足しているか、接続できません。保存されていない可能性があるため、もう一度お試しください。",
  migrating:
    "新しいリリースに合わせてデータベースを移行しています。移行中は何も保存されないため、しばらくしてからもう一度お試しください。",
  collided: "別の変更と競合したため、データベースがこの変更を取り消しました。もう一度お試しください。",
  wrongMethod: "このURLで使えるのは {allowed} です。{method} は使えません。",
  noRoute: "このURLに対応するAPIはありません。パスに含める名前は、% と / も含めてパーセントエンコードしてください。",
  otherSite:
    "このリクエストは別のサイトから送信されました。心当たりがない場合は、RESUMEGATE_URL をブラウザーに表示されているURLに合わせてください。",
  noOrigin:
    "Cookieを使った変更には Origin ヘッダーが必要です。プロキシでこのヘッダーを転送するか、Authorization: Bearer TOKEN の形でトークンを送ってください。",
  notSignedIn: "ログインするか、Authorization: Bearer TOKEN の形で有効なトークンを送ってください。",
  bodyCutOff: "データの送信が終わる前に接続が切れました。",
  bodyStalled: "データの続きが{seconds}秒間届きませんでした。何も保存していません。",
  bodyTooLarge: "データが上限の{megabytes} MBを超えています。分割して送ってください。",
  notJson: "JSONの形式が正しくありません（{cause}）。",
  notUtf8: "UTF-8のテキストではありません。",
  notBuilt: "{path} がビルドされていません。npm run build を実行してください。",
  tooManyStreams:
    "このトークンの同時接続数が上限の{count}に達しています。どれかを閉じるか、別のトークンを使うか、RESUMEGATE_STREAMS_PER_TOKEN を増やしてください。",
  badCursor: "ページの指定が正しくありません。一覧の最初のページから開き直してください。",
  tooManyRecords: "一度に送れる記録は{most}件までです。",
  itemIdTooLong: "IDは{most}文字以内にしてください。",
  badItemId: "IDは空にできません。タブ、改行、その他の制御文字も使えません。",
  tooManyItemIds: "1回のリクエストで指定できるアイテムは{most}件までです。",
  tooManyItems: "1つの対象期間でステージが扱えるアイテムは{most}件までです。",
  tooManyKeys: "1件の記録に含められるキーは10,000個までです。",
  notSha256: "64桁の16進数を指定してください。",
  onlyReadOnly: "この項目は読み取り専用で、ほかに変更する項目がありません。",
  wrongRound: "リクエストに含まれていた round を指定してください。",
  drillResults: "{drills} のそれぞれに、結果を1つずつ指定してください。",
};

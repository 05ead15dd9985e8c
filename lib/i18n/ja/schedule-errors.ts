import type { scheduleErrors as english } from "../en/schedule-errors";
import type { Translation } from "./translation";

export const scheduleErrors: Translation<typeof english> = {
  unknownZone: "「{name}」というタイムゾーンはありません。Asia/Tokyo や UTC のようなIANAの名前を指定してください。",
  notZone: "Asia/Tokyo や UTC のようなIANAのタイムゾーン名を指定してください。",
  noCalendar:
    "「{name}」というカレンダーはありません。日本の祝日なら {japan} を指定してください。それ以外は「設定」の「カレンダー」で追加できます。",
  neverFires: "「{cron}」に一致する日時は {timeZone} に存在しないため、一度も実行されません。",
  sharedPeriod:
    "{first} と {second} の実行が、どちらも対象期間 {period} を処理することになります。1つの対象期間の実行は1回だけです。対象期間の単位を小さくするか、実行の頻度を下げてください。",
  reboot: "@reboot には実行の予定時刻がありません。スケジュールは指定しないでください。",
  unknownNickname: "「{line}」は使えません。{nicknames} のいずれかを指定してください。",
  outside: "{value}は{least}〜{most}の範囲外です。",
  zeroStep: "間隔に0は指定できません。",
  badNth: "# の後には1〜5の数を指定してください。",
  backwards: "範囲 {range} の大小が逆です。2つの範囲に分け、カンマで区切ってください。",
  examples: "{examples}, {last} のように書いてください。",
  badField: "{field}の欄「{text}」が正しくありません。{cause}",
  badLine: "「{line}」は正しいcron式ではありません。",
  fieldCount: "cron式の欄は5つ（分、時、日、月、曜日）ですが、{count}個あります。",
  minute: "分",
  hour: "時",
  dayOfMonth: "日",
  month: "月",
  dayOfWeek: "曜日",
  quartz: "Quartzの形式のようです。",
  eventBridge: "EventBridgeの形式のようです。",
  hasYear: "最後の欄は年のようです。",
  hasSeconds: "最初の欄は秒のようです。",
  noCommand: "コマンドは含めず、スケジュールだけを入力してください。",
  sundayDiffers: "その形式では日曜日が1ですが、cronでは0です。",
  spring: "Springの式であれば、曜日の数字は元のままにしてください。",
  everyYear: "この式は毎年実行されます。",
  withinMinute: "1分間に何度も実行する指定は、5つの欄では表せません。",
  noRewrite: "欄ごとにそのまま書き換えることはできません。",
  rewritten: "5つの欄で書くと「{line}」です。",
};

import type { calendars as english } from "../en/calendars";
import type { Translation } from "./translation";

export const calendars: Translation<typeof english> = {
  lead: "カレンダーを指定したジョブは、休業日に実行されなくても実行漏れになりません。ジョブの設定で選べます。",
  japan: "日本の祝日",
  japanUntil: "日本の祝日（{year}年末まで収録）",
  builtIn: "組み込み",
  byCron: "ジョブのcron式に従います",
  none: "なし",
  name: "名前",
  holidays: "祝日",
  withHolidays: "日本の祝日を休みにする",
  weekdaysOff: "定休日",
  daysOff: "休業日",
  daysOffHint: "1行に1日ずつ入力します（例: 2026-12-29）。",
  workingDays: "臨時営業日",
  workingDaysHint: "祝日や定休日でも、cron式に一致すれば実行予定として扱います。",
  add: "カレンダーを追加…",
  addTitle: "カレンダーを追加",
  edit: "編集…",
  editTitle: "「{name}」を編集",
  fromNowOn: "これからの予定に適用されます。過ぎた予定時刻の判定は変わりません。",
  save: "カレンダーを保存",
  remove: "削除…",
  removeTitle: "「{name}」を削除",
  removeBody: "ジョブが使っているカレンダーは削除できません。",
  removeSubmit: "カレンダーを削除",
  empty: {
    title: "独自のカレンダーはまだありません",
    body: "年末年始や夏季休業など、チームの休みを登録できます。",
  },
  field: {
    label: "営業日カレンダー",
    hint: "休業日は、実行されなくても実行漏れになりません。",
    unread: "独自のカレンダーを読み込めませんでした。",
    manage: "カレンダーを編集",
  },
};

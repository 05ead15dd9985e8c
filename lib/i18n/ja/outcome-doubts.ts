import type { outcomeDoubts as english } from "../en/outcome-doubts";
import type { Translation } from "./translation";

export const outcomeDoubts: Translation<typeof english> = {
  noSignOfSuccess: "成功したことを示す情報がありません。",
  endedBeforeStart: "報告された終了時刻 {ended} が、開始時刻 {started} より前です。",
  endedBeforeDue: "報告された終了時刻 {ended} が、予定時刻 {due} より前です。",
};

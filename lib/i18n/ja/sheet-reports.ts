import type { sheetReports as english } from "../en/sheet-reports";
import type { Translation } from "./translation";

export const sheetReports: Translation<typeof english> = {
  columnSays: "「{header}」列が「{value}」です。",
  onlyEnded: "{sign}成功したことを示す記録はありません。",
};

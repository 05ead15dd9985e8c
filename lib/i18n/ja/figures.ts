import type { figures as english } from "../en/figures";
import type { Translation } from "./translation";

export const figures: Translation<typeof english> = {
  errors: {
    notATime:
      "2026-10-03のような日付か、2026-10-03T09:00:00Zのようなオフセット付きのRFC 3339の時刻を指定してください。",
    endsBeforeStart: "期間の終わりが始まりより前になっています。",
  },
};

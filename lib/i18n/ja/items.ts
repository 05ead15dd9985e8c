import type { items as english } from "../en/items";
import type { Translation } from "./translation";

export const items: Translation<typeof english> = {
  count: {
    sent: "送信済み{count}件",
    done: "完了{count}件",
    inDoubt: "結果不明{count}件",
    refused: "拒否{count}件",
    notTried: "未着手{count}件",
    leftOut: "除外{count}件",
  },
  separator: "、",
};

import type { account as english } from "../en/account";
import type { Translation } from "./translation";

export const account: Translation<typeof english> = {
  password: {
    title: "パスワードを変更",
    description:
      "このブラウザーではログインしたままです。ほかの端末はすべてログアウトされます。APIトークンは引き続き使えます。",
    current: "現在のパスワード",
    new: "新しいパスワード",
    repeated: "新しいパスワード（再入力）",
    changed: "パスワードを変更しました。",
    close: "閉じる",
  },
};

import { expect, test } from "vitest";
import { statements } from "@/lib/base/statement";
import { scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import { errors } from "./en/errors";
import { translator } from "./translator";
import { wordStatement } from "./word-statement";

const all = Object.entries(errors).flatMap(([group, messages]) =>
  Object.entries<string>(messages).map(([key, message]) => {
    const values = Object.fromEntries([...message.matchAll(/\{(\w+)\}/g)].map(([, name]) => [name, "値"]));
    return statements<string>(`errors.${group}`, messages)(key, values);
  }),
);

test("an English page says what the API says", () => {
  expect(all.filter((statement) => wordStatement(translator("en"), statement) !== statement.text)).toEqual([]);
});

test("no error is left in English on a Japanese page", () => {
  const worded = all.map((statement) =>
    wordStatement(translator("ja"), statement).replace(/npm run build|Bearer TOKEN/, ""),
  );
  expect(worded.filter((text) => /[a-z]{2,} [a-z]{2,}/i.test(text))).toEqual([]);
});

test("no error uses a word that the screens have given up", () => {
  expect(all.filter(({ text }) => /\b(slots?|orders?|effects?|mend\w*|caps?)\b/i.test(text))).toEqual([]);
});

test.each([
  ["60 9 * * *", "分の欄「60」が正しくありません。60は0〜59の範囲外です。"],
  [
    "0 0 9 ? * 2",
    "cron式の欄は5つ（分、時、日、月、曜日）ですが、6個あります。Quartzの形式のようです。5つの欄で書くと「0 9 * * 1」です。" +
      "その形式では日曜日が1ですが、cronでは0です。Springの式であれば、曜日の数字は元のままにしてください。",
  ],
])("the error of %s is Japanese in all its parts", (cron, japanese) => {
  const [{ statement }] = scheduleErrors({ cron, timeZone: "UTC" }, { unit: "slot", offset: 0 }, 0);
  expect(wordStatement(translator("ja"), statement)).toBe(japanese);
});

import { expect, test } from "vitest";
import { z } from "zod";
import { translator } from "@/lib/i18n/translator";
import { wordStatement } from "@/lib/i18n/word-statement";
import { fieldErrors } from "./errors";
import { instant, jobName, label } from "./fields";
import { invalid, issueOf, saying } from "./invalid";
import { stopEarly } from "./stop-early";

const own = invalid("notTime");
const kinds = z.discriminatedUnion("kind", [z.object({ kind: z.literal("a") }), z.object({ kind: z.literal("b") })]);

test.each<[z.ZodType, unknown, string, string]>([
  [z.number(), undefined, "This is required.", "入力してください。"],
  [label(5), undefined, "This is required.", "入力してください。"],
  [label(5), " ", "This must not be empty.", "空欄にはできません。"],
  [label(5), "too long", "Use at most 5 characters.", "5文字以内で入力してください。"],
  [jobName, "..", 'A job cannot be named "." or "..".', "「.」と「..」はジョブ名にできません。"],
  [z.string(), 1, "This must be text.", "文字列で入力してください。"],
  [z.int(), 1.5, "This must be a whole number.", "整数で入力してください。"],
  [z.int().min(1), 0, "This must be 1 or more.", "1以上にしてください。"],
  [z.number().positive(), 0, "This must be more than 0.", "0より大きい値にしてください。"],
  [z.int().max(9), 10, "This must be 9 or less.", "9以下にしてください。"],
  [z.array(z.int()).max(1), [1, 2], "Give no more than 1.", "指定できるのは1件までです。"],
  [z.enum(["a", "b"]), "c", "This must be one of: a, b.", "次のいずれかを指定してください: a, b"],
  [kinds, { kind: "c" }, "This must be one of: a, b.", "次のいずれかを指定してください: a, b"],
  [z.strictObject({}), { nmae: 1 }, 'There is no field named "nmae".', "「nmae」という項目はありません。"],
  [z.string().regex(/a/), "b", "This is not in the expected format.", "形式が正しくありません。"],
  [instant, "1900-01-01T00:00:00Z", "Give a time from 1970 to 9998.", "1970年から9998年までの日時を指定してください。"],
  [z.string().regex(/a/, saying(own)), "b", own.text, "09:00 のような時刻を入力してください。"],
  [z.array(z.string().refine(Boolean, saying(own))), [""], own.text, "09:00 のような時刻を入力してください。"],
  [z.any().superRefine((_, to) => to.addIssue(issueOf(own))), 1, own.text, "09:00 のような時刻を入力してください。"],
])("case %#: a schema's issue is worded in both languages", (schema, input, english, japanese) => {
  const [{ message, statement }] = fieldErrors(stopEarly(schema).safeParse(input).error!);
  const worded = (["en", "ja"] as const).map((locale) => wordStatement(translator(locale), statement));
  expect([message, ...worded]).toEqual([english, english, japanese]);
});

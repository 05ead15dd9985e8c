import { expect, test } from "vitest";
import { joinPhrases, type Statement } from "@/lib/base/statement";
import { hostSays } from "@/lib/i18n/en/host-says";
import { translator } from "@/lib/i18n/translator";
import { wordStatement } from "@/lib/i18n/word-statement";
import { itemDetailPhrase } from "./item-detail";
import { sentStatement, sentStatements, statementBeside } from "./statement-schema";

const exited = { code: "hostSays.run.exited", values: { code: 3 }, text: "exited with code 3." };
const inJapanese = (phrase: Statement | string) => wordStatement(translator("ja"), phrase);

function nested(depth: number): Statement {
  let statement: Statement = exited;
  for (let at = 1; at < depth; at++) statement = { ...exited, values: { code: statement } };
  return statement;
}

test("a statement is taken without the fields that it does not have", () => {
  expect(sentStatement.parse({ ...exited, more: "x" })).toEqual(exited);
  expect(sentStatement.parse(nested(10))).toEqual(nested(10));
});

test.each([
  ["another namespace", { ...exited, code: "states.state.ok" }],
  ["another namespace in a value", { ...exited, values: { code: { code: "states.state.ok", text: "3" } } }],
  ["no text", { code: exited.code }],
  ["a value that is a list", { ...exited, values: { code: [3] } }],
  ["a value that is null", { ...exited, values: { code: null } }],
  ["too much text", { ...exited, values: { code: "x".repeat(40_000) } }],
  ["too many values", { ...exited, values: Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`v${n}`, ""])) }],
  ["too many levels", nested(100_000)],
  ["only text", "exited"],
])("one with %s is dropped, and is no error", (_, sent) => {
  expect(sentStatement.parse(sent)).toBeUndefined();
  expect(sentStatements.parse([exited, sent])).toEqual([exited]);
});

test("values are masked, and one that would show more than the text does drops the statement", () => {
  const saying = (why: string) => ({ code: "hostSays.run.runnerFailed", values: { why }, text: `Failed: ${why}` });
  expect(statementBeside("Failed: password=[masked]", saying("password=hunter2secret"))).toEqual(
    saying("password=[masked]"),
  );
  expect(statementBeside("Failed: password=[masked]", saying("hunter2secret"))).toBeUndefined();
  expect(statementBeside(undefined, exited)).toBeUndefined();
});

test.each([
  ["an unknown code", { code: "hostSays.run.fromALaterRelease" }],
  ["a group of messages", { code: "hostSays.run" }],
  ["a name that every object has", { code: "hostSays.constructor" }],
  ["a missing value", { values: {} }],
])("a statement with %s is shown in its English", (_, change) => {
  expect(inJapanese({ ...exited, ...change })).toBe(exited.text);
});

test("a job's own words stay as they are, also beside ours and where they look like a message", () => {
  expect(inJapanese(joinPhrases(["{code} <b>it's</b>", exited]))).toBe(
    "{code} <b>it's</b> 終了コード 3 で終了しました。",
  );
});

test("a page words every message in English just as a host does", () => {
  for (const [group, messages] of Object.entries(hostSays)) {
    if (typeof messages === "string") continue;
    for (const [key, message] of Object.entries<string>(messages)) {
      const values = Object.fromEntries([...message.matchAll(/\{(\w+)\}/g)].map(([whole, name]) => [name, whole]));
      expect(wordStatement(translator("en"), { code: `hostSays.${group}.${key}`, values, text: "" })).toBe(message);
    }
  }
});

test.each([
  ["The inspection command timed out after 30 s.", "調査コマンド: 30秒でタイムアウトしました。"],
  ["no route (The inspection command exited with code 7.)", "no route（調査コマンド: 終了コード 7 で終了しました。）"],
  ["Found 1 message.", "Found 1 message."],
])("an item's finding %j is %j", (detail, worded) => {
  expect(inJapanese(itemDetailPhrase(detail))).toBe(worded);
});

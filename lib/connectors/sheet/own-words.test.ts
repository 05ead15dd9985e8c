import { createTranslator } from "next-intl";
import { expect, test } from "vitest";
import type { Statement } from "@/lib/base/statement";
import { MESSAGES } from "@/lib/i18n/messages";
import { asksForMeaning, needsMeaning } from "@/lib/protocol/sheet-layout";
import { layoutOf, read } from "./testing/read";

const sheet = (headers: string, ...rows: string[]) =>
  [`仕事名,実行ID,${headers}`, ...rows.map((cells, at) => `棚卸,${at + 1},${cells}`)].join("\n");
const statuses = async (file: string, words = {}) => (await read(file, { words })).records.map(({ status }) => status);
const errorsOf = (file: string | Buffer, options = {}) =>
  read(file, options).then(
    () => [],
    ({ errors }) => errors,
  );

test.each(["状態", "結果"])("NG, 済 and each way of typing ○ and × are known under %s", async (header) => {
  expect(await statuses(sheet(header, "済", "○", "◯", "〇", "⭕️", "ＯＫ"))).toEqual(Array(6).fill("succeeded"));
  expect(await statuses(sheet(header, "NG", "ＮＧ", "×", "✕", "❌"))).toEqual(Array(5).fill("failed"));
});

test("済 is no success beside a stop reason, or beside a result that says otherwise", async () => {
  expect(await statuses(sheet("状態,停止理由", "済,容量不足"))).toEqual(["unknown"]);
  expect(await statuses(sheet("状態,結果", "済,NG", "済,", "済,○"))).toEqual(["failed", "unknown", "succeeded"]);
});

test.each([
  ["状態", "△"],
  ["状態", "終了"],
  ["結果", "保留"],
  ["外部操作", "済"],
  ["外部操作", "×"],
  ["成果物の検証", "要確認"],
  ["0件確認", "レ"],
])("under %s, %s is refused and listed for a person", async (header, word) => {
  const file = sheet(header, word, word);
  expect((await errorsOf(file)).map(({ statement }: any) => asksForMeaning(statement))).toEqual([true, true]);
  expect((await layoutOf(file)).words.filter(needsMeaning)).toMatchObject([{ header, word, cells: 2 }]);
});

test("a word means what a person says, in its own column only", async () => {
  const words = {
    outcome: { "△": "unknown", ヨシ: "succeeded", "○": "failed", 休: null },
    external: { "△": "not_done", 済: "confirmed" },
  };
  const { records } = await read(sheet("結果,外部操作", "△,△", "ﾖｼ,済", "○,", "休,"), { words });
  expect(records.map(({ status, external, reason }) => [status, external, reason])).toEqual([
    ["unknown", "not_done", '"結果" is "△".'],
    ["succeeded", "confirmed", undefined],
    ["failed", undefined, '"結果" is "○".'],
    [undefined, undefined, undefined],
  ]);
});

test("a word for success does not outweigh an error, and lends nothing to a mark that is like it", async () => {
  const words = { status: { "※": "succeeded" } };
  expect(await statuses(sheet("状態,終了コード", "※,0", "※,8"), words)).toEqual(["succeeded", "failed"]);
  expect(await errorsOf(sheet("状態", "*", "constructor"), { words })).toHaveLength(2);
});

test("a column of free text lists only its first words", async () => {
  const texts = Array.from({ length: 80 }, (_, at) => `メモ${at}`);
  expect((await layoutOf(sheet("結果", ...texts, "○"))).words).toHaveLength(51);
});

test("a remembered mapping fits headers of another width or case, and what is sent wins", async () => {
  const remembered = { mapping: { Task: "job", Verdict: "status" }, words: { status: { a: "failed", b: "failed" } } };
  const options: object = { recall: async () => remembered, words: { status: { Ｂ: "succeeded" } } };
  const { records } = await read("VERDICT,Run ID,Ｔａｓｋ\na,1,x\nb,2,x", options);
  expect(records.map(({ job, status }) => `${job} ${status}`)).toEqual(["x failed", "x succeeded"]);
});

function inJapanese({ code, values = {} }: Statement): string {
  const t = createTranslator({ locale: "ja", messages: MESSAGES.ja }) as (code: string, values: object) => string;
  const worded = Object.entries(values).map(([name, each]) => [
    name,
    typeof each === "object" ? inJapanese(each) : each,
  ]);
  return t(code, Object.fromEntries(worded));
}

test.each([
  [sheet("状態", "△"), "2行目の「状態」列：「△」：意味が分からない表記です。"],
  [sheet("開始", "2026/2/30 9:00"), "2行目の「開始」列：「2026/2/30 9:00」：存在しない日付です。"],
  [sheet("実行日,開始時刻", "2026/10/33,9:00"), "この時刻の日付「2026/10/33」は存在しません。"],
  [sheet("件数", "-4"), "2行目の「件数」列：「-4」："],
  ["仕事名,実行ID\n,1", "2行目の「仕事名」列："],
  ["%PDF-1.7", "このファイルはPDFのため"],
  ['{"job":', "1行目：JSONとして読めません。"],
])("the error of %j is in Japanese, with its place", async (file, start) => {
  const worded = inJapanese((await errorsOf(file))[0].statement);
  expect(worded).toContain(start);
  expect(worded).not.toMatch(/[a-z]{5}/);
});

test("a reason that the reader writes is in Japanese too", async () => {
  const { records } = await read(sheet("状態,結果", "完了,NG", "終了,"));
  expect(records.map(({ reasonStatement }) => inJapanese(reasonStatement!))).toEqual([
    "「結果」列が「NG」です。",
    "「状態」列が「終了」です。成功したことを示す記録はありません。",
  ]);
});

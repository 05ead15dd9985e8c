import { expect, test } from "vitest";
import { layoutOf, read } from "./testing/read";

const TEXT = "仕事名\t実行ID\n一括　棚卸①\t7\n";
const withReason = (hex: string) =>
  Buffer.concat([Buffer.from("job,runId,reason\na,1,"), Buffer.from(hex, "hex"), Buffer.from("\n")]);
const western = (text: string) => Buffer.from(text, "latin1").toString("hex");

test.each([
  ["utf-16le", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
  ["utf-16le", Buffer.from(TEXT, "utf16le")],
  ["utf-16be", Buffer.from(`\uFEFF${TEXT}`, "utf16le").swap16()],
  ["utf-16be", Buffer.from(TEXT, "utf16le").swap16()],
  ["utf-8", Buffer.from(`\uFEFF\uFEFF${TEXT}\x1a`)],
  ["shift_jis", Buffer.from("8e648e9696bc098ec08d7349440a88ea8a878140924989b587400937", "hex")],
])("reads %s", async (encoding, file) => {
  expect(await read(file)).toEqual({ records: [{ job: "一括　棚卸①", runId: "7" }], warnings: [] });
  expect(await layoutOf(file)).toMatchObject({ encoding });
});

test.each([
  ["CP932's own characters, and those that end in a backslash", "955c8ea6fbfc835c8160", "表示髙ソ～"],
  ["two kanji in Shift_JIS", "8eb89473", "失敗"],
  ["Shift_JIS that is all kana", "835e83438380834183458367835e83438380834183458367", "タイムアウトタイムアウト"],
  ["EUC-JP", "a5a8a5e9a1bc", "エラー"],
  ["ISO-2022-JP", "1b244225282569213c1b2842", "エラー"],
])("reads %s", async (_, hex, reason) => {
  expect(await read(withReason(hex))).toEqual({ records: [{ job: "a", runId: "1", reason }], warnings: [] });
});

test("reads Shift_JIS that has one word, many times over", async () => {
  const file = Buffer.from(`job,runId,reason\n${"backup,1,\x8e\xb8\x94s\n".repeat(30)}`, "latin1");
  expect((await read(file)).records).toEqual(Array(30).fill({ job: "backup", runId: "1", reason: "失敗" }));
});

test("tells UTF-16's byte order in rows of numbers", async () => {
  const file = Buffer.from(`job,runId\n${"a,456789456789\n".repeat(30)}`, "utf16le");
  expect(await layoutOf(file)).toMatchObject({ encoding: "utf-16le", missing: [] });
});

test.each([
  ["générés", "générés"],
  ["Größe \x96 5 \x80", "Größe – 5 €"],
])("reads %s as Western, and says so", async (bytes, reason) => {
  expect(await read(withReason(western(bytes)))).toEqual({
    records: [{ job: "a", runId: "1", reason }],
    warnings: [expect.stringContaining("windows-1252")],
  });
});

test.each([
  ["macintosh", western("M\x9fller"), "Müller"],
  ["shift_jis", "938c", "東"],
] as const)("asks for %s where the bytes do not tell", async (encoding, hex, reason) => {
  await expect(read(withReason(hex))).rejects.toMatchObject({ errors: [{ path: "encoding" }] });
  expect((await read(withReason(hex), { encoding })).records).toMatchObject([{ reason }]);
});

test.each([
  [
    "damaged UTF-8",
    Buffer.concat([Buffer.from(TEXT), Buffer.from("caf\xe9\t8", "latin1")]),
    "Line 3: This is not utf-8",
  ],
  ["UTF-16 that is cut short", Buffer.from(`\uFEFF${TEXT}`, "utf16le").subarray(0, -1), "not utf-16le"],
  ["UTF-32", Buffer.from("fffe00006a000000", "hex"), "UTF-32"],
  ["Korean", withReason("bfc0b7f9b9dfbbfd"), "encoding could not be detected"],
  ["a NUL", "job,runId\na,1\0\n", 'NUL after "a,1"'],
])("refuses %s", async (_, file, cause) => {
  await expect(read(file)).rejects.toMatchObject({ code: "bad_input", message: expect.stringContaining(cause) });
});

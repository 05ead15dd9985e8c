import { describe, expect, test } from "vitest";
import { layoutOf, read } from "./testing/read";
import { sheetData, workbook, zipFile, type WorkbookParts } from "./testing/workbook";

const number = (value: number | string) => `<c s="1"><v>${value}</v></c>`;
const runs = (runId: string) =>
  sheetData([
    ["job", "runId"],
    ["a", runId],
  ]);

function withCell(header: string, cell: string, parts: Partial<WorkbookParts> = {}) {
  const rows =
    header === "runId"
      ? [
          ["job", header],
          ["a", cell],
        ]
      : [
          ["job", "runId", header],
          ["a", "1", cell],
        ];
  return read(workbook({ sheets: { Runs: sheetData(rows) }, ...parts }), { timeZone: "Asia/Tokyo" });
}

test.each([
  ["startedAt", 22, 45426.375, "2024-05-14T09:00:00+09:00"],
  ["startedAt", 22, 45426.37499999999, "2024-05-14T09:00:00+09:00"],
  ["startedAt", "yyyy/m/d h:mm", 45426, "2024-05-14T00:00:00+09:00"],
  ["startedAt", "h:mm", 45426.5, "2024-05-14T12:00:00+09:00"],
  ["startedAt", "yyyy/mm/dd hh:mm:ss.000000", 45426.5, "2024-05-14T12:00:00+09:00"],
  ["period", 14, 45426, "2024-05-14"],
  ["period", 31, 45426, "2024-05-14"],
  ["period", '[$-411]ggge"年"m"月"d"日";@', 45426, "2024-05-14"],
  ["period", "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", 45426, "2024-05-14"],
  ["period", 'yyyy"年"m"月"', 45413, "2024-05"],
  ["runId", "0000", 41, "0041"],
  ["runId", '"run-"00\\-00', 41, "run-00-41"],
  ["runId", '0"', 41, "41"],
  ["runId", "General", "2.0240514090001E+13", "20240514090001"],
  ["runId", "0.00E+00", 45426, "45426"],
  ["exitCode", '#,##0" days";[Red]-#,##0', 3, 3],
  ["costUsd", 2, "0.30000000000000004", 0.3],
])("%s in the format %s: %s", async (field, format, value, expected) => {
  expect((await withCell(field, number(value), { formats: [format] })).records).toMatchObject([{ [field]: expected }]);
});

test("counts days from 1904 where the workbook does", async () => {
  const { records } = await withCell("period", number(43964), { formats: [14], date1904: true });
  expect(records).toMatchObject([{ period: "2024-05-14" }]);
});

test.each([
  ["a shared text with its reading", '<c t="s"><v>0</v></c>', "権限エラー"],
  ["rich text", '<c t="inlineStr"><is>\n<r><rPr><b/></rPr><t>no </t></r>\n<r><t>R&amp;D</t></r></is></c>', "no R&D"],
  ["escapes", '<c t="inlineStr"><is><t>a_x000D_\nb_x005F_x0041_</t></is></c>', "a\r\nb_x0041_"],
  ["a formula's result", '<c t="str"><f>A1&amp;"x"</f><v>late</v></c>', "late"],
  ["a formula that gives nothing", '<c t="str"><f>""</f><v></v></c>', undefined],
  ["a truth value", '<c t="b"><v>0</v></c>', "FALSE"],
  ["a date in ISO form", '<c t="d"><v>2024-05-14T00:00:00.000Z</v></c>', "2024-05-14"],
])("reads %s", async (_, cell, reason) => {
  const strings = ['<t>権限エラー</t><rPh sb="0" eb="2"><t>ケンゲン</t></rPh><phoneticPr fontId="1"/>'];
  expect((await withCell("reason", cell, { strings })).records).toEqual([{ job: "a", runId: "1", reason }]);
});

test("a time-only cell takes its day from the start date", async () => {
  const rows = [
    ["job", "runId", "開始日", "開始時刻"],
    ["a", "1", number(45426), '<c s="2"><v>0.375</v></c>'],
  ];
  const { records } = await read(workbook({ sheets: { Runs: sheetData(rows) }, formats: [14, 20] }), {
    timeZone: "UTC",
  });
  expect(records).toMatchObject([{ startedAt: "2024-05-14T09:00:00+00:00" }]);
});

test("a merged cell belongs to each of its rows, under a title and a header in two rows", async () => {
  const rows = [
    ["夜間ジョブ"],
    [],
    ["仕事名", "実行ID", "結果"],
    ["", "", "状態", "停止理由"],
    ["棚卸", "1", "失敗", "遅延"],
    ["", "2"],
    ["請求", "3"],
  ];
  const merges = ["A1:D1", "A3:A4", "B3:B4", "C3:D3", "A5:A6"].map((ref) => `<mergeCell ref="${ref}"/>`).join("");
  const { records } = await read(
    workbook({ sheets: { Runs: `${sheetData(rows)}<mergeCells>${merges}</mergeCells>` } }),
  );
  expect(records).toEqual([
    { job: "棚卸", runId: "1", status: "failed", reason: "遅延" },
    { job: "棚卸", runId: "2" },
    { job: "請求", runId: "3" },
  ]);
});

test("cells that were left out keep the others in their columns", async () => {
  const rows = [
    ["job", "reason", "runId"],
    ["a", '<c r="C2"><v>7</v></c>', '<c r="XFD2" s="1"/>'],
  ];
  expect(await read(workbook({ sheets: { Runs: sheetData(rows) } }))).toEqual({
    records: [{ job: "a", runId: "7" }],
    warnings: [],
  });
});

describe("several worksheets", () => {
  const sheets = { Notes: sheetData([["Read me"]]), April: runs("4"), May: runs("5") };

  test("the only visible one with records is read", async () => {
    expect(await read(workbook({ sheets, hidden: ["April"] }))).toEqual({
      records: [{ job: "a", runId: "5" }],
      warnings: ['Only the worksheet "May" was read.'],
    });
  });

  test("a person chooses between two", async () => {
    const file = workbook({ sheets });
    expect(await layoutOf(file)).toMatchObject({ needsWorksheet: true, worksheets: ["Notes", "April", "May"] });
    await expect(read(file)).rejects.toMatchObject({ errors: [{ path: "worksheet" }] });
    await expect(read(file, { worksheet: "June" })).rejects.toThrow('There is no worksheet "June"');
    expect(await read(file, { worksheet: "May" })).toEqual({ records: [{ job: "a", runId: "5" }], warnings: [] });
  });
});

describe("refuses", () => {
  test.each([
    ["an ID that has lost its last digits", "runId", "<c><v>1234567890123450000</v></c>", "rounded"],
    ["a time with no date", "started", number(0.375), "This time has no date"],
    ["a date with no format", "period", "<c><v>45426</v></c>", "number for a date"],
    ["a formula with no result", "reason", "<c><f>A1</f><v/></c>", "no saved result"],
    ["a formula's error", "reason", '<c t="e"><f>A1</f><v>#N/A</v></c>', 'Row 2, column "reason": "#N/A"'],
    ["a text that is not there", "reason", '<c t="s"><v>9</v></c>', "damaged"],
    ["an entity", "reason", '<c t="str"><v>&file;</v></c>', "damaged"],
  ])("%s", async (_, header, cell, cause) => {
    await expect(withCell(header, cell, { formats: [20] })).rejects.toThrow(cause);
  });

  test.each([
    ["an ods file", zipFile({ mimetype: "", "content.xml": "" }), "(ods)"],
    ["an xlsb file", zipFile({ "xl/workbook.bin": "" }), "(xlsb)"],
    ["a zipped CSV", zipFile({ "runs.csv": "job,runId" }), "Unpack it"],
    ["a workbook that is cut short", workbook({ sheets: { Runs: runs("1") } }).subarray(0, -30), "cut short"],
  ])("%s", async (_, file, cause) => {
    await expect(read(file)).rejects.toMatchObject({ code: "bad_input", message: expect.stringContaining(cause) });
  });
});

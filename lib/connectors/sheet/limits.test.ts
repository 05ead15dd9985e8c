import { constants, deflateRawSync } from "node:zlib";
import { expect, test } from "vitest";
import { SHEET_LIMITS } from "./limits";
import { read } from "./testing/read";
import { sheetData, workbook } from "./testing/workbook";

const { bytes, rows, columns, cellLength, rowBytes, jsonDepth } = SHEET_LIMITS;
const MEGABYTE = 1024 * 1024;

/** Three gigabytes of empty rows, which declare this size. */
function bomb(size: number): Buffer {
  const block = (text: string) => deflateRawSync(text, { finishFlush: constants.Z_FULL_FLUSH });
  const megabyte = block("<row  />".repeat(MEGABYTE / 8));
  const packed = Buffer.concat([block("<worksheet>"), ...Array(3000).fill(megabyte), deflateRawSync("</worksheet>")]);
  return workbook({ sheets: { Runs: { packed, size } } });
}

const repeatedText = () =>
  workbook({
    strings: [`<t>${"x".repeat(cellLength)}</t>`],
    sheets: { Runs: sheetData(Array(5000).fill(['<c t="s"><v>0</v></c>'])) },
  });
const keys = () => JSON.stringify(Object.fromEntries(Array.from({ length: columns + 1 }, (_, key) => [key, 1])));

test.each([
  ["bytes", () => Buffer.alloc(bytes + 1), "100 MB"],
  ["unpacked bytes", () => bomb(3000 * MEGABYTE), "unpack to at most"],
  ["copies of one shared text", repeatedText, "unpack to at most"],
  ["rows", () => `job,runId\n${"a,1\n".repeat(rows)}`, "200,000 rows"],
  ["JSON records", () => '{"job":"a","runId":"1"}\n'.repeat(rows + 1), "200,000 rows"],
  ["columns", () => `job,runId${",x".repeat(columns)}\na,1`, "256 columns"],
  [
    "columns in a workbook",
    () => workbook({ sheets: { Runs: sheetData([['<c r="XFD1"><v>1</v></c>']]) } }),
    "256 columns",
  ],
  ["JSON keys", keys, "256 columns"],
  ["characters in a cell", () => `job,runId,log\na,1,${"x".repeat(cellLength + 1)}`, "Row 2: A cell"],
  ["bytes in a JSON record", () => `{"log":"${"x".repeat(rowBytes)}"}`, "Line 1: A row"],
  ["levels of JSON", () => `{"log":${"[".repeat(1e5)}${"]".repeat(1e5)}}`, "nested"],
  ["levels of JSON in a cell", () => `job,runId,notepad\na,1,${"[".repeat(jsonDepth + 1)}`, "nested"],
])("refuses too many %s", { timeout: 30_000 }, async (_, file, rule) => {
  await expect(read(file())).rejects.toMatchObject({ code: "too_large", message: expect.stringContaining(rule) });
});

test("stops unpacking a workbook that lies about its size", async () => {
  await expect(read(bomb(5000))).rejects.toMatchObject({
    code: "bad_input",
    message: expect.stringContaining("too many bytes"),
  });
});

test("empty cells beside the table are no columns", async () => {
  const padding = ",".repeat(16_382);
  expect((await read(`job,runId${padding}\na,1${padding}\n`)).records).toEqual([{ job: "a", runId: "1" }]);
});

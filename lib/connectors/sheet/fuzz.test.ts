import fc from "fast-check";
import { expect, test } from "vitest";
import { isProblem } from "@/lib/base/errors";
import { recordSchema } from "@/lib/protocol/record-schema";
import { read } from "./testing/read";
import { sheetData, workbook } from "./testing/workbook";

const RUNS = Number(process.env.FUZZ_RUNS ?? 200);
const CSV =
  'Night\n仕事名 / 対象期間,Run ID,Started (UTC),Last seen,Rows,Notepad,停止理由\n棚卸 / 13/5/2024,007,2024年5月14日 9:00,9:05,"1,204",{},"a ""b""\nc"\n';
const JSON_LINES =
  '{"job":"a","runId":"1","input":{"rows":3},"startedAt":"2024-05-14T09:00:00Z"}\n{"job":"b","runId":2,"effects":[{"state":"unknown"}]}\n';
const CARDS =
  "仕事名 / 対象期間：棚卸 / 2024-05\n実行ID：1\n開始：2024/5/14 9:00 JST\n\n仕事名 / 対象期間：請求 / 2024-W20\n実行ID：2\n";
const WORKSHEET = `${sheetData([
  ["job", "runId", "started", "period"],
  [
    '<c r="A2" t="s"><v>0</v></c>',
    '<c s="2"><v>7</v></c>',
    '<c s="1"><f>NOW()</f><v>45426.375</v></c>',
    '<c t="d"><v>2024-05-14</v></c>',
  ],
  ["", "8"],
])}<mergeCells><mergeCell ref="A2:A3"/></mergeCells>`;
const inWorkbook = (Runs: string) => workbook({ sheets: { Runs }, strings: ["<t>棚卸</t>"], formats: [22, "000"] });

const MARKS = [
  ..."\0\r\n\t,;|\"'\\/:：{}[]<>&-.0 ",
  "9999999",
  "e99",
  "null",
  "__proto__",
  "\uFEFF",
  "〃",
  "sep=",
  "+99:00",
];
const insertion = fc.oneof(
  fc.constantFrom(...MARKS).map((mark) => Buffer.from(mark)),
  fc.uint8Array({ maxLength: 3 }),
);
const edits = fc.array(fc.record({ at: fc.nat(), cut: fc.nat(4), insertion }), { minLength: 1, maxLength: 3 });
const asItIs = (bytes: Buffer) => bytes;

test.each([
  ["CSV", Buffer.from(CSV), asItIs],
  ["UTF-16", Buffer.from(CSV, "utf16le"), asItIs],
  ["JSON Lines", Buffer.from(JSON_LINES), asItIs],
  ["cards", Buffer.from(CARDS), asItIs],
  ["a workbook's zip", inWorkbook(WORKSHEET), asItIs],
  ["a worksheet's XML", Buffer.from(WORKSHEET), (xml: Buffer) => inWorkbook(xml.toString())],
])(
  "damage to %s gives valid records or a refusal, and nothing else",
  { timeout: RUNS * 300 },
  async (_, sound, wrap) => {
    const outcomes = new Set<string>();
    const property = fc.asyncProperty(edits, async (changes) => {
      const damaged = changes.reduce((bytes: Buffer, { at, cut, insertion }) => {
        const start = at % bytes.length;
        return Buffer.concat([bytes.subarray(0, start), insertion, bytes.subarray(start + cut)]);
      }, sound);
      try {
        const { records } = await read(wrap(damaged), { timeZone: "Europe/Berlin" });
        expect(records.map((record) => recordSchema.parse(record))).toEqual(records);
        outcomes.add("read");
      } catch (error) {
        if (!isProblem(error, "bad_input") && !isProblem(error, "too_large")) throw error;
        outcomes.add("refused");
      }
    });
    await fc.assert(property, { seed: 5, numRuns: RUNS });
    expect(outcomes).toEqual(new Set(["read", "refused"]));
  },
);

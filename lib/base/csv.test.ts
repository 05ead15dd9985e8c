import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { csvFile, csvLine } from "./csv";

test.each([
  "=1+1",
  "+1",
  "-1+1",
  "@SUM(A1)",
  "\t=1",
  "\r=1",
  "\n=1",
  "＝1+1",
  "＋1",
  "－1",
  "＠A1",
  "  =1",
  "\u3000=1",
])("%j is marked as text", (text) => expect(csvLine([text])).toBe(`"'${text}"\r\n`));

test("other values are left as they are", () => {
  expect(csvLine(["a=b", "日報", -3, true, null, undefined])).toBe('"a=b","日報",-3,true,,\r\n');
});

test("no text can leave its cell", () => {
  const text = fc.string({ unit: fc.constantFrom(...'=",;\r\n a日') });
  fc.assert(
    fc.property(text, text, (one, two) => {
      const rows: string[][] = parse(csvFile([[one, two]]), { bom: true });
      expect(rows.map((row) => row.map((cell) => cell.replace(/^'/, "")))).toEqual([[one, two]]);
      expect(rows[0]!.filter((cell) => cell.trimStart().startsWith("="))).toEqual([]);
    }),
    { seed: 1 },
  );
});

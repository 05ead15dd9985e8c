import { describe, expect, test } from "vitest";
import { type SheetOptions, readSheet } from "./read-sheet";
import { MOST_ROWS } from "./rows";

const read = (file: string | Uint8Array, options: Partial<SheetOptions> = {}) =>
  readSheet(typeof file === "string" ? Buffer.from(file) : file, { zoneOfJob: () => undefined, ...options });

const RECORDS = [
  { job: "棚卸", runId: "007", lastStage: "save", external: "unknown", reason: 'no reply; "chat", again\nat noon' },
  { job: "billing", runId: "008", input: { rows: 1204 } },
];
const CSV =
  'Job,Run ID,Last stage,External,Reason,Rows\n棚卸,007,save,unknown,"no reply; ""chat"", again\nat noon",\nbilling,008,,,,1204\n';
const REASON = '"no reply; ""chat"", again\nat noon"';

test.each([
  ["CSV", CSV],
  ["a BOM, CRLF and no last line break", `\uFEFF${CSV.replace(/(?<!again)\n/g, "\r\n").trim()}`],
  [
    "a title, empty rows and a repeated header",
    `[Night] jobs,,\n\n${CSV}\n,,,,,\n-,-,-,-,-,-\n${CSV.split("\n")[0]}\n`,
  ],
  [
    "Japanese, tabs and another order",
    `件数\t停止理由\t外部操作\t最後に成功した工程\t実行ＩＤ\t仕事名\nなし\t${REASON}\t状態不明\t保存\t００７\t棚卸\n1,204件\t—\t－\t\t008\tbilling`,
  ],
  [
    "semicolons, API names and any case",
    `sep=;\nJOB;run_id;lastStage;external;reason;input.rows\n棚卸;="007";Save;UNKNOWN; ${REASON};\nbilling ;'008;n/a;;;1204`,
  ],
  [
    "two fields in one column",
    `仕事名 / 実行ID,Last stage／External,Reason,Rows\n棚卸 / 007,save/unknown,${REASON},\nbilling／008,-,,1204`,
  ],
  ["a JSON array", JSON.stringify(RECORDS, null, 2)],
  ["JSON Lines", `\uFEFF${RECORDS.map((record) => JSON.stringify(record)).join("\r\n\r\n")}\r\n`],
])("reads %s", async (_, file) => {
  expect(await read(file)).toEqual({ records: RECORDS, warnings: [] });
});

test("one JSON record keeps every field, and its text exactly", async () => {
  const record = {
    job: "none",
    period: "1-2",
    runId: "1E+5",
    status: "failed",
    startedAt: "2024-05-01T00:00:00.123456Z",
    lastSeenAt: "2024-05-01T09:01:00+09:00",
    lastStage: "Save",
    failedStage: "post",
    input: { id: "-", modifiedAt: "2024-04-30T20:00:00-03:30", rows: 0, emptyConfirmed: false },
    artifact: { location: "out.csv", period: "2024-04", check: "passed", sha256: "ab".repeat(32) },
    external: "not_done",
    effects: [{ key: "mail", stage: "post", state: "unknown" }],
    notepad: { last: "9" },
    reason: "なし",
    nextOwner: "NA",
    resumeWhen: "the relay is back",
    orderId: "o1",
    host: "batch-2",
    exitCode: -1,
    costUsd: 0.25,
    log: "  line\n",
  };
  expect(await read(JSON.stringify(record, null, 1))).toEqual({ records: [record], warnings: [] });
});

test.each([
  ["Status", "失敗", { status: "failed" }],
  ["External operation", "Not done", { external: "not_done" }],
  ["外部操作", "成功確認", { external: "confirmed" }],
  ["artifact.check", "合格", { artifact: { check: "passed" } }],
  ["input.emptyConfirmed", "TRUE", { input: { emptyConfirmed: true } }],
  ["Failed stage", "通知", { failedStage: "notify" }],
  ["Last stage", "Upload", { lastStage: "Upload" }],
  ["Cost USD", '"0,42"', { costUsd: 0.42 }],
  ["costUsd", "4.2e-05", { costUsd: 0.000042 }],
  ["Reason (optional)", 'the 5" disk is full', { reason: 'the 5" disk is full' }],
  ["Notepad", '"{""last"": 4}"', { notepad: { last: "4" } }],
])("%s: %s", async (header, value, fields) => {
  const { records } = await read(`job,runId,${header}\na,1,${value}`);
  expect(records).toEqual([{ job: "a", runId: "1", ...fields }]);
});

test.each([
  ["an unknown column", "job,runId,備考\na,1,x", /Column "備考" is not known/],
  ["a note that changes a column's meaning", "job,runId,Input (rows)\na,1,5", /Column "Input \(rows\)"/],
  ["values with no header", "job,runId,\na,1,x", /Column 3, which has no header/],
  ["an unknown key", '{"job":"a","runId":1,"input":{"size":3}}', /Column "input.size"/],
  ["a full row above the header", "b,2,x\njob,runId\na,1", /Row 1 is above the header/],
  ["a short row", "job,runId,reason\na,1", /Row 2 has fewer cells/],
])("warns of %s", async (_, file, warning) => {
  expect(await read(file)).toEqual({ records: [{ job: "a", runId: "1" }], warnings: [expect.stringMatching(warning)] });
});

describe("refuses", () => {
  test.each([
    [
      "a word that it does not know",
      'Title\n\njob,runId,外部操作,log\na,1,,"x\ny"\na,2,多分,',
      'Row 5, column "外部操作": "多分"',
    ],
    ["a send that only failed", "job,runId,external\na,1,failed", "Use one of not_done"],
    ["a blank run ID", "Job,Run ID\na,-", 'Row 2, column "Run ID": "-": This is required'],
    ["a rounded run ID", "job,runId\na,2.02405E+13", "rounded"],
    ["a count that may be a decimal", "job,runId,rows\na,1,1.204", '"1.204": Give a whole number'],
    ["a cost that may be thousands", 'job,runId,costUsd\na,1,"1,204"', "thousands or decimals"],
    ["what the API would refuse", "job,runId,rows\na,1,-4", 'Row 2, column "rows": "-4"'],
    ["two columns that disagree", "job,runId,仕事名\na,1,b", 'Another column gives job as "a"'],
    ["an unquoted delimiter", "job,runId,reason,nextOwner\na,1,x,\na,2,late, again,", "Row 3: This has 5 cells"],
    ["a quote left open", 'job,runId,reason\na,1,"late\na,2,"fine"', "Row 2: A quote is not closed"],
    ["a file cut inside a quote", 'job,runId,reason\na,1,x\n\na,2,"la', "Row 4: A quote is not closed"],
    ["a note below the table", "job,runId\na,1\nChecked on Friday", 'Row 3: "Checked on Friday" is one cell'],
    ["one value for two fields", "job / runId,host\na,b", "Give two values"],
    ["a header with no run ID", "job,period\na,1", "Row 1: The header has no Run ID"],
    ["no header", "a,1\nb,2", "No header was found"],
    ["a header alone", "job,runId\n", "no records"],
    ["an empty file", "\uFEFF\n", "empty"],
    ["a broken line", '{"job":"a","runId":"1"}\n\n{"job":', "Line 3: This is not valid JSON"],
    ["broken JSON", '[\n{"job":"a"\n"runId":"1"}]', "Line 3: This is not valid JSON"],
    ["a record that is no object", '[{"job":"a","runId":"1"},5]', 'Record 2: "5"'],
    ["a bad effect", '{"job":"a","runId":"1","effects":[{"state":"sent"}]}', "effects.0.state"],
    [
      "a deeply nested value",
      `{"job":"a","runId":"1","reason":${"[".repeat(1e5)}${"]".repeat(1e5)}}`,
      'column "reason"',
    ],
    ["a card", "仕事名：棚卸\n実行ID：007", '"label: value" lines'],
    ["a workbook", Buffer.from("PK\x03\x04job,runId"), "workbook"],
    ["UTF-16", Buffer.from("\uFEFFjob,runId\na,1", "utf16le"), "not UTF-8"],
    ["UTF-16 with no BOM", Buffer.from("job,runId\na,1", "utf16le"), "UTF-16"],
    ["Shift_JIS", Buffer.from("job,runId\n\x92\x49,1", "latin1"), "Shift_JIS"],
  ])("%s", async (_, file, cause) => {
    await expect(read(file)).rejects.toMatchObject({ code: "bad_input", message: expect.stringContaining(cause) });
  });

  test("with every bad row at once", async () => {
    await expect(read("job,runId,status\na,1,meh\na,2,failed\n,3,")).rejects.toMatchObject({
      errors: [{ path: 'Row 2, column "status"' }, { path: 'Row 4, column "job"' }],
    });
  });

  test("too many rows", async () => {
    await expect(read(`job,runId\n${"a,1\n".repeat(MOST_ROWS)}`)).rejects.toMatchObject({ code: "too_large" });
  });

  test("an unknown time zone, even where no time needs it", async () => {
    await expect(read(CSV, { timeZone: "Tokyo" })).rejects.toMatchObject({ errors: [{ path: "timeZone" }] });
  });
});

import { describe, expect, test } from "vitest";
import { openSheet } from "./read-sheet";
import { layoutOf, read } from "./testing/read";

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
  [
    "a declared delimiter",
    `sep=^\njob^runId^lastStage^external^reason^rows\n棚卸^007^save^unknown^${REASON}^\nbilling^008^^^^1204`,
  ],
  [
    "a form with its labels down the side",
    `仕事名,棚卸,billing\n実行ID,007,008\nLast stage,保存,\n外部操作,状態不明,\n停止理由,${REASON},\n件数,,1204`,
  ],
  [
    "cards",
    `夜間メモ\n\n仕事名 / 実行ID：棚卸 / 007\n最後に成功した工程：保存\n\n【外部操作】状態不明\n・停止理由：no reply; "chat", again\n  at noon\n----\n件数：１２０４\n仕事名 / 実行ID：billing / 008`,
  ],
  [
    "cards in Markdown, with no gap",
    `- **Job:** 棚卸\r\n- Run ID: 007\r\nLast stage: save\r\nExternal: unknown\r\nReason: no reply; "chat", again\r\nat noon\r\n- **Job**: billing\r\nRun ID: 008\r\nRows: 1,204\r\n`,
  ],
  ["a code fence", `\`\`\`json\n${JSON.stringify(RECORDS)}\n\`\`\`\n`],
  ["a list under a key", JSON.stringify({ records: RECORDS })],
  ["JSON objects one after another", RECORDS.map((record) => JSON.stringify(record, null, 2)).join("\n")],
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
  ["Reason", "テ\u3099ータ\u00a0\ufa19", { reason: "データ \ufa19" }],
  ["Artifact", "e\u0301.csv", { artifact: { location: "e\u0301.csv" } }],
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
  ["a heading among the records", "job,runId,reason\nMay,,\na,1,", /Row 2, "May", is not a record/],
  ["a total", "job,runId,reason\na,1,\n合計,1,", /Row 3, "合計"/],
  ["a line of a card with no label", "job: a\nrunId: 1\n\nthanks", /Line 4, "thanks", has no label/],
  ["a short row", "job,runId,reason\na,1", /Row 2 has fewer cells/],
])("warns of %s", async (_, file, warning) => {
  expect(await read(file)).toEqual({ records: [{ job: "a", runId: "1" }], warnings: [expect.stringMatching(warning)] });
});

test("text that was marked as text is kept, and other apostrophes too", async () => {
  const reasons = ["'=1+1", "'- it can't", "'なし", "'-x' is no option", "'tis late"];
  const { records } = await read(`job,runId,reason\n${reasons.map((reason) => `a,1,${reason}`).join("\n")}`);
  expect(records.map(({ reason }) => reason)).toEqual(["=1+1", "- it can't", "なし", "'-x' is no option", "'tis late"]);
});

test("a time in a card's second line is no label", async () => {
  const { records } = await read("job: a\nrunId: 1\nreason: no reply\nsince 9:03");
  expect(records).toEqual([{ job: "a", runId: "1", reason: "no reply\nsince 9:03" }]);
});

test("a ditto mark repeats the cell above, and a time of day is on the day of its start", async () => {
  const file = "仕事名,実行ID,開始日,開始時刻,最終確認\n棚卸,1,2024/5/1,9:00,9:03\n〃,2,同上,10:00,";
  expect((await read(file, { timeZone: "Asia/Tokyo" })).records).toEqual([
    { job: "棚卸", runId: "1", startedAt: "2024-05-01T09:00:00+09:00", lastSeenAt: "2024-05-01T09:03:00+09:00" },
    { job: "棚卸", runId: "2", startedAt: "2024-05-01T10:00:00+09:00" },
  ]);
});

test("periods that are all at midnight are days, and a chosen order settles a date", async () => {
  const { records } = await read("job,runId,period\na,1,3/4/2024 0:00\na,2,4/4/2024 0:00", { dateOrder: "day first" });
  expect(records.map(({ period }) => period)).toEqual(["2024-04-03", "2024-04-04"]);
});

describe("a person's mapping", () => {
  const FILE = "Night log\nTask;;Memo;Memo;Status\nbilling;7;late;x;open";

  test("is offered for a file whose columns are not known", async () => {
    expect(await layoutOf(FILE)).toMatchObject({
      missing: ["job", "runId"],
      columns: [
        { header: "Task", unknown: true, samples: ["billing"] },
        { header: "#2", unknown: true, samples: ["7"] },
        { header: "Memo" },
        { header: "Memo #4" },
        { header: "Status", unknown: false, fields: ["status"] },
      ],
    });
  });

  test("names columns and leaves them out", async () => {
    const mapping = { Task: "job", "#2": "runId", Memo: "reason", "Memo #4": null, Status: null } as const;
    expect(await read(FILE, { mapping })).toEqual({
      records: [{ job: "billing", runId: "7", reason: "late" }],
      warnings: [],
    });
  });

  test("does not lose the first row of a file with no header unsaid", async () => {
    const { warnings } = await read("a,1\nb,2", { mapping: { a: "job", 1: "runId" } });
    expect(warnings).toEqual(["Row 1 was taken as the header, so it is not a record."]);
  });

  test.each(['{"task":"a","constructor":"1"}', "task: a\nconstructor: 1"])("also fits %s", async (file) => {
    const { records } = await read(file, { mapping: { task: "job" as const, constructor: "runId" as const } });
    expect(records).toEqual([{ job: "a", runId: "1" }]);
  });
});

test("a long file comes in batches, with its progress, and lets the event loop turn", async () => {
  const fractions: number[] = [];
  const file = Buffer.from(`job,runId\n${"a,1\n".repeat(1200)}`);
  const sheet = await openSheet(file, { zoneOfJob: () => undefined, onProgress: (done) => fractions.push(done) });
  expect(fractions).toEqual(fractions.toSorted());
  expect(fractions.at(-1)).toBe(1);
  const places: string[] = [];
  let turned = true;
  for await (const batch of sheet.batches()) {
    expect(turned).toBe(true);
    expect(batch.length).toBeLessThanOrEqual(500);
    places.push(...batch.map(({ place }) => place.text));
    turned = false;
    setImmediate(() => (turned = true));
  }
  expect(places).toEqual(Array.from({ length: 1200 }, (_, at) => `Row ${at + 2}`));
});

describe("refuses", () => {
  test.each([
    [
      "a word that it does not know",
      'Title\n\njob,runId,外部操作,log\na,1,,"x\ny"\na,2,多分,',
      'Row 5, column "外部操作": "多分"',
    ],
    ["a send that only failed", "job,runId,external\na,1,failed", "or write not_done"],
    ["a row that nothing names", "Job,Run ID\na,-", "Row 2: This row has no run ID, period or start time"],
    ["a rounded run ID", "job,runId\na,2.02405E+13", "rounded"],
    ["a count that may be a decimal", "job,runId,rows\na,1,1.204", '"1.204": Give a whole number'],
    ["a cost that may be thousands", 'job,runId,costUsd\na,1,"1,204"', "thousands or decimals"],
    ["what the API would refuse", "job,runId,rows\na,1,-4", 'Row 2, column "rows": "-4"'],
    ["two columns that disagree", "job,runId,仕事名\na,1,b", 'Another column gives the same field as "a"'],
    ["an unquoted delimiter", "job,runId,reason,nextOwner\na,1,x,\na,2,late, again,", "Row 3: This has 5 cells"],
    ["a quote left open", 'job,runId,reason\na,1,"late\na,2,"fine"', "Row 2: A quote is not closed"],
    ["a file cut inside a quote", 'job,runId,reason\na,1,x\n\na,2,"la', "Row 4: A quote is not closed"],
    ["a note below the table", "job,runId\na,1\nChecked on Friday", 'Row 3: "Checked on Friday" is one cell'],
    ["one value for two fields", "job / runId,host\na,b", "Give two values"],
    ["a header that names no run", "job,host\na,1", "The header has no Run ID, Period or Started"],
    ["no header", "a,1\nb,2", 'It has "a, 1". Rename a column, or map it'],
    ["a header alone", "job,runId\n", "no records"],
    ["an empty file", "\uFEFF\n", "empty"],
    ["a broken line", '{"job":"a","runId":"1"}\n\n{"job":', "Line 3: This is not valid JSON"],
    ["broken JSON", '[\n{"job":"a"\n"runId":"1"}]', "Line 3: This is not valid JSON"],
    ["a record that is no object", '[{"job":"a","runId":"1"},5]', 'Record 2: "5"'],
    ["a bad effect", '{"job":"a","runId":"1","effects":[{"state":"sent"}]}', "effects.0.state"],
    ["a list cut short", '[{"job":"a","runId":"1"},', "cut short"],
    ["a spreadsheet's error", "job,runId,reason\na,1,#REF!", '"#REF!": A spreadsheet has put an error'],
    ["a row with other delimiters", "job,runId,reason\na,1,x\nb;2;y;z", "Row 3"],
    ["a time with no date", "job,runId,period,started\na,1,2024-05-01,9:00", "This time has no date"],
    ["a time that may be on the next day", "job,runId,started,lastSeen\na,1,2024-05-01 23:50Z,0:10", "Write its date"],
    ["a label given twice", "job: a\nrunId: 1\nrunId: 2", 'Line 3: "runId" is in this record twice'],
    ["a card with no job", "job: a\nrunId: 1\n\nrunId: 2", 'Record at line 4, column "job"'],
    ["an xls file", Buffer.from("d0cf11e0a1b11ae1", "hex"), "(xls)"],
    [
      "an encrypted workbook",
      Buffer.concat([Buffer.from("d0cf11e0", "hex"), Buffer.from("EncryptedPackage", "utf16le")]),
      "encrypted",
    ],
    ["a PDF", "%PDF-1.7", "a PDF"],
    ["a web page saved as xls", "<html><table>", "a web page"],
    ["any other binary file", Buffer.from([1, 2, 0, 0, 200, 7]), "not text"],
  ])("%s", async (_, file, cause) => {
    await expect(read(file)).rejects.toMatchObject({ code: "bad_input", message: expect.stringContaining(cause) });
  });

  test("with every bad row at once", async () => {
    await expect(read("job,runId,status\na,1,meh\na,2,failed\n,3,")).rejects.toMatchObject({
      errors: [{ path: 'Row 2, column "status"' }, { path: 'Row 4, column "job"' }],
    });
  });

  test("an unknown time zone, even where no time needs it", async () => {
    await expect(read(CSV, { timeZone: "Tokyo" })).rejects.toMatchObject({ errors: [{ path: "timeZone" }] });
  });
});

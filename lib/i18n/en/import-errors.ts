/** The server makes statements of these, so they take plain placeholders and no ICU forms. */
const sheet = {
  // Where in a file something is
  row: "Row {number}",
  line: "Line {number}",
  record: "Record {number}",
  recordAtLine: "Record at line {number}",
  recordInColumn: "Record in column {number}",
  cell: '{place}, column "{header}"',
  at: "{place}: {cause}",
  value: '"{value}": {cause}',
  insideValue: "{path}: {cause}",

  // The file as a whole
  empty: "The file is empty.",
  noRecords: "The file has no records.",
  otherFile: "This is {kind}, which cannot be imported. Save the sheet as xlsx or CSV, and import that.",
  pdf: "a PDF",
  image: "an image",
  archive: "a compressed archive",
  database: "a database",
  richText: "a rich text document",
  webPage: "a web page or an XML document",
  xls: "an old Excel workbook (xls) or another Office document",
  ods: "an OpenDocument file (ods)",
  numbers: "an Apple Numbers file",
  xlsb: "a binary workbook (xlsb)",
  noVisibleWorksheet: "an Office document with no visible worksheet",
  zip: "This is a zip file, not a workbook. Unpack it, and import the sheet that is inside.",
  hugeZip: "This zip file has too many parts to be a workbook.",
  encrypted: "This file is encrypted. Save a copy with no password, and import that.",
  damaged: "This workbook is damaged or cut short ({detail}). Open it in a spreadsheet and save it again.",
  tooManyParts: "it has too many parts",
  tooManyStyles: "it has too many styles",
  partMissing: "{path} is missing",
  badChecksum: "{path} fails its checksum",
  deepXml: "its XML is nested too deeply",
  badReference: "{reference} names no cell",
  textMissing: "a text in row {number} is missing",
  noSuchWorksheet: 'There is no worksheet "{name}". Choose one of {names}.',
  severalWorksheets: "More than one worksheet holds records. Choose one of {names}.",
  unknownEncoding:
    'This file is not UTF-8, and its encoding could not be detected. Choose the encoding, or save the file as "CSV UTF-8".',
  utf32: 'This file is UTF-32. Save it as "CSV UTF-8".',
  wrongEncoding: "This is not {encoding} text. The file is damaged, or it is in another encoding.",
  nul: "This file has a NUL character, so it is damaged or is not text. Import CSV, TSV, xlsx or JSON.",
  nulAfter: 'This file has a NUL after "{text}", so it is damaged or is not text. Import CSV, TSV, xlsx or JSON.',

  // Limits
  bytes: "A file can be at most {most} MB. Import it in parts.",
  unpackedBytes: "A workbook can unpack to at most {most} MB. Import it in parts.",
  rows: "A file can have at most {most} rows. Import it in parts.",
  columns: "A file can have at most {most} columns.",
  rowBytes: "A row can be at most {most} MB. Look for a quote or bracket that is not closed.",
  cellLength: "A cell can hold at most {most} characters.",
  jsonDepth: "JSON can be nested at most {most} levels deep.",
  memory:
    "The server has too little memory free for this file. Import it in parts, or give the server a larger heap with NODE_OPTIONS=--max-old-space-size.",

  // Rows and columns
  noJobColumn: "The header has no Job column. It has {headers}. Rename a column, or map it.",
  noRunColumn:
    "The header has no Run ID, Period or Started column, so its runs cannot be told apart. It has {headers}. Rename a column, or map it.",
  nothingNamesRun:
    "This row has no run ID, period or start time, so it cannot be told apart from other runs. Fill in one of them. If the sheet has only dates, map that column to the period.",
  openQuote:
    'A quote is not closed where its cell ends. Put a cell that has quotes in quotes, and double those inside it: "a ""b"" c".',
  oneCell: '"{text}" is one cell, not a record. Remove it, or check its delimiters.',
  tooManyCells:
    "This has {cells} cells and the header has {headers}. Put quotes around a value that has the delimiter in it.",
  labelTwice: '"{label}" is in this record twice. Put an empty line between records.',
  notJson: "This is not valid JSON. Look for a missing quote, comma or bracket.",
  jsonCutShort: "This is not valid JSON: the file must end where its list of records does. It may be cut short.",
  notObject: "A record must be a JSON object.",
  twoValues: 'Give two values with " / " between them.',
  columnsDisagree: 'Another column gives the same field as "{other}". Keep only one of them.',

  // Values
  tooLong: "This is too long for its column.",
  notWholeNumber: "Give a whole number, such as 1204.",
  unclearComma: "The comma could mark thousands or decimals. Write it as 1234.5.",
  notDollars: "Give an amount in dollars, such as 0.42.",
  cellNotJson: "This column takes JSON, as in the API.",
  roundedId: "A spreadsheet has rounded this ID. Format the column as text.",
  formulaWithoutResult: "This formula has no saved result. Open the workbook in a spreadsheet and save it.",
  formulaError: "A spreadsheet has put an error in place of this value. Correct the cell.",
  mayHaveFailed:
    "This may mean that the run did not succeed. Map this column to the outcome if it says how the run went. Otherwise choose to leave it out.",

  // Words
  wordForOutcome: "This word is not known. Say what it means, or write succeeded, failed, running or unknown.",
  wordForEnd:
    "This says only that the run ended, and not whether it succeeded. Say what the word means, or map the column that has the result to the outcome.",
  wordForExternal: "This word is not known. Say what it means, or write not_done, confirmed or unknown.",
  wordForValidation: "This word is not known. Say what it means, or write passed, failed or unchecked.",
  wordForTruth: "This word is not known. Say what it means, or write true or false.",

  // Dates and times
  noSuchDate: "There is no such date.",
  noSuchDay: 'This time is on "{date}", and there is no such date.',
  mixedDateOrder:
    "This file's dates do not all put the day and the month in the same order. Write dates year first, as in 2026-10-02.",
  unclearDate:
    "This could be {one} or {other}, and no other date in the file shows which. Choose the date order, or write dates year first, as in 2026-10-02.",
  partOfDate: "This is not a whole date with its year first. Write it as 2026-10-02 or 2026-10.",
  serialDate: "This looks like a spreadsheet's number for a date. Write it as 2026-10-02 or 2026-10.",
  dayOrMidnight: "This could be the whole day or the run at midnight. Leave the time out, or add its offset.",
  noTimeOfDay: "Give a date and a time of day, such as 2026-10-02 09:00.",
  noYear: "Give a date with its year and a time of day, such as 2026-10-02 09:00.",
  noDate: "This time has no date. Write both, as in 2026-10-02 09:00, or map the column with the date to Start date.",
  beforeStart: "This is earlier in the day than the start. Write its date too.",
  noSuchTime: "There is no such time of day.",
  noonOrMidnight: "午前12時 could be noon or midnight. Use the 24-hour clock.",
  skippedTime: "The clocks in {zone} skipped this time. Check it, or add its offset.",
  repeatedTime: "The clocks in {zone} showed this time twice. Add its offset, {one} or {other}.",
  unclearZone: '"{zone}" does not name one time zone. Give an offset, such as +09:00, or an IANA name.',
  noZone: "Neither this time nor its job has a time zone. Choose one for the import, or add an offset such as +09:00.",

  // Warnings
  western: "The file was read as Western European (windows-1252). If its letters look wrong, choose its encoding.",
  oneWorksheet: 'Only the worksheet "{name}" was read.',
  unknownColumn: 'Column "{header}" is not known, so its values were left out.',
  unnamedColumn: "Column {number}, which has no header, is not known, so its values were left out.",
  aboveHeader: "{place} is above the header, so it was left out.",
  takenAsHeader: "{place} was taken as the header, so it is not a record.",
  remark: '{place}, "{text}", is not a record, so it was left out.',
  noLabel: '{place}, "{text}", has no label, so it was left out.',
  shortRow: "{place} has fewer cells than the header. The cells missing from the end of a row were read as blank.",
  unfilledRows: "{place} says nothing about a run yet, so it was left out. Rows like this in all: {count}.",
  moreWarnings: "There are {count} more warnings.",
} as const;

const storing = {
  notJson: "Give a JSON object, such as {example}.",
  badZone: "Give an IANA time zone, such as Asia/Tokyo.",
  tooManyRuns:
    'The period "{period}" of "{job}" has more than {most} runs. Check that the right column is read as the period: each piece of work needs a period of its own.',
  tooManyWaiting: "Too many imports are waiting. Try again in a moment.",
  callerGone: "The preview was cancelled, because its connection was closed.",
  stopping: "The server is stopping.",
  cutOff: "The import was cut off with {done} of {total} rows stored. Import the same file again to finish it.",
  noSuchMapping: "This mapping is not remembered. Someone may have removed it already.",
  usedRemembered: "The mapping that {name} saved for sheets with these headers was used.",
  derivedRunIds:
    "Rows with no run ID: {count}. Each was given one from its start time or its period, so importing them again adds no duplicates.",
  orderOfRows:
    'The period "{period}" of "{job}" has several runs, and not all have a start time. New runs are taken to have happened in the order of their rows.',
  archived:
    'The job "{job}" is archived. Its rows are added to its history, and one that leaves a period open brings it back from the archive.',
  staysVoid:
    'A row of the run "{runId}" of "{job}" was voided earlier, and stays void. To make it count again, undo the void on the page of its period.',
  replaced:
    'Corrected rows replace {count} of the records imported earlier. Those still count until they are voided, which you can do on the import page or with "resumegate import --void-replaced".',
} as const;

/** Of any record that is stored, from a file or not. */
const record = {
  unknownStage: 'The job "{job}" has no stage "{stage}" (it has {stages}), so the run is judged a contradiction.',
  closedRequest:
    'The run "{runId}" does not carry out the resume request {orderId}, which was not open to it. It replaces no earlier run.',
  pastRetention: 'The run "{runId}" is past retention, so its old records are not stored again.',
} as const;

const crontab = {
  badZone: "Give a zone such as Asia/Tokyo or UTC.",
  tooManyLines: "It has more than {most} lines. Import it in parts.",
  tooManyJobs: "It has more than {most} job lines. Import it in parts.",
  longLine: "Line {line} has more than {most} characters, which cron would not accept.",
  userColumn: "The word after each schedule could be a user or a program. Say whether there is a user column.",
  madeMeanwhile: 'Someone else created the job "{job}" just now. Nothing was imported, so try again.',
  onlyPeople: "Only a person can mark a job as safe to run again.",
  notNew: "Line {line} makes no new job. For a job that exists, use the switch on its page.",
} as const;

const healthchecks = {
  inCheck: "Healthchecks check {number} of the list: {cause}",
  inField: "Healthchecks check {number} of the list, {field}: {cause}",
  notTheList: "Give the reply of Healthchecks' GET /api/v3/checks/, which has a list named checks.",
  tooMany: "Import at most {most} Healthchecks checks at once.",
  notSeconds: "Give a whole number of seconds.",
  badSlug: "A slug has up to 100 lower-case letters, digits, hyphens and underscores.",
  badUuid: "This is not a UUID.",
  badKey: "Give 40 hexadecimal digits.",
  noId: "It has no uuid, ping_url or unique_key.",
} as const;

export const importErrors = { sheet, storing, record, crontab, healthchecks } as const;

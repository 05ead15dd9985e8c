import type { Naming } from "./columns";
import { decodeText } from "./decode-text";
import type { SheetChoices, SheetLayout } from "./layout";
import { checkLimit } from "./limits";
import { refuseOtherFiles } from "./other-files";
import type { Progress } from "./pauses";
import { looksLikeCards, readCards } from "./read-cards";
import { readGrid } from "./read-grid";
import { looksLikeJson, readJson } from "./read-json";
import type { Table } from "./rows";
import { findDelimiter, splitDelimited } from "./split-delimited";
import { isZip } from "./xlsx/archive";
import { readWorkbook } from "./xlsx/read-workbook";

export type FileTable = Table & Pick<SheetLayout, "encoding" | "worksheets" | "worksheet" | "needsWorksheet">;

const FENCE_BYTES = 40;
const WESTERN_WARNING =
  "The file was read as Western European (windows-1252). If its letters look wrong, choose its encoding.";

/** A text that was copied from a chat comes between two lines of backticks. */
function withoutFence(text: Buffer): Buffer {
  const [start] = /^\s*```\w*(?=[\r\n])/.exec(text.toString("latin1", 0, FENCE_BYTES)) ?? [];
  const [end] = /[\r\n]```\s*$/.exec(text.subarray(-FENCE_BYTES).toString("latin1")) ?? [];
  return start && end ? text.subarray(start.length, -end.length) : text;
}

async function readText(text: Buffer, naming: Naming, onProgress: Progress): Promise<Table> {
  if (looksLikeJson(text)) return readJson(text, onProgress);
  const { delimiter, isTable } = await findDelimiter(text, naming);
  if (!isTable && looksLikeCards(text, naming)) return readCards(text, naming, onProgress);
  return readGrid(await splitDelimited(text, delimiter, onProgress), "delimited", naming);
}

/** The one place that knows the formats. Each is told by its content, never by the file's name. */
export async function readTable(
  bytes: Buffer,
  choices: SheetChoices,
  naming: Naming,
  onProgress: Progress,
): Promise<FileTable> {
  checkLimit("bytes", bytes.length);
  if (isZip(bytes)) return { ...(await readWorkbook(bytes, choices.worksheet, naming, onProgress)), encoding: null };
  refuseOtherFiles(bytes);
  const { text, encoding } = await decodeText(bytes, choices.encoding);
  const table = await readText(withoutFence(text), naming, onProgress);
  if (encoding === "windows-1252" && !choices.encoding) table.warnings.unshift(WESTERN_WARNING);
  return { ...table, encoding, worksheets: [], worksheet: null, needsWorksheet: false };
}

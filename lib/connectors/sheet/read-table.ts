import type { SheetChoices } from "@/lib/protocol/sheet-layout";
import type { Naming } from "./columns";
import { decodeText } from "./decode-text";
import { checkLimit } from "./limits";
import type { Extent, Progress } from "./pacing";
import { looksLikeCards, readCards } from "./read-cards";
import { findDelimiter, splitDelimited } from "./read-delimited";
import { readGrid } from "./read-grid";
import { looksLikeJson, readJson } from "./read-json";
import { readWorkbook } from "./read-workbook";
import { refuse, refuseOtherFile } from "./refusals";
import type { FileTable, Table } from "./rows";
import { say } from "./say";
import { isZip } from "./workbook-archive";

interface OpenedFile {
  /** The first rows of a large text. A workbook has none, because its merged cells are listed after its rows. */
  start?: FileTable;
  readWhole(onProgress: Progress): Promise<FileTable>;
}

const LARGE_BYTES = 512 * 1024;
const START_BYTES = 64 * 1024;
const FENCE_BYTES = 40;

const OFFICE_CONTAINER = "d0cf11e0";
const OTHER_FILES = [
  [/^%PDF-/, "pdf"],
  [/^(?:\x89PNG|\xff\xd8\xff|GIF8[79]a)/, "image"],
  // eslint-disable-next-line no-control-regex -- gzip starts with a control character
  [/^(?:\x1f\x8b|7z\xbc\xaf|Rar!|\xfd7zXZ)/, "archive"],
  [/^SQLite format 3/, "database"],
  [/^\{\\rtf/, "richText"],
  [/^(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|table)/i, "webPage"],
] as const;

/** Names the kinds of file that people take for a sheet that can be imported. */
function refuseOtherFiles(bytes: Buffer): void {
  if (bytes.toString("hex", 0, 4) === OFFICE_CONTAINER) {
    if (bytes.includes("EncryptedPackage", 0, "utf16le")) refuse(say("encrypted"));
    refuseOtherFile("xls");
  }
  const start = bytes.toString("latin1", 0, 100);
  const [, kind] = OTHER_FILES.find(([pattern]) => pattern.test(start)) ?? [];
  if (kind) refuseOtherFile(kind);
}

/** A text that was copied from a chat comes between two lines of backticks. */
function withoutFence(text: Buffer): Buffer {
  const [start] = /^\s*```\w*(?=[\r\n])/.exec(text.toString("latin1", 0, FENCE_BYTES)) ?? [];
  const [end] = /[\r\n]```\s*$/.exec(text.subarray(-FENCE_BYTES).toString("latin1")) ?? [];
  return start && end ? text.subarray(start.length, -end.length) : text;
}

async function readText(text: Buffer, naming: Naming, extent: Extent): Promise<Table> {
  if (looksLikeJson(text)) return readJson(text, extent);
  const { delimiter, isTable } = await findDelimiter(text, naming);
  if (!isTable && looksLikeCards(text, naming)) return readCards(text, naming, extent);
  return readGrid(await splitDelimited(text, delimiter, extent), "delimited", naming);
}

/** The one place that knows the formats. Each is told by its content, never by the file's name. */
export async function openFile(bytes: Buffer, choices: SheetChoices, naming: Naming): Promise<OpenedFile> {
  checkLimit("bytes", bytes.length);
  if (isZip(bytes)) {
    return {
      readWhole: async (onProgress) => ({
        ...(await readWorkbook(bytes, choices.worksheet, naming, onProgress)),
        encoding: null,
      }),
    };
  }
  refuseOtherFiles(bytes);
  const { text, encoding } = await decodeText(bytes, choices.encoding);
  async function read(extent: Extent): Promise<FileTable> {
    const table = await readText(withoutFence(text), naming, extent);
    if (encoding === "windows-1252" && !choices.encoding) table.warnings.unshift(say("western"));
    return { ...table, encoding, worksheets: [], worksheet: null, needsWorksheet: false };
  }
  return {
    start: text.length > LARGE_BYTES ? await read({ mostBytes: START_BYTES }) : undefined,
    readWhole: (onProgress) => read({ mostBytes: Infinity, onProgress }),
  };
}

import type { SheetChoices, SheetLayout } from "@/lib/protocol/sheet-layout";
import type { Naming } from "./columns";
import { decodeText } from "./decode-text";
import { checkLimit } from "./limits";
import { refuseOtherFiles } from "./other-files";
import type { Extent, Progress } from "./pauses";
import { looksLikeCards, readCards } from "./read-cards";
import { readGrid } from "./read-grid";
import { looksLikeJson, readJson } from "./read-json";
import type { Table } from "./rows";
import { findDelimiter, splitDelimited } from "./split-delimited";
import { isZip } from "./xlsx/archive";
import { readWorkbook } from "./xlsx/read-workbook";

export type FileTable = Table & Pick<SheetLayout, "encoding" | "worksheets" | "worksheet" | "needsWorksheet">;

export interface OpenedFile {
  /** The first rows of a large text. A workbook has none, because its merged cells are listed after its rows. */
  start?: FileTable;
  readWhole(onProgress: Progress): Promise<FileTable>;
}

const LARGE_BYTES = 512 * 1024;
const START_BYTES = 64 * 1024;
const FENCE_BYTES = 40;
const WESTERN_WARNING =
  "The file was read as Western European (windows-1252). If its letters look wrong, choose its encoding.";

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
    if (encoding === "windows-1252" && !choices.encoding) table.warnings.unshift(WESTERN_WARNING);
    return { ...table, encoding, worksheets: [], worksheet: null, needsWorksheet: false };
  }
  return {
    start: text.length > LARGE_BYTES ? await read({ mostBytes: START_BYTES }) : undefined,
    readWhole: (onProgress) => read({ mostBytes: Infinity, onProgress }),
  };
}

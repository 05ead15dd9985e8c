import { refuse } from "./rows";

export const SAVE_AS = "Save the sheet as xlsx or CSV, and import that.";

const OFFICE_CONTAINER = "d0cf11e0";
const OTHER_FILES: [start: RegExp, what: string][] = [
  [/^%PDF-/, "a PDF"],
  [/^(?:\x89PNG|\xff\xd8\xff|GIF8[79]a)/, "an image"],
  // eslint-disable-next-line no-control-regex -- gzip starts with a control character
  [/^(?:\x1f\x8b|7z\xbc\xaf|Rar!|\xfd7zXZ)/, "a compressed archive"],
  [/^SQLite format 3/, "a database"],
  [/^\{\\rtf/, "a rich text document"],
  [/^(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|table)/i, "a web page or an XML document"],
];

/** Names the kinds of file that people take for a sheet that can be imported. */
export function refuseOtherFiles(bytes: Buffer): void {
  if (bytes.toString("hex", 0, 4) === OFFICE_CONTAINER) {
    if (bytes.includes("EncryptedPackage", 0, "utf16le")) {
      refuse("This workbook is encrypted. Save a copy with no password, and import that.");
    }
    refuse(`This is an old Excel workbook (xls), or another Office document. ${SAVE_AS}`);
  }
  const start = bytes.toString("latin1", 0, 100);
  const [, what] = OTHER_FILES.find(([pattern]) => pattern.test(start)) ?? [];
  if (what) refuse(`This is ${what}. ${SAVE_AS}`);
}

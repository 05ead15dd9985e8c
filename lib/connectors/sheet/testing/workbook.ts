import { crc32, deflateRawSync } from "node:zlib";

/** Already deflated, with whatever size it is to declare. */
interface PackedPart {
  packed: Buffer;
  size: number;
}

export interface WorkbookParts {
  /** What is inside each `<worksheet>`, by its name. */
  sheets: Record<string, string | PackedPart>;
  hidden?: string[];
  /** What is inside each `<si>`. */
  strings?: string[];
  /** Style 1 has the first: a built-in format's number, or a format's code. */
  formats?: (number | string)[];
  date1904?: boolean;
}

const OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const NAMESPACES = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="${OFFICE}"`;

const escaped = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);
const halves = (...values: number[]): Buffer => Buffer.from(Uint16Array.from(values).buffer);

export function zipFile(parts: Record<string, string | PackedPart>): Buffer {
  const files: Buffer[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const [path, part] of Object.entries(parts)) {
    const name = Buffer.from(path);
    const { packed, size } =
      typeof part === "string" ? { packed: deflateRawSync(part), size: Buffer.byteLength(part) } : part;
    const sizes = words(typeof part === "string" ? crc32(part) : 0, packed.length, size);
    const header = Buffer.concat([halves(20, 0, 8, 0, 33), sizes, halves(name.length, 0)]);
    const file = Buffer.concat([words(0x04034b50), header, name, packed]);
    files.push(file);
    directory.push(Buffer.concat([words(0x02014b50), halves(20), header, halves(0, 0, 0), words(0, offset), name]));
    offset += file.length;
  }
  const listing = Buffer.concat(directory);
  const end = [words(0x06054b50), halves(0, 0, files.length, files.length), words(listing.length, offset), halves(0)];
  return Buffer.concat([...files, listing, ...end]);
}

function links(targets: [kind: string, target: string][]): string {
  const each = targets.map(
    ([kind, target], id) => `<Relationship Id="r${id}" Type="${OFFICE}/${kind}" Target="${target}"/>`,
  );
  return `<Relationships>${each.join("")}</Relationships>`;
}

function styles(formats: (number | string)[]): string {
  const codes = formats.map((code, index) =>
    typeof code === "string" ? `<numFmt numFmtId="${164 + index}" formatCode="${escaped(code)}"/>` : "",
  );
  const cells = [0, ...formats].map(
    (code, index) => `<xf numFmtId="${typeof code === "string" ? 163 + index : code}"/>`,
  );
  return `<styleSheet ${NAMESPACES}><numFmts>${codes.join("")}</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>${cells.join("")}</cellXfs></styleSheet>`;
}

export function workbook({ sheets, hidden = [], strings = [], formats = [], date1904 = false }: WorkbookParts): Buffer {
  const names = Object.keys(sheets);
  const tabs = names.map(
    (name, id) => `<sheet name="${name}" r:id="r${id}" state="${hidden.includes(name) ? "hidden" : "visible"}"/>`,
  );
  const bodies = Object.values(sheets).map((body, id) => [
    `xl/worksheets/sheet${id}.xml`,
    typeof body === "string" ? `<worksheet ${NAMESPACES}>${body}</worksheet>` : body,
  ]);
  return zipFile({
    "_rels/.rels": links([["officeDocument", "xl/workbook.xml"]]),
    "xl/workbook.xml": `<workbook ${NAMESPACES}><workbookPr date1904="${date1904}"/><sheets>${tabs.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": links([
      ...names.map((_, id): [string, string] => ["worksheet", `worksheets/sheet${id}.xml`]),
      ["sharedStrings", "/xl/sharedStrings.xml"],
      ["styles", "styles.xml"],
    ]),
    "xl/sharedStrings.xml": `<sst ${NAMESPACES}>${strings.map((text) => `<si>${text}</si>`).join("")}</sst>`,
    "xl/styles.xml": styles(formats),
    ...Object.fromEntries(bodies),
  });
}

/** A cell is its text, or its XML if it starts with `<c`. */
export function sheetData(rows: string[][]): string {
  const cell = (text: string): string =>
    text.startsWith("<c") ? text : `<c t="inlineStr"><is><t>${escaped(text)}</t></is></c>`;
  return `<sheetData>${rows.map((cells) => `<row>${cells.map(cell).join("")}</row>`).join("")}</sheetData>`;
}

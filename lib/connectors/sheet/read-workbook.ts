// The workbook is streamed through a zip and an XML library. Of the workbook libraries, those that stream drop merged cells
// and the formats of IDs. The others hold a whole worksheet, which stops the server for seconds and can fill its heap.
import { posix } from "node:path";
import type { Naming } from "./columns";
import { EPOCHS, readNumberFormats } from "./number-formats";
import type { Progress } from "./pacing";
import { ROWS_SEARCHED_FOR_HEADER, findHeader, holdsRecords, readGrid } from "./read-grid";
import { readWorksheet, readSharedStrings, type Shared } from "./read-worksheet";
import { quoted, refuse, refuseOtherFile } from "./refusals";
import type { FileTable } from "./rows";
import { say } from "./say";
import { openArchive, refuseDamaged, readXml, type Archive } from "./workbook-archive";

const MOST_LINKS = 2000;

interface Link {
  id: string;
  kind: string;
  path: string;
}

interface Worksheet {
  name: string;
  path: string;
  hidden: boolean;
}

/** The parts that one part refers to. None of them is looked for outside the archive. */
async function linksOf(archive: Archive, part: string): Promise<Link[]> {
  const folder = posix.dirname(part);
  const file = posix.join(folder, "_rels", `${posix.basename(part)}.rels`);
  const links: Link[] = [];
  if (!archive.has(file)) return links;
  await readXml(archive.read(file), {
    open(name, { Id: id = "", Type: type = "", Target: target = "" }) {
      if (name !== "Relationship") return;
      const path = posix.resolve("/", folder, target).slice(1).toLowerCase();
      if (links.push({ id, kind: posix.basename(type), path }) > MOST_LINKS) refuseDamaged(say("tooManyParts"));
    },
  });
  return links;
}

async function findWorkbook(archive: Archive): Promise<string> {
  if (archive.has("content.xml")) refuseOtherFile("ods");
  if (archive.has("index/document.iwa")) refuseOtherFile("numbers");
  if (archive.has("xl/workbook.bin")) refuseOtherFile("xlsb");
  const path = (await linksOf(archive, "")).find(({ kind }) => kind === "officeDocument")?.path;
  return path ?? refuse(say("zip"));
}

async function openWorkbook(archive: Archive): Promise<{ worksheets: Worksheet[]; shared: Shared }> {
  const workbook = await findWorkbook(archive);
  const links = await linksOf(archive, workbook);
  const paths = new Map(links.filter(({ kind }) => kind === "worksheet").map(({ id, path }) => [id, path]));
  const byPath = new Map<string, Worksheet>();
  let epoch = EPOCHS[1900];
  await readXml(archive.read(workbook), {
    open(name, attributes) {
      if (name === "workbookPr" && ["1", "true"].includes(attributes.date1904 ?? "")) epoch = EPOCHS[1904];
      if (name !== "sheet") return;
      const [, id = ""] = Object.entries(attributes).find(([key]) => key.endsWith(":id")) ?? [];
      const path = paths.get(id);
      if (path) byPath.set(path, { name: attributes.name ?? "", path, hidden: /hidden/i.test(attributes.state ?? "") });
    },
  });
  const [strings, styles] = ["sharedStrings", "styles"].map((kind) => links.find((link) => link.kind === kind)?.path);
  const shared = {
    strings: strings && archive.has(strings) ? await readSharedStrings(archive.read(strings)) : [],
    formats: styles ? await readNumberFormats(archive.read(styles)) : [],
    epoch,
  };
  return { worksheets: [...byPath.values()], shared };
}

/** Those that hold records; failing that, the one that comes closest, so that its columns can be mapped. */
async function likelyWorksheets(
  archive: Archive,
  worksheets: Worksheet[],
  shared: Shared,
  naming: Naming,
): Promise<Worksheet[]> {
  if (worksheets.length < 2) return worksheets;
  const trials = [];
  for (const worksheet of worksheets) {
    const rows = await readWorksheet(archive.read(worksheet.path), shared, ROWS_SEARCHED_FOR_HEADER + 1);
    const { score = -1, names = [], hasRunId } = findHeader(rows, naming) ?? {};
    trials.push({ worksheet, holds: holdsRecords(rows, naming), hasRunId, score, width: names.length });
  }
  // Beside a worksheet with run IDs, one with only jobs and times is more likely a list of schedules.
  const withIds = trials.filter(({ holds, hasRunId }) => holds && hasRunId);
  const holding = withIds.length > 0 ? withIds : trials.filter(({ holds }) => holds);
  const closest = trials.toSorted((a, b) => b.score - a.score || b.width - a.width).slice(0, 1);
  return (holding.length > 0 ? holding : closest).map(({ worksheet }) => worksheet);
}

export async function readWorkbook(
  bytes: Buffer,
  chosen: string | undefined,
  naming: Naming,
  onProgress: Progress,
): Promise<Omit<FileTable, "encoding">> {
  const archive = await openArchive(bytes);
  const { worksheets, shared } = await openWorkbook(archive);
  const visible = worksheets.filter(({ hidden }) => !hidden);
  if (visible.length === 0) refuseOtherFile("noVisibleWorksheet");
  const names = visible.map(({ name }) => name);
  const [worksheet, rival] = chosen
    ? worksheets.filter(({ name }) => name === chosen)
    : await likelyWorksheets(archive, visible, shared, naming);
  if (!worksheet) refuse(say("noSuchWorksheet", { name: chosen ?? "", names: quoted(names) }), "worksheet");

  const rows = await readWorksheet(archive.read(worksheet.path, onProgress), shared);
  const table = await readGrid(rows, "xlsx", naming);
  if (!chosen && !rival && worksheets.length > 1) table.warnings.unshift(say("oneWorksheet", { name: worksheet.name }));
  return { ...table, worksheets: names, worksheet: worksheet.name, needsWorksheet: rival !== undefined };
}

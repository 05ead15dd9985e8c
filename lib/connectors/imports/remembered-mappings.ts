import { isDeepStrictEqual } from "node:util";
import { digest } from "@/lib/base/digest";
import { Problem } from "@/lib/base/errors";
import { cutTo } from "@/lib/base/fields";
import { maskSecrets } from "@/lib/base/mask-secrets";
import { wordKey } from "@/lib/connectors/sheet/words";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { read, write } from "@/lib/platform/database/database";
import type { ImportMapping, Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { RememberedMapping } from "@/lib/protocol/imports";
import type { SheetLayout, SheetMapping } from "@/lib/protocol/sheet-layout";
import { say } from "./say";

const LONGEST_HEADER = 200;
const MOST_LISTED = 200;
const MOST_ADDED_COLUMNS = 3;

const idOf = (headers: string[]): string => digest(JSON.stringify(headers.map(wordKey).sort())).slice(0, 22);

function viewOf({ id, headers, choices, byName, savedAt }: ImportMapping): RememberedMapping {
  const { mapping, words } = JSON.parse(choices) as Required<SheetMapping>;
  return { id, headers: JSON.parse(headers) as string[], mapping, words, by: byName, savedAt: savedAt.toISOString() };
}

async function latestMappings(): Promise<RememberedMapping[]> {
  return (await read().importMapping.findMany({ orderBy: { savedAt: "desc" }, take: MOST_LISTED })).map(viewOf);
}

/**
 * The mapping for these headers, in any order, or else for the sheet as it was before it gained a few columns. In any other
 * sheet, the same column or word may mean something else.
 */
export async function findMapping(headers: string[]): Promise<RememberedMapping | undefined> {
  const row = await read().importMapping.findUnique({ where: { id: idOf(headers) } });
  if (row) return viewOf(row);
  const keys = new Set(headers.map(wordKey));
  return (await latestMappings())
    .filter((saved) => headers.length - saved.headers.length <= Math.min(MOST_ADDED_COLUMNS, saved.headers.length / 2))
    .sort((a, b) => b.headers.length - a.headers.length)
    .find((saved) => saved.headers.every((header) => keys.has(wordKey(header))));
}

/** The latest first. */
export async function listMappings(actor: Actor): Promise<{ items: RememberedMapping[] }> {
  requireRole(actor, "responder");
  return { items: await latestMappings() };
}

export interface MappingChange {
  headers: string[];
  /** Null forgets it. */
  choices: Required<SheetMapping> | null;
}

/** What an import with this layout has to remember. Undefined if that is remembered already. */
export function mappingChange(
  headers: string[],
  { applied, columns }: SheetLayout,
  before: RememberedMapping | undefined,
): MappingChange | undefined {
  const mapping = Object.entries(applied.mapping).filter(([name]) => columns.some(({ header }) => header === name));
  const words = Object.entries(applied.words).filter(([, meanings]) => Object.keys(meanings).length > 0);
  const choices = { mapping: Object.fromEntries(mapping), words: Object.fromEntries(words) };
  if (isDeepStrictEqual(choices, { mapping: before?.mapping ?? {}, words: before?.words ?? {} })) return undefined;
  // An empty mapping is kept only where it stands in the way of a narrower sheet's.
  const isForgotten = mapping.length + words.length === 0 && before?.id === idOf(headers);
  return { headers, choices: isForgotten ? null : choices };
}

async function forget(tx: Tx, actor: Actor, id: string, now: Date): Promise<boolean> {
  const row = await tx.importMapping.findUnique({ where: { id } });
  if (!row) return false;
  await tx.importMapping.deleteMany({ where: { id } });
  await audit(tx, { actor, action: "file.mapping_forgotten", at: now, detail: { headers: viewOf(row).headers } });
  return true;
}

export async function forgetMapping(actor: Actor, id: string, now: Date): Promise<void> {
  requireRole(actor, "responder");
  if (!(await write((tx) => forget(tx, actor, id, now)))) throw new Problem("not_found", say("noSuchMapping"));
}

export async function saveMapping(tx: Tx, actor: Actor, change: MappingChange, now: Date): Promise<void> {
  const id = idOf(change.headers);
  if (!change.choices) return void (await forget(tx, actor, id, now));
  // In a file with no header, these are the cells of its first row.
  const headers = change.headers.map((header) => cutTo(maskSecrets(header), LONGEST_HEADER));
  const row = {
    headers: JSON.stringify(headers),
    choices: JSON.stringify(change.choices),
    byName: actor.name,
    savedAt: now,
  };
  await tx.importMapping.upsert({ where: { id }, create: { id, ...row }, update: row });
  await audit(tx, { actor, action: "file.mapping_saved", at: now, detail: { headers, ...change.choices } });
}

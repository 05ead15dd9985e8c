import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

export const ROOT = path.resolve(import.meta.dirname, "../..");

/** A page marks a table's place with `<!--generated:NAME-->` and `<!--end-->`, each on a line of its own. */
const TABLE_PLACE = /^<!--generated:(\S+)-->\n.*?^<!--end-->$/gms;

export function pagesIn(folder: string): string[] {
  return readdirSync(path.join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => path.join(folder, name))
    .sort();
}

export function readPage(page: string): string {
  return readFileSync(path.join(ROOT, page), "utf8");
}

export function tablesIn(text: string): string[] {
  return [...text.matchAll(TABLE_PLACE)].map(([, name = ""]) => name);
}

export function withTables(text: string, tables: Record<string, string>): string {
  return text.replace(TABLE_PLACE, (_place, name: string) => {
    if (!tables[name]) throw new Error(`There is no table named ${name}.`);
    return `<!--generated:${name}-->\n${tables[name]}\n\n<!--end-->`;
  });
}

import type { SheetLayout } from "@/lib/sources/sheet/layout";
import { type SheetOptions, type SheetResult, openSheet, readSheet } from "@/lib/sources/sheet/read-sheet";

const bytesOf = (file: string | Buffer): Buffer => (typeof file === "string" ? Buffer.from(file) : file);
const zoneOfJob = (): undefined => undefined;

export async function read(
  file: string | Buffer,
  options: Partial<SheetOptions> = {},
): Promise<Omit<SheetResult, "layout">> {
  const { records, warnings } = await readSheet(bytesOf(file), { zoneOfJob, ...options });
  return { records, warnings };
}

export async function layoutOf(file: string | Buffer): Promise<SheetLayout> {
  return (await openSheet(bytesOf(file), { zoneOfJob })).layout;
}

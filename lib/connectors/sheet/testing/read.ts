import { openSheet, readSheet, type SheetOptions, type SheetResult } from "@/lib/connectors/sheet/read-sheet";
import type { SheetLayout } from "@/lib/protocol/sheet-layout";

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

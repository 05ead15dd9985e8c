import { type SheetOptions, openSheet, recordsOf } from "@/lib/connectors/sheet/read-sheet";
import type { RunRecord } from "@/lib/protocol/record-schema";
import type { SheetLayout } from "@/lib/protocol/sheet-layout";

const open = (file: string | Buffer, options: Partial<SheetOptions> = {}): ReturnType<typeof openSheet> =>
  openSheet(typeof file === "string" ? Buffer.from(file) : file, { zoneOfJob: () => undefined, ...options });

export async function read(
  file: string | Buffer,
  options?: Partial<SheetOptions>,
): Promise<{ records: RunRecord[]; warnings: string[] }> {
  const sheet = await open(file, options);
  return { records: await recordsOf(sheet), warnings: sheet.warnings().map(({ text }) => text) };
}

export const layoutOf = async (file: string | Buffer, options?: Partial<SheetOptions>): Promise<SheetLayout> =>
  (await open(file, options)).layout;

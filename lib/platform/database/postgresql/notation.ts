import { asBuffer } from "@/lib/platform/database/tables";

/** Our SQL has `?` for each parameter, and PostgreSQL wants them numbered. */
export function withNumberedPlaces(sql: string): string {
  let count = 0;
  return sql.replaceAll("?", () => `$${++count}`);
}

/** Bytes as PostgreSQL reads them from JSON. */
export const bytesAsText = (bytes: Uint8Array): string => `\\x${asBuffer(bytes).toString("hex")}`;

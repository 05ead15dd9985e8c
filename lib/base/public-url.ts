import { oncePerProcess } from "./once-per-process";

/** The server's address, for links that are made outside any request. */
export const publicUrl = oncePerProcess("public-url", () => ({ value: "" }));

/** Null where none is set: a page then knows the address better than the server does. */
export function configuredUrl(): string | null {
  return process.env.RESUMEGATE_URL?.replace(/\/+$/, "") || null;
}

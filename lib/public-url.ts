import { oncePerProcess } from "@/lib/once-per-process";

/** The server's address, for links that are made outside any request. */
export const publicUrl = oncePerProcess("public-url", () => ({ value: "" }));

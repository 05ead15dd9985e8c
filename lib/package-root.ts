import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** This file lies one folder down in the source (`lib/`) and in the bundle (`dist/`) alike. */
export function packageRoot(): string {
  return join(dirname(fileURLToPath(import.meta.url)), "..");
}

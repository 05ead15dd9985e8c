import { createRequire } from "node:module";
import { dirname } from "node:path";

/** Asked of Node, because this code lies at one depth in the source and at another in the bundle. */
export function packageRoot(): string {
  return dirname(createRequire(import.meta.url).resolve("resumegate/package.json"));
}

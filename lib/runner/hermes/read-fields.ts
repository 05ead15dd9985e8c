import { readFileSync } from "node:fs";
import { type Fields, isFields } from "./values";

/** A JSON object that only adds to what the ledger says. Null where it is missing or cannot be read. */
export function readFields(file: string): Fields | null {
  try {
    const content: unknown = JSON.parse(readFileSync(file, "utf8").replace(/^\uFEFF/, ""));
    return isFields(content) ? content : null;
  } catch {
    return null;
  }
}

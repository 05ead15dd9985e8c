import { digest } from "@/lib/base/digest";
import type { Report } from "@/lib/rules/decision/report";

/** Statements only translate a record's text, so a record is the same with and without them. */
export function recordContent(json: string): string {
  return /"(reasonStatement|noteStatements)":/.test(json)
    ? JSON.stringify({ ...(JSON.parse(json) as Report), reasonStatement: undefined, noteStatements: undefined })
    : json;
}

export function recordHash(json: string): string {
  return digest(recordContent(json)).slice(0, 22);
}

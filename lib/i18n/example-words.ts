import type { Statement } from "@/lib/base/statement";
import { examples } from "./en/examples";

// The examples are ordinary jobs, so they send plain text and no codes. But their words are ours, so a page knows them.

const SENTENCES = Object.entries(examples).map(([key, message]) => {
  const pattern = message.replace(/[.?()]/g, "\\$&").replace(/\{(\w+)\}/g, "(?<$1>.{1,500})");
  return { code: `examples.${key}`, pattern: new RegExp(`^${pattern}$`) };
});

/** The statement for a text that is, as a whole, one of the examples' sentences. */
export function exampleStatement(text: string): Statement | undefined {
  for (const { code, pattern } of SENTENCES) {
    const found = pattern.exec(text);
    if (found) return { code, values: { ...found.groups }, text };
  }
  return undefined;
}

import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";

const COULD_BE_A_KEY = /[\w.+/=-]{20}/;
const NOT_OF_A_KEY = /[^\w.+/=-]/g;

let found: (readonly number[])[] = [];

// Secretlint's own engine is asynchronous and wants a file. Its rules are not, and need only this much of it.
const context = {
  sharedOptions: {},
  createTranslator: () => () => undefined,
  report: ({ range }: { range: readonly number[] }) => found.push(range),
} as unknown as SecretLintRuleContext;

// Its filters would let a comment in a log switch the masking off.
const scanners = rules
  .filter(({ meta }) => meta.type === "scanner")
  .map((rule) => rule.create(context, { enableIDScanRule: false }));

/** Replaces the keys that Secretlint's recommended rules know by their shape. */
export function maskVendorKeys(text: string, mask: string): string {
  if (!COULD_BE_A_KEY.test(text)) return text;
  // The rules see bare words: they miss a key that touches a Japanese letter, and would take a URL's host with its password.
  const source = { content: text.replace(NOT_OF_A_KEY, " ") } as SecretLintSourceCode;
  found = [];
  for (const scanner of scanners) void scanner.file?.(source);

  let [masked, read] = ["", 0];
  for (const [start = 0, end = 0] of found.sort(([a = 0], [b = 0]) => a - b)) {
    if (start >= read) masked += text.slice(read, start) + mask;
    read = Math.max(read, end);
  }
  return masked + text.slice(read);
}

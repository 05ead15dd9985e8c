// Held at 12.0, the last release that runs on Node 20.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";

const COULD_BE_A_KEY = /[\w-]{20}/;
const NOT_OF_A_KEY = /[^\w.+/=-]/g;

let found: (readonly number[])[] = [];

// Secretlint's own engine is asynchronous and wants a file. Its rules are not, and need only this much of it.
const context = {
  sharedOptions: {},
  createTranslator: () => () => undefined,
  // A "secretlint-disable" in a log must not switch the masking off.
  ignore: () => undefined,
  report: ({ range }: { range: readonly number[] }) => found.push(range),
} as unknown as SecretLintRuleContext;

const scanners = rules.map((rule) => rule.create(context, {}));

/** Replaces the keys that Secretlint's recommended rules know by their shape. */
export function maskVendorKeys(text: string, mask: string): string {
  if (!COULD_BE_A_KEY.test(text)) return text;
  // The rules see bare words: they miss a key that touches a Japanese letter, and would take a URL's host with its password.
  const source = { content: text.replace(NOT_OF_A_KEY, " ") } as SecretLintSourceCode;
  found = [];
  for (const scanner of scanners) void scanner.file?.(source);
  if (found.length === 0) return text;

  // The whole word goes, because a key can be longer than its rule knows.
  const isKey = new Uint8Array(text.length);
  for (const [start, end] of found) isKey.fill(1, start, end);
  return text.replace(/[\w+-]+/g, (word, at: number) =>
    isKey.subarray(at, at + word.length).includes(1) ? mask : word,
  );
}

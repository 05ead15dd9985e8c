import { createTranslator } from "next-intl";
import { expect, test } from "vitest";
import { STATUS_BY_CODE } from "@/lib/base/errors";
import { AUDIT_ACTIONS } from "@/lib/protocol/audit";
import { DECLINE_CODES, END_CAUSES } from "@/lib/protocol/orders";
import { FINDING_RESULTS, PROBES } from "@/lib/rules/decision/findings";
import { REFUSAL_CAUSES } from "@/lib/rules/decision/report";
import { BLOCKERS, CONTRADICTIONS, REASONS, STATES } from "@/lib/rules/decision/types";
import { LOCALES } from "./locales";
import { MESSAGES } from "./messages";

function flatten(messages, prefix = "") {
  return Object.entries(messages).flatMap(([key, value]) =>
    typeof value === "string" ? [[prefix + key, value]] : flatten(value, `${prefix}${key}.`),
  );
}

const namesIn = (message, pattern) => [...new Set([...message.matchAll(pattern)].map((match) => match[1]))].sort();
// A plural's one-word branch, as in `one {is}`, is no argument.
const argumentsOf = (message) => namesIn(message, /(?<!(?:plural,|\}) (?:one|other|=\d+) )\{(\w+)[,}]/g);
const tagsOf = (message) => namesIn(message, /<(\w+)>/g);
const shapes = (locale) =>
  Object.fromEntries(flatten(MESSAGES[locale]).map(([key, text]) => [key, [argumentsOf(text), tagsOf(text)]]));

test("both languages have the same keys, placeholders and tags", () => {
  expect(shapes("ja")).toEqual(shapes("en"));
});

test.each(LOCALES)("every %s message can be formatted", (locale) => {
  const errors = [];
  const t = createTranslator({ locale, messages: MESSAGES[locale], onError: (error) => errors.push(error.message) });
  for (const [key, text] of flatten(MESSAGES[locale])) {
    const values = [...argumentsOf(text).map((name) => [name, 2]), ...tagsOf(text).map((tag) => [tag, String])];
    t.markup(key, Object.fromEntries(values));
  }
  expect(errors).toEqual([]);
});

test.each([
  ["states.state", STATES],
  ["states.reason", REASONS],
  ["states.sentence", REASONS],
  ["decision.contradiction", CONTRADICTIONS],
  ["probes.finding", PROBES.flatMap((probe) => FINDING_RESULTS.map((result) => `${probe}.${result}`))],
  ["gate.blocker", BLOCKERS],
  ["resume.endCause", END_CAUSES],
  ["resume.decline", DECLINE_CODES.flatMap((code) => [`${code}.cause`, `${code}.remedy`])],
  ["decision.refused.cause", REFUSAL_CAUSES],
  ["history.action", AUDIT_ACTIONS],
  ["common.problem", Object.keys(STATUS_BY_CODE)],
])("%s words every code", (prefix, codes) => {
  const worded = shapes("en");
  expect(codes.filter((code) => !(`${prefix}.${code}` in worded))).toEqual([]);
});

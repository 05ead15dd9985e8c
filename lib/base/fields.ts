import { z } from "zod";
import { invalid, saying } from "./invalid";

const required = (issue: z.core.$ZodRawIssue): string | undefined =>
  issue.input === undefined ? saying(invalid("required")).error(issue) : undefined;

// PostgreSQL refuses NUL, and a lone surrogate cannot be put in a URL or stored as UTF-8.
const UNSTORABLE = /[\0\p{Surrogate}]/u;
const CONTROL = /[\p{Cc}\p{Surrogate}]/u;

/** A one-line name or identifier. */
export function label(maxLength: number): z.ZodString {
  return z
    .string({ error: required })
    .trim()
    .min(1, saying(invalid("empty")))
    .max(maxLength, saying(invalid("tooLong", { most: maxLength })))
    .refine((value) => !CONTROL.test(value), saying(invalid("controlCharacters")));
}

/** What a person types: a reason, a note. */
export function prose(maxLength = 2000): z.ZodString {
  return z
    .string({ error: required })
    .trim()
    .min(1, saying(invalid("empty")))
    .max(maxLength, saying(invalid("tooLong", { most: maxLength })))
    .refine((value) => !UNSTORABLE.test(value), saying(invalid("unstorable")));
}

/** Many languages write a missing value as null, and shell scripts and forms write it as "". */
export function optional<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodOptional<z.ZodType<z.output<Schema> | undefined>> {
  return z.preprocess((value) => (value === null || value === "" ? undefined : value), schema.optional()).optional();
}

/** A form sends a field that was left blank as "". */
export function optionalProse(): z.ZodOptional<z.ZodType<string | undefined>> {
  const isBlank = (value: unknown): boolean => value === null || (typeof value === "string" && value.trim() === "");
  return z.preprocess((value) => (isBlank(value) ? undefined : value), prose().optional()).optional();
}

/** A program's output is kept even when it is dirty: refusing it would lose the report of a failure. */
export function storable(text: string): string {
  return UNSTORABLE.test(text) ? text.replace(new RegExp(UNSTORABLE, "gu"), "\uFFFD") : text;
}

/** The beginning of a text, without half of a character at its end. */
export function cutTo(text: string, length: number): string {
  return text.slice(0, length).replace(/\p{Surrogate}$/u, "");
}

/** Two spellings with the same key name the same job. */
export function jobKey(name: string): string {
  return name.normalize("NFKC").trim();
}

/** The same for tags, whose case does not count either. */
export function tagKey(tag: string): string {
  return jobKey(tag).toLowerCase();
}

export const jobName = label(200)
  .refine((name) => !["", ".", ".."].includes(jobKey(name)), saying(invalid("dotName")))
  .refine((name) => jobKey(name).length <= 600, saying(invalid("normalisedTooLong")));
export const periodName = label(200);
export const stageName = label(100);
export const identifier = label(200);

export const instant = z.iso
  .datetime({ offset: true, ...saying(invalid("notInstant")) })
  .refine(
    (time) => !(Date.parse(time) < 0 || Date.parse(time) >= Date.UTC(9999, 0)),
    saying(invalid("timeOutOfRange")),
  );

export const periodKey = z.object({ job: jobName, period: periodName });
export type PeriodKey = z.infer<typeof periodKey>;

/** Names the facts that the person was looking at when they acted. */
export const versionedPeriodKey = periodKey.extend({ version: z.int().min(0) });

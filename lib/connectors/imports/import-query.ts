import { z } from "zod";
import { label } from "@/lib/base/fields";
import { issueOf, saying } from "@/lib/base/invalid";
import { FIELDS } from "@/lib/connectors/sheet/columns";
import { DATE_ORDERS } from "@/lib/connectors/sheet/dates";
import { REMEMBERED_USES } from "@/lib/protocol/imports";
import { ENCODINGS, LONGEST_OWN_WORD, WORD_MEANINGS, type WordMapping } from "@/lib/protocol/sheet-layout";
import { isTimeZone } from "@/lib/rules/schedule/zones";
import { say } from "./say";

function json(example: object): z.ZodType<unknown, string> {
  return z.string().transform((text, context): unknown => {
    try {
      return JSON.parse(text);
    } catch {
      context.addIssue(issueOf(say("notJson", { example: JSON.stringify(example) })));
      return z.NEVER;
    }
  });
}

const wordsByField = Object.entries(WORD_MEANINGS).map(([field, meanings]) => [
  field,
  z.record(z.string().min(1).max(LONGEST_OWN_WORD), z.enum(meanings).nullable()).optional(),
]);

export const importQuery = z.object({
  timeZone: z
    .string()
    .refine(isTimeZone, saying(say("badZone")))
    .optional(),
  mapping: json({ Task: "job", Memo: null })
    .pipe(z.record(z.string(), z.enum(FIELDS).nullable()))
    .optional(),
  words: json({ status: { 保留: "unknown" } })
    .pipe(z.strictObject(Object.fromEntries(wordsByField)) as z.ZodType<WordMapping>)
    .optional(),
  remembered: z.enum(REMEMBERED_USES).default("use"),
  worksheet: z.string().max(200).optional(),
  encoding: z.enum(ENCODINGS).optional(),
  dateOrder: z.enum(DATE_ORDERS).optional(),
  dryRun: z.stringbool().default(false),
  detail: z.stringbool().optional(),
  name: label(255).optional(),
});

export type ImportQuery = z.infer<typeof importQuery>;

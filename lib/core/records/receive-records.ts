import { z } from "zod";
import { issueOf, statementOfIssue } from "@/lib/base/invalid";
import { stopEarly } from "@/lib/base/stop-early";
import { requestError } from "@/lib/i18n/en/request-errors";
import { callerOf, requireJobAccess } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import { sharedCommits } from "@/lib/platform/database/shared-commits";
import type { Actor } from "@/lib/protocol/access";
import { MOST_RECORDS_PER_REQUEST, recordSchema, type RunRecord } from "@/lib/protocol/record-schema";
import { storeRecords, type Receipt, type Submission } from "./store-records";

const batch = z.array(recordSchema);
const KNOWN_FIELDS = new Set(Object.keys(recordSchema.shape));
const MOST_NAMED = 10;

/** A newer sender's extra field is no reason to lose its report, but a misspelt `lastStage` must not pass in silence. */
function unknownFieldWarnings(sent: object[]): string[] {
  const unknown = new Set(sent.flatMap((record) => Object.keys(record).filter((field) => !KNOWN_FIELDS.has(field))));
  return [...unknown]
    .slice(0, MOST_NAMED)
    .map((field) => `A record has no field "${field.slice(0, 100)}", so it was not stored.`);
}

export const oneOrManyRecords = z.union([recordSchema, batch.max(MOST_RECORDS_PER_REQUEST)]);

/** Takes what `oneOrManyRecords` does, but picks the branch itself: a union's error would name no field. */
export const recordsBody = z.unknown().transform((body, context): { records: RunRecord[]; warnings: string[] } => {
  if (Array.isArray(body) && body.length > MOST_RECORDS_PER_REQUEST) {
    context.addIssue(issueOf(requestError("tooManyRecords", { most: MOST_RECORDS_PER_REQUEST }), ["body"]));
    return z.NEVER;
  }
  const parsed = stopEarly(Array.isArray(body) ? batch : recordSchema).safeParse(body);
  if (parsed.success)
    return { records: [parsed.data].flat(), warnings: unknownFieldWarnings([body].flat() as object[]) };
  for (const issue of parsed.error.issues) context.addIssue(issueOf(statementOfIssue(issue), issue.path));
  return z.NEVER;
});

const submit = sharedCommits<Submission, Receipt>(
  (group) => write((tx) => storeRecords(tx, group, new Date())),
  ({ actor }) => callerOf(actor),
  ({ records }) => records.length,
);

/** Resolves once the records are on disk. */
export function receiveRecords(actor: Actor, records: RunRecord[]): Promise<Receipt> {
  for (const { job } of records) requireJobAccess(actor, job);
  return submit({ actor, records });
}

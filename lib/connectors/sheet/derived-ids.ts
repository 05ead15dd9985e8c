import { digest } from "@/lib/base/digest";

const DERIVED = /^row-(?:(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d))|[0-9a-f]{8})(?:-\d+)?$/;

export const isDerivedId = (runId: string): boolean => DERIVED.test(runId);

/** Not a number for an ID that was not derived from a time. */
export const startInId = (runId: string): number => Date.parse(DERIVED.exec(runId)?.[1] ?? "");

/**
 * The ID of a row that has none. It rests on nothing that a correction of the outcome, a sort or a job's new name changes.
 * Rows that get the same one are told apart when they are compared with what is stored.
 */
export function deriveRunId({ period, startedAt, lastSeenAt }: Record<string, unknown>): string | undefined {
  // The time last seen moves while a run goes on, so it is the last resort.
  const time = startedAt ?? (period ? undefined : lastSeenAt);
  if (typeof time === "string") return `row-${time.replace(/(?<=T\d\d:\d\d):00(?:\.0+)?(?=[Z+-])/, "")}`;
  return typeof period === "string"
    ? `row-${Buffer.from(digest(period), "base64url").toString("hex", 0, 4)}`
    : undefined;
}

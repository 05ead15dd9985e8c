import type { AuditEntryView } from "./audit";

/** `order.ended` stands for each of these. The first whose field matches the entry's detail is the one that happened. */
export const RESUME_ENDINGS = [
  { field: "cause", ending: "declined" },
  { field: "status", ending: "cancelled" },
  { field: "status", ending: "expired" },
  { field: "status", ending: "finished" },
  { field: "status", ending: "unknown" },
] as const;

export function resumeEnding({
  action,
  detail,
}: AuditEntryView): (typeof RESUME_ENDINGS)[number]["ending"] | undefined {
  if (action !== "order.ended") return undefined;
  return RESUME_ENDINGS.find(({ field, ending }) => detail[field] === ending)?.ending;
}

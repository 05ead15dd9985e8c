export const AUDIT_ACTIONS = [
  "answer.given",
  "items.answered",
  "items.left_out",
  "items.put_back",
  "items.exported",
  "approval.given",
  "approval.declined",
  "cap.raised",
  "repeat.allowed",
  "note.added",
  "period.closed",
  "period.reopened",
  "period.verified",
  "period.disputed",
  "period.restored",
  "database.restored",
  "clock.set_back",
  "resume.ordered",
  "order.claimed",
  "order.started",
  "order.ended",
  "plan.requested",
  "plan.started",
  "plan.stopped",
  "plan.continued",
  "plan.cancelled",
  "plan.finished",
  "handoff.created",
  "handoff.accepted",
  "handoff.withdrawn",
  "handoff.signed_off",
  "handoff.sent_back",
  "handoff.returned",
  "stop.taken",
  "stop.released",
  "channel.created",
  "channel.changed",
  "channel.removed",
  "channel.tested",
  "calendar.saved",
  "calendar.removed",
  "source.added",
  "source.changed",
  "source.removed",
  "shift.signed_off",
  "audit.exported",
  "record.voided",
  "record.unvoided",
  "record.blanked",
  "record.exported",
  "run.moved",
  "file.import_begun",
  "file.imported",
  "file.mapping_saved",
  "file.mapping_forgotten",
  "ping.check_imported",
  "ping.address_set",
  "ping.uuid_rotated",
  "ping.key_set",
  "job.defined",
  "job.confirmed",
  "job.unconfirmed",
  "job.paused",
  "job.unpaused",
  "job.pause_planned",
  "job.pause_cancelled",
  "job.renamed",
  "job.archived",
  "job.unarchived",
  "job.returned",
  "job.deleted",
  "job.ranges_confirmed",
  "job.change_proposed",
  "job.change_accepted",
  "job.change_rejected",
  "job.webhook_secret_made",
  "job.drilled",
  "notepad.changed",
  "notepad.confirmed",
  "probe.requested",
  "probe.output_requested",
  "finding.attached",
  "finding.blanked",
  "user.invited",
  "user.joined",
  "user.reset_link_made",
  "user.password_reset",
  "user.access_reviewed",
  "user.linked",
  "user.role_changed",
  "user.corrected",
  "user.password_changed",
  "user.removed",
  "token.created",
  "token.revoked",
] as const;

export type AuditAction = (typeof AUDIT_ACTIONS)[number];

export interface AuditEntryView {
  id: number;
  at: string;
  action: AuditAction;
  actor: { kind: string; id: string; name: string; tokenId: string | null };
  job: string | null;
  period: string | null;
  /** By action: `item`, `answer`, `note`, `as`, `reason`, `fromStage`, `orderId`, `status`, `to`, `stage`, `cap`, `runId`, `text`, `planId`. */
  detail: Record<string, unknown>;
}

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

export const AUDIT_ACTIONS = [
  "answer.given",
  "approval.given",
  "cap.raised",
  "repeat.allowed",
  "note.added",
  "period.closed",
  "period.verified",
  "period.disputed",
  "period.restored",
  "database.restored",
  "resume.ordered",
  "order.claimed",
  "order.started",
  "order.ended",
  "handoff.created",
  "handoff.accepted",
  "handoff.withdrawn",
  "handoff.signed_off",
  "handoff.sent_back",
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
  "record.blanked",
  "record.exported",
  "run.moved",
  "file.import_begun",
  "file.imported",
  "ping.check_imported",
  "ping.address_set",
  "ping.uuid_rotated",
  "ping.key_set",
  "job.defined",
  "job.confirmed",
  "job.paused",
  "job.unpaused",
  "job.change_proposed",
  "job.change_accepted",
  "job.change_rejected",
  "job.webhook_secret_made",
  "job.drilled",
  "notepad.changed",
  "probe.requested",
  "probe.output_requested",
  "user.invited",
  "user.joined",
  "user.linked",
  "user.role_changed",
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
  /** By action: `item`, `answer`, `note`, `as`, `reason`, `fromStage`, `orderId`, `status`, `to`, `stage`, `cap`, `runId`, `text`. */
  detail: Record<string, unknown>;
}

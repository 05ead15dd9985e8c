import { statements } from "@/lib/base/statement";

export const resumeErrors = {
  alreadySent: "This resume request has been sent, and may be running.",
  sentByServer: "This resume request is sent by {via}, and its claim with it.",
  byHand: "This resume request is carried out by hand. The period's next run takes it.",
  noOverlap: "The job is still running for {period}, and its runs may not overlap. The resume request waits.",
  otherClaim: "This resume request was not claimed with that claim.",
  noRequest: 'There is no resume request "{id}".',
  wrongStatus: "This resume request cannot be {wanted}: it is {status}.",
  wrongStatusBecause: "This resume request cannot be {wanted}: it is {status} ({cause}).",
  toCancel: "cancelled",
  toEnd: "ended as unknown",
  toDecline: "declined",
  toClaim: "claimed",
  toStart: "started",
  issued: "issued",
  claimed: "claimed",
  started: "started",
  finished: "finished",
  cancelled: "cancelled",
  expired: "expired",
  unknown: "unknown",
  runExists: 'This period already has a run "{runId}".',
  notWaiting: "The resume request {id} is not waiting for a start of this period.",
} as const;

export const resumeError = statements("errors.resume", resumeErrors);

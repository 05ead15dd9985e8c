/** What the server itself writes into a period's history. */
export const serverNotes = {
  removed: "[removed]",
  blanked: "[blanked]",
  covered: "Covered by the run for {period}.",
  outputEmptied:
    "A second start of the job was refused, but the > in its command line had already emptied this period's output file.",
  periodNamedLater: "A later record named its period.",
  reportedWithFastClock: "The server's clock was fast when the run reported.",
  closedWithFastClock: "The period was closed while the server's clock was fast.",
  noSigningSecret: "The job has no signing secret. An admin can set one on the job's page.",
  noWebhookAddress: "The job has no webhook address. An admin can set one on the job's page.",
  noAnswer: "No answer within {seconds} s",
  connectionClosed: "The connection closed",
  processGone:
    "The job's next start found no process of this run on its host. The run was killed, or the host restarted.",
  sourceRemoved: "The job's source was removed.",
  sourceUnreadable: "The stored settings of {source} cannot be decrypted. An admin must enter them again in Settings.",
} as const;

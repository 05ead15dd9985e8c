export const jobLife = {
  facts: {
    owner: "Owner:",
    runbook: "Runbook",
    formerly: "Formerly {names}. A host can still use a former name.",
  },
  rename: {
    open: "Rename…",
    title: "Rename “{job}”",
    description: "Its history, open stops and notepad stay with it, and no period runs a second time.",
    name: "New name",
    hint: "Hosts, tokens and links that use the old name keep working. No other job can take the old name.",
    submit: "Rename",
  },
  archive: {
    open: "Archive…",
    title: "Archive “{job}”",
    description:
      "It leaves the lists, the wall and alerts, and keeps its history. Archiving does not turn it off where it runs. If it runs again, it is not blocked, and it returns to the lists with the label “Back from the archive”.",
    reason: "Reason",
    submit: "Archive",
    blocked: "This job cannot be archived yet.",
    hasStops:
      "{count, plural, one {It has # open stop. First resume it, skip it or fix it by hand.} other {It has # open stops. First resume them, skip them or fix them by hand.}}",
    toStops: "{count, plural, one {Go to the stop} other {Go to the stops}}",
    isWaiting:
      "{count, plural, one {# period is} other {# periods are}} waiting for another job or a plan. Let that work finish, or skip it.",
    toWaiting: "See what is waiting",
    isNeeded: "These jobs need it. Remove it from their settings, or archive them first.",
  },
  archived: {
    title: "This job is archived",
    body: "No run is expected, and it is left out of the lists, the wall and alerts. If it runs again, it returns to the lists with the label “Back from the archive”.",
    unarchive: "Unarchive",
  },
  returned: {
    title: "This job is back from the archive",
    body: "It became active again at {time}, so it is being watched. If it should not run, turn it off where it runs and archive it again.",
    archivedBy: "{name} archived it at {time}: {reason}",
    keep: "Keep it active",
  },
  delete: {
    open: "Delete…",
    title: "Delete “{job}”",
    description:
      "Its periods, records and notepad are deleted, and this cannot be undone. The audit log is kept. If its host starts it again, it appears as a new job with no history.",
    stillListed:
      "Its source still has this job, so the next sync adds it again with its latest runs. What was answered or closed is lost, and those runs can show as stops. Leave it archived, or delete it in its source first.",
    name: "Type the job's name to delete it",
    submit: "Delete the job",
  },
} as const;

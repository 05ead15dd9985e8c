export const ways = {
  title: "Other ways out",
  lead: "None of these runs anything.",
  reason: "Reason",
  outdated: {
    title: "Something changed while this was open",
    detached: "The page no longer shows what you opened this from. Check that you still want to do it.",
    edited: "Somebody else has changed what you are editing. Saving replaces their change with yours.",
    record: "The run's record as it is now",
    seen: "I have read this",
  },
  tooLate: {
    action: "This can no longer be done",
    save: "Save my text as a note",
  },
  notepadChanged: {
    title: "This key has a value that you may not have seen",
    holds: "It now holds <value></value>",
    deleted: "It has been deleted.",
    keep: "Leave it as it is",
    replace: "Replace it with mine",
  },
  reopen: {
    open: "Reopen…",
    title: "Reopen this period",
    description:
      "It returns to Triage with a fresh checklist, and its alerts start again. Nothing runs, and the closure stays in the history.",
    batch: {
      open: "Reopen all {count, number}…",
      title: "Reopen the whole batch",
      description:
        "The {count, number} periods that were skipped together return to Triage, and their alerts start again. Nothing runs.",
      lead: "It was skipped together with {count, plural, one {# other period} other {# other periods}}.",
    },
  },
  done: {
    title: "Close as done",
    description: "Every result is at its destination. This records that, and runs nothing.",
    usualReason: "Checked at the destination: it is all there, once.",
  },
  by_hand: {
    open: "Repaired by hand…",
    title: "Close as repaired by hand",
    description: "You finished the work yourself. The period leaves Triage, but does not turn green.",
    reference: "Reference",
    referenceHint: "Where the repair can be seen: a ticket, a link, a message's ID.",
  },
  skipped: {
    open: "Skip…",
    title: "Skip this period",
    description: "What is missing stays missing. The period leaves Triage, but does not turn green.",
  },
  repeat: {
    open: "Allow a repeat…",
    title: "Allow a stage to be repeated",
    description:
      "This stage has been done. A resume will do it a second time, as when a wrong report must be sent again.",
    stage: "Stage",
    needsLead: "If a stage that is done must run again, a lead can allow that.",
  },
  raiseCap: {
    open: "Raise the cap…",
    title: "Raise the cap",
    description: "For this period only. The job's own cap stays as it is.",
    resumes: "New cap, in resumes",
    durationSeconds: "New cap, in seconds",
    costUsd: "New cap, in US dollars",
    usage: "Used: {used} of {limit}.",
  },
  verify: {
    open: "Verify…",
    title: "Verify the result",
    description: "You looked at the destination, and the work is there, once.",
    note: "What you saw (optional)",
  },
  dispute: {
    open: "Dispute…",
    title: "Dispute the result",
    description: "The period goes back to Triage as Unknown, with a checklist.",
    reason: "What is wrong",
  },
  handoff: {
    open: "Hand off…",
    title: "Hand off",
    description:
      "Nothing runs, and no resume is possible until it is accepted or withdrawn. What is confirmed and what is unknown are kept with it, and the recipient is told.",
    to: "To",
    myself: "Myself, for later ({name})",
    condition: "What would allow a resume",
    usualCondition: "Once this is settled: {questions}",
  },
} as const;

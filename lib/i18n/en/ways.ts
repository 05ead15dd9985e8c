export const ways = {
  title: "Instead of resuming",
  lead: "None of these options runs anything.",
  reason: "Reason",
  outdated: {
    title: "Something changed while this was open",
    detached:
      "What you opened this dialog from has changed or is no longer on the page. Check that you still want to continue.",
    edited: "Someone else has changed what you are editing. Saving will replace their change with yours.",
    record: "The run's record as it is now",
    seen: "I have read this",
  },
  tooLate: {
    action: "This can no longer be done",
    save: "Save my text as a note",
  },
  notepadChanged: {
    title: "This key has a value that you may not have seen",
    holds: "Its value is now <value></value>",
    deleted: "It has been deleted.",
    keep: "Leave it as it is",
    replace: "Replace it with mine",
  },
  reopen: {
    open: "Reopen…",
    title: "Reopen this period",
    description:
      "It returns to Triage with an empty checklist, and its alerts start again. Nothing runs, and the history still shows that it was closed.",
    batch: {
      open: "Reopen all {count, number}…",
      title: "Reopen all the periods that were skipped together",
      description:
        "The {count, number} periods that were skipped together return to Triage, and their alerts start again. Nothing runs.",
      lead: "It was skipped together with {count, plural, one {# other period} other {# other periods}}.",
    },
  },
  done: {
    title: "Close as done",
    description: "Every result has reached its destination. Closing records that, and runs nothing.",
    usualReason: "Checked at the destination: everything is there, exactly once.",
  },
  by_hand: {
    open: "Fixed by hand…",
    title: "Close as fixed by hand",
    description: "Use this if you finished the work yourself. The period leaves Triage, but does not turn green.",
    reference: "Reference",
    referenceHint: "Where the fix can be seen, such as a ticket, a link or a message ID.",
  },
  skipped: {
    open: "Skip…",
    title: "Skip this period",
    description: "The missing work will not be done. The period leaves Triage, but does not turn green.",
  },
  repeat: {
    open: "Allow a repeat…",
    title: "Allow a stage to be repeated",
    description:
      "This stage is already done. A resume will run it a second time, for example to resend a report that was wrong.",
    stage: "Stage",
    needsLead: "If a stage that is done must run again, a lead can allow that.",
  },
  raiseCap: {
    open: "Raise the limit…",
    title: "Raise the limit",
    description: "This applies to this period only. The job's own limit does not change.",
    resumes: "New limit, in resumes",
    durationSeconds: "New limit, in seconds",
    costUsd: "New limit, in US dollars",
    usage: "Used: {used} of {limit}.",
  },
  verify: {
    open: "Verify…",
    title: "Verify the result",
    description: "Use this if you have looked at the destination, and the result is there exactly once.",
    note: "What you found (optional)",
  },
  dispute: {
    open: "Dispute…",
    title: "Dispute the result",
    description: "The period goes back to Triage as “Outcome unknown”, with a checklist.",
    reason: "What is wrong",
  },
  handoff: {
    open: "Hand off…",
    title: "Hand off",
    description:
      "Nothing runs, and nobody can resume until the hand-off is accepted or withdrawn. It lists what has been checked and what is still unknown, and the recipient is notified.",
    to: "To",
    myself: "Myself, for later ({name})",
    condition: "What is needed before a resume",
    usualCondition: "Resume once this has been checked: {questions}",
  },
} as const;

export const history = {
  title: "Who did what",
  empty: "Nobody has acted on this period yet.",
  notes: {
    title: "Notes",
    label: "A note for the next person",
    add: "Add note",
  },
  runs: {
    title: "Runs",
    resume: "Resume",
    replaced: "Replaced",
    inferred: "Period inferred",
    log: "Log",
    latest: "The latest {shown, number} of {total, number}",
    older: "Show older ones",
  },
  move: {
    open: "Move to another period…",
    title: "Move this run",
    description:
      "No record named this run's period, so it was inferred from the start time. After the move, the states of both periods are recalculated.",
    toPeriod: "Period",
    toPeriodHint: "Use the same format as {period}.",
    reason: "Reason",
  },
  records: {
    title: "Records",
    running: "Running",
    noStatus: "No status",
    after: "after {stage}",
    voided: "Voided",
    void: {
      open: "Void…",
      title: "Void this record",
      description: "It stays in the history but is ignored from now on, and the period's state is recalculated.",
      reason: "Why it is wrong",
    },
    unvoid: {
      open: "Undo the void…",
      title: "Use this record again",
      description: "The period's state is recalculated with this record. The history keeps both actions.",
      reason: "Why it is right after all",
    },
    blank: {
      open: "Erase its text…",
      title: "Erase this record's text",
      description:
        "Use this if a secret or personal data got into the record. Its free text, such as the reason and the log, is erased permanently.",
    },
  },
  items: {
    counted:
      "{count, plural, one {# item} other {# items}}{group, select, in_doubt { in doubt} refused { refused} not_tried { not tried} vanished { no longer in the list} open { not done} other {}}",
    named: "{counted} ({ids}{more, plural, =0 {} other { and # more}})",
    exported:
      "{state, select, done {Only those that are done} in_doubt {Only those in doubt} refused {Only those that were refused} not_tried {Only those not tried} vanished {Only those no longer in the list} left_out {Only those left out} other {Only those on the checklist}}",
  },
  resumeEnded: {
    finished: "recorded the end of the resumed run",
    cancelled: "cancelled the resume",
    declined: "declined to run the resume",
    expired: "let the resume request expire",
    unknown: "marked the resume's outcome as unknown",
  },
  action: {
    answer: {
      given: "answered",
    },
    items: {
      answered: "answered for items in doubt",
      left_out: "left items out",
      put_back: "put back items that were left out",
      exported: "exported the items",
    },
    approval: {
      given: "approved the resume",
      declined: "declined to approve the resume",
    },
    cap: {
      raised: "raised a limit",
    },
    repeat: {
      allowed: "allowed a repeat",
    },
    note: {
      added: "added a note",
    },
    clock: {
      set_back: "noticed that the server's clock was set back",
    },
    database: {
      restored: "restored the database from a backup",
    },
    period: {
      restored: "restored this period from a backup",
      closed: "closed the period",
      reopened: "reopened the period",
      verified: "verified the result",
      disputed: "disputed the result",
    },
    resume: {
      ordered: "requested a resume",
    },
    order: {
      claimed: "picked up the resume request",
      started: "started the new run",
      ended: "ended a resume request",
    },
    plan: {
      requested: "asked a lead to allow a plan",
      started: "started a plan",
      stopped: "stopped a plan",
      continued: "continued a plan",
      cancelled: "cancelled a plan",
      finished: "finished a plan",
    },
    handoff: {
      created: "handed off",
      accepted: "accepted the hand-off",
      withdrawn: "withdrew the hand-off",
      signed_off: "signed off the hand-off",
      sent_back: "sent the hand-off back",
      returned: "returned the hand-off to its author",
    },
    stop: {
      taken: "took the stop",
      released: "unassigned the stop",
    },
    channel: {
      created: "added a channel",
      changed: "changed a channel",
      removed: "removed a channel",
      tested: "tested a channel",
    },
    source: {
      added: "added a source",
      changed: "changed a source",
      removed: "removed a source",
    },
    ping: {
      check_imported: "imported the Healthchecks check",
      address_set: "set the job's ping address",
      uuid_rotated: "replaced the job's ping UUID",
      key_set: "set the ping key",
    },
    calendar: {
      saved: "saved a calendar",
      removed: "removed a calendar",
    },
    shift: {
      signed_off: "signed off a shift report",
    },
    audit: {
      exported: "exported the audit log",
    },
    record: {
      voided: "voided a record",
      unvoided: "undid the voiding of a record",
      exported: "exported records",
      blanked: "erased a record's text",
    },
    run: {
      moved: "moved a run",
    },
    file: {
      import_begun: "began to import a large file",
      imported: "imported a file",
      mapping_saved: "saved a column mapping for imports",
      mapping_forgotten: "removed a saved column mapping",
    },
    job: {
      defined: "saved the job's settings",
      confirmed: "confirmed the job",
      paused: "paused the job",
      unpaused: "unpaused the job",
      pause_planned: "planned a pause of the job",
      pause_cancelled: "cancelled a planned pause",
      renamed: "renamed the job",
      archived: "archived the job",
      unarchived: "took the job out of the archive",
      returned: "took the job out of the archive, because it is in use again",
      deleted: "deleted the job",
      ranges_confirmed: "confirmed the job's expected ranges",
      webhook_secret_made: "created a webhook secret",
      drilled: "ran the drills",
      change_proposed: "proposed a change",
      change_accepted: "accepted a change",
      change_rejected: "rejected a change",
      unconfirmed: "undid the job's confirmation",
    },
    notepad: {
      changed: "changed the notepad",
      confirmed: "marked the restored notepad as checked",
    },
    finding: {
      attached: "attached a finding",
      blanked: "erased an assistant's finding",
    },
    probe: {
      output_requested: "asked for the output",
      requested: "requested another host inspection",
    },
    user: {
      invited: "invited a person",
      joined: "joined",
      corrected: "corrected a person's name or e-mail address",
      password_changed: "changed their password",
      reset_link_made: "created a password reset link",
      password_reset: "set a new password",
      access_reviewed: "reviewed people and tokens after a restore",
      linked: "linked their single sign-on account",
      role_changed: "changed a role",
      removed: "removed a person",
    },
    token: {
      created: "created a token",
      revoked: "revoked a token",
    },
  },
} as const;
